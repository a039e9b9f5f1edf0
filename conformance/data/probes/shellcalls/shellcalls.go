// Package shellcalls calls methods on what assertions give.
package shellcalls

import (
	"errors"
	"fmt"
	"io"
	"time"
)

type celsius float64

func (c celsius) String() string             { return "warm" }
func (c celsius) Add(a, b int) (int, bool)   { return a + b, true }
func (c celsius) Four(a, b, d, e int)        {}
func (c celsius) Take(p *int, s []int) error { return nil }

type failure struct{ code int }

func (f failure) Error() string { return "failed" }
func (f failure) Is(error) bool { return false }
func (f failure) Unwrap() error { return nil }

type adder interface{ Add(a, b int) (int, bool) }
type named interface{ String() string }

var warm any = celsius(1)
var failed any = failure{1}
var err error = failure{2}
var kept named

func ProbeAssert() int    { _, ok := warm.(adder); return bit(ok) }
func ProbeArguments() int { n, _ := warm.(adder).Add(1, 2); return n }
func ProbeFour() int      { warm.(interface{ Four(a, b, d, e int) }).Four(1, 2, 3, 4); return 0 }
func ProbeReferences() int {
	return bit(warm.(interface{ Take(*int, []int) error }).Take(nil, nil) == nil)
}
func ProbeVariable() int {
	if s, ok := warm.(named); ok {
		return len(s.String()) + len(s.String())
	}
	return 0
}
func ProbeSwitch() int {
	switch s := warm.(type) {
	case named:
		return len(s.String())
	}
	return 0
}
func ProbeKept() int     { kept = warm.(named); return len(kept.String()) }
func ProbeSprint() int   { return len(fmt.Sprint(warm)) }
func ProbeError() int    { return len(failed.(error).Error()) }
func ProbeErrorsIs() int { return bit(errors.Is(err, io.EOF)) }
func ProbeWrap() int     { return bit(fmt.Errorf("a: %w", io.EOF) != nil) }
func ProbeDuration() int { return len(fmt.Sprint(time.Second)) }

type reader struct{ n int }

func (r *reader) Read([]byte) (int, error) { return 0, nil }
func (r *reader) Close() error             { return nil }

var stream io.ReadCloser = &reader{}
var plain io.Reader = &reader{}
var heldAsAny any = plain

func ProbeAlreadyAdapted() int { _, ok := heldAsAny.(io.Reader); return bit(ok) }
func ProbeWiden() int          { _, ok := plain.(io.ReadCloser); return bit(ok) }
func ProbeErrorAsAny() int     { var v any = io.EOF; _, ok := v.(error); return bit(ok) }
func ProbeErrorSwitch() int {
	var v any = io.EOF
	switch v.(type) {
	case error:
		return 1
	}
	return 0
}
func ProbeFoundTwice() int { r := plain.(io.Closer); _, ok := r.(io.Reader); return bit(ok) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
