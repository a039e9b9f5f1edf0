// Package values has corners of types, operators and conversions.
package values

import (
	"errors"
	"fmt"
)

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

type base struct{ n int }

func (b base) get() int   { return b.n }
func (b *base) set(n int) { b.n = n }
func (b base) bump() int  { b.n++; return b.n }

type derived struct {
	base
	m int
}
type linked struct{ *base }
type getter interface{ get() int }
type setter interface{ set(int) }
type celsius float64
type small uint8
type text string
type numbers []int
type table map[string]int
type fault struct{ code int }

func (f *fault) Error() string { return "fault" }

type empty struct{}
type void struct{}

func ProbeEmbeddedEqual() int        { return bit(derived{base{1}, 2} == derived{base{1}, 2}) }
func ProbeEmbeddedKey() int          { m := map[derived]int{{base{1}, 2}: 7}; return m[derived{base{1}, 2}] }
func ProbeEmbeddedPointerEqual() int { return bit(linked{&base{1}} == linked{&base{1}}) }
func ProbeEmbeddedNil() int          { var l linked; return bit(l.base == nil) + 10*bit(l == linked{}) }
func ProbePromotedInterface() int    { d := &derived{}; var s setter = d; s.set(4); return d.n }
func ProbePromotedAssert() int {
	var v any = derived{}
	_, ok := v.(setter)
	_, has := v.(getter)
	return bit(ok)*10 + bit(has)
}
func ProbeValueInInterface() int   { b := base{1}; var g getter = b; b.n = 2; return g.get() }
func ProbePointerInInterface() int { b := &base{1}; var g getter = b; b.n = 2; return g.get() }
func ProbeInterfaceIdentity() int {
	b := &base{}
	var g getter = b
	var s setter = b
	return bit(any(g) == any(s)) + 10*bit(g == getter(b))
}
func ProbeTypedNilError() int {
	var f *fault
	var err error = f
	return bit(err == nil) + 10*bit(err == error((*fault)(nil)))
}
func ProbeTypedNilAny() int { var p *base; var v any = p; return bit(v == nil) }
func ProbeNilMapAny() int {
	var m map[int]int
	var s []int
	var c chan int
	return bit(any(m) == nil) + 10*bit(any(s) == nil) + 100*bit(any(c) == nil)
}
func isNil(v any) bool          { return v == nil }
func ProbeNilFuncArgument() int { var f func(); return bit(isNil(f)) }
func ProbeNilFuncAssigned() int { var f func(); var v any = f; _, ok := v.(func()); return bit(ok) }
func ProbeNamedAssert() int {
	var v any = celsius(1)
	_, ok := v.(float64)
	_, is := any(1.0).(celsius)
	return bit(ok)*10 + bit(is)
}
func ProbeNamedSliceAssert() int {
	var v any = numbers{1}
	_, ok := v.([]int)
	_, is := any([]int{1}).(numbers)
	return bit(ok)*10 + bit(is)
}
func ProbeNamedEqual() int {
	return bit(any(text("a")) == any("a")) + 10*bit(any(small(1)) == any(uint8(1)))
}
func ProbeChannelDirection() int { var v any = make(chan int); _, ok := v.(<-chan int); return bit(ok) }
func ProbeAnonymousStructs() int {
	var v any = struct{ a int }{1}
	_, ok := v.(struct{ a int })
	return bit(ok)
}
func ProbeEmptyStructs() int {
	return bit(any(empty{}) == any(void{})) + 10*bit(any(empty{}) == any(struct{}{}))
}
func ProbeInterfaceKeys() int {
	return len(map[any]int{1: 1, int32(1): 1, int64(1): 1, uint(1): 1, 1.0: 1, "1": 1, small(1): 1})
}
func ProbeNilKey() int        { m := map[any]int{}; m[nil] = 4; return m[nil] + len(m) }
func ProbeNilPointerKey() int { m := map[*base]int{}; var p *base; m[p] = 4; return m[nil] + len(m) }
func ProbeFieldPointersEqual() int {
	d := &derived{}
	s := []int{1, 2}
	return bit(&d.m == &d.m) + 10*bit(&s[1] == &s[1:][0])
}
func ProbeFieldPointerKey() int { d := &derived{}; m := map[*int]int{&d.m: 3}; return m[&d.m] }
func ProbeByteOverflow() int    { var a, b uint8 = 200, 100; return int((a + b) / 2) }
func ProbeByteCompare() int     { var a, b uint8 = 200, 100; return bit(a+b < a) }
func ProbeByteShift() int       { var a uint8 = 200; return int(a << 1 >> 1) }
func ProbeByteNegate() int      { var a int8 = -128; return bit(-a < 0) }
func ProbeByteDifference() int  { var c byte = ' '; return bit(c-'0' < 10) }
func ProbeShortProduct() int    { var a int16 = 300; return int(a * a % 7) }
func ProbeByteInInterface() int {
	var a, b uint8 = 1, 2
	var v any = a + b
	_, ok := v.(uint8)
	return bit(ok)
}
func ProbeByteWidened() int { var a, b uint8 = 200, 100; return int(a+b) + int(uint32(a*b)) }
func ProbeByteIndex() int   { var t [256]int; t[44] = 7; var a, b uint8 = 200, 100; return t[a+b] }
func ProbeByteSwitch() int {
	var a, b uint8 = 200, 100
	switch a + b {
	case 44:
		return 1
	}
	return 0
}
func ProbeNamedByte() int { var a, b small = 200, 100; return int((a + b) / 2) }
func ProbeWideShift() int {
	var a uint32 = 1
	n := 33
	var b int64 = -8
	return int(a<<n) + int(b>>(n*2))
}
func ProbeShiftAssign() int   { var a uint32 = 1; n := 33; a <<= n; return int(a) }
func ProbeConstantShift() int { n := 40; return 1 << n }
func ProbeConstantShiftCompared() int {
	n := uint(40)
	var x uint64 = 1 << 40
	return bit(x&(1<<n) != 0)
}
func ProbePrecedence() int       { a, b, c := 6, 3, 2; return a&b + c<<1 | a ^ b*c }
func ProbeConstantDivision() int { const a, b = 7, 2; var f float64 = a / b; return int(f * 10) }
func ProbeLiteralDivision() int  { var f float64 = 7 / 2; g := 7 / 2.0; return int(f*100 + g*2) }
func ProbeFloat32() int          { var a float32 = 0.1; return bit(a == 0.1) + 10*bit(a*3 == 0.3) }
func ProbeRuneText() int {
	n := 0xd800
	return len(string(rune(n))) + 10*len([]rune(string([]byte{0xff, 0xfe})))
}
func ProbeTextOrder() int { a, b := "\U00010000", "\uffff"; return bit(a > b) }
func ProbeEmptyNotNil() int {
	s := ""
	return bit([]byte(s) == nil) + 10*bit([]int{} == nil) + 100*bit(append([]int(nil)) == nil)
}
func ProbeEmptyMap() int {
	return bit(map[int]int{} == nil) + 10*bit(table{} == nil) + 100*bit(numbers{} == nil)
}
func none(xs ...int) bool       { return xs == nil }
func ProbeVariadicNil() int     { return bit(none()) + 10*bit(none([]int{}...)) }
func count(vs ...any) int       { return len(vs) }
func ProbeVariadicOfNil() int   { return count(nil) }
func ProbeVariadicOfSlice() int { return count([]any{1, 2}) }
func ProbeCopyOverlap() int     { s := []int{1, 2, 3, 4}; copy(s[1:], s); return s[3] }
func ProbeInsertOverlap() int {
	s := make([]int, 3, 8)
	s[0], s[1], s[2] = 1, 2, 3
	s = append(s[:2], s[1:]...)
	return s[3]
}
func ProbeMethodExpression() int  { f, g := base.get, (*base).set; b := base{}; g(&b, 3); return f(b) }
func ProbeValueReceiverCopy() int { b := &base{1}; b.bump(); return b.n }
func ProbeChannelCopies() int {
	c := make(chan [1]int, 1)
	a := [1]int{1}
	c <- a
	a[0] = 2
	return (<-c)[0]
}
func zero[T any]() T { var z T; return z }
func ProbeGenericZero() int {
	return len(zero[string]()) + bit(zero[*base]() == nil) + 10*bit(zero[error]() == nil) + 100*bit(zero[[]int]() == nil)
}
func add[T ~uint8 | ~int](a, b T) T { return (a + b) / 2 }
func ProbeGenericOverflow() int     { return int(add[uint8](200, 100)) }
func kind[T any](v T) int {
	switch any(v).(type) {
	case *base:
		return 1
	case nil:
		return 2
	}
	return 0
}
func ProbeGenericNilPointer() int { var p *base; return kind(p) }
func ProbeErrorsAs() int {
	var f *fault
	return bit(errors.As(fmt.Errorf("a: %w", &fault{3}), &f))*10 + f.code
}
func ProbePrintNamed() int { return len(fmt.Sprintf("%v %T %d", celsius(1.5), small(1), numbers{1})) }
func ProbeSparseArray() int {
	a := [...]int{5: 1, 2, 1: 3}
	s := []int{3: 1}
	return len(a)*10 + len(s)
}
func ProbeDuplicateKeys() int { k := 1; return map[int]int{k: 1, k + 0: 2}[1] }
func ProbeMinText() int       { a, b := "b", "a"; return int(min(a, b)[0]) }
func ProbeUnsignedFloat() int { var u uint64 = 1<<63 + 1025; return int(uint64(float64(u)) >> 11 & 3) }
