package bytealg

// These are assembly in Go, and intrinsics here.

import (
	"internal/zhbox"
	_ "unsafe"
)

func Compare(a, b []byte) int
func abigen_runtime_cmpstring(a, b string) int { return compareStrings(a, b) }
func compareStrings(a, b string) int
func Count(b []byte, c byte) int
func CountString(s string, c byte) int
func Index(a, b []byte) int
func IndexString(a, b string) int
func IndexByte(b []byte, c byte) int
func IndexByteString(s string, c byte) int

//go:linkname makeBytes runtime.makeBytes
func makeBytes(n int) []byte

// MakeNoZero goes around go2cs's counter.
func MakeNoZero(n int) []byte {
	b := makeBytes(n)
	zhbox.ChargeBacking[byte](n, false)
	return b
}
