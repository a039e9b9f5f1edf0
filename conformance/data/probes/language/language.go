// Package language has corners of the language.
package language

import "math"

type A struct{ x int }
type B struct{ x int }
type I interface{ M() int }
type T int

func (t T) M() int { return int(t) }

type P struct{ n int }

func (p *P) M() int {
	if p == nil {
		return -1
	}
	return p.n
}
func try(f func() int) (r int) {
	defer func() {
		if recover() != nil {
			r = -7
		}
	}()
	return f()
}

var zero, minus = 0, -1
var fzero = 0.0

func ProbeMakeMapNegative() int { return try(func() int { return len(make(map[int]int, minus)) }) }
func ProbeRangeAssign() int {
	s := []int{5, 6, 7}
	i := 0
	for i, s[i] = range []int{1, 2} {
	}
	return s[0]*100 + s[1]*10 + s[2] + i*0
}
func ProbeMethodValueBind() int { t := T(1); f := t.M; t = 2; return f() }
func ProbeDeferLoop() (r int) {
	for i := 0; i < 3; i++ {
		defer func(n int) { r = r*10 + n }(i)
	}
	return 0
}
func ProbeDeferBuiltin() (r int) {
	m := map[int]int{1: 1}
	func() { defer delete(m, 1); r = len(m) }()
	return r*10 + len(m)
}
func ProbeSwitchFall() (r int) {
	switch zero {
	default:
		r += 1
		fallthrough
	case 1:
		r += 10
		fallthrough
	case 2:
		r += 100
	case 3:
		r += 1000
	}
	return
}
func ProbeLabeled() (r int) {
outer:
	for i := 0; i < 3; i++ {
		switch i {
		case 1:
			continue outer
		case 2:
			break outer
		}
		r++
	}
	return
}
func ProbeStringInvalid() (r int) {
	for i, c := range "a\xffb\xe2\x82" {
		r += i * int(c)
	}
	return
}
func ProbeRunesInvalid() int {
	return len(string([]rune{-1, 0xD800, 0x110000, 'a'})) + len(string(rune(minus)))
}
func ProbeShifts() int {
	var a int8 = -128
	var s uint = 70
	return int(a>>s) + int(uint64(1)<<s) + int(int32(1)<<(s-39)>>31)
}
func ProbeMapNaN() int {
	m := map[float64]int{}
	m[math.NaN()] = 1
	m[math.NaN()]++
	m[0] = 1
	m[-fzero]++
	delete(m, math.NaN())
	return len(m)
}
func ProbeMapDeleteRange() int {
	m := map[int]int{1: 1, 2: 2, 3: 3}
	n := 0
	for k := range m {
		delete(m, k)
		n++
	}
	return n + len(m)
}
func ProbeMapUpdateRange() int {
	m := map[int]int{1: 1, 2: 2}
	for k, v := range m {
		m[k] = v * 2
	}
	return m[1] + m[2]
}
func ProbeUnhashable() int {
	return try(func() int { m := map[any]int{}; m[[]int{1}] = 1; return len(m) })
}
func ProbeUnhashableRead() int  { return try(func() int { var m map[any]int; return m[func() {}] }) }
func ProbeCopyOverlap() int     { s := []int{1, 2, 3, 4}; copy(s[1:], s); return s[3]*10 + s[1] }
func ProbeSliceToArrayPtr() int { s := []int{1, 2}; p := (*[2]int)(s); p[0] = 9; return s[0] }
func ProbeNilSliceAppend() int {
	var s []int
	s = append(s, []int{}...)
	return bit(s == nil) + 2*bit(s[:0] == nil) + 4*bit([]int{}[:0] == nil)
}
func ProbeEmptyConvert() int     { return bit([]byte("") == nil) + 2*bit([]rune("") == nil) }
func ProbeStructConvert() int    { a := A{1}; p := (*B)(&a); p.x = 5; return a.x }
func ProbeFloatToUint() int      { f := 1e19; return int(uint64(f) % 1000) }
func ProbeFloat32() int          { var f float32 = 0.1; g := f * f; return int(float64(g) * 1e10) }
func ProbeMakeChanNegative() int { return try(func() int { return cap(make(chan int, minus)) }) }
func ProbeMinMax() int {
	return len(min("b", "ab")) + int(max(1.5, fzero)*2) + bit(math.Signbit(min(fzero, -fzero)))
}
func ProbeClearMap() int { m := map[float64]int{math.NaN(): 1}; clear(m); return len(m) }
func ProbeSwap() int {
	s := []int{0, 1, 2}
	i := 0
	i, s[i] = 1, 7
	s[0], s[1] = s[1], s[0]
	return s[0]*100 + s[1]*10 + i
}
func ProbeZeroSizePointers() int { a := [0]int{}; return len(a[:]) }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
