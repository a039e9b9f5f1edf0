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

// MakeNoZero went around go2cs's counter until October.
func MakeNoZero(n int) []byte {
	b := makeBytes(n)
	if zhbox.Rule("count-no-zero") {
		zhbox.ChargeBacking[byte](cap(b), true)
	} else {
		zhbox.ChargeBacking[byte](cap(b), false)
	}
	return b
}
