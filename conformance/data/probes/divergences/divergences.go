// Package divergences holds programs on which the converted code may disagree with Go. A result of -1
// means that the case panicked and was recovered.
package divergences

import (
	"math"
	"unsafe"
)

type limbs [4]uint64
type grid [2][2]int
type cell struct{ v int }
type flag bool
type ratio float64
type label string

func (c cell) get() int { return c.v }

var (
	kept        any
	zero        int
	word              = "word"
	byLabel           = map[label]int{"word": 1}
	yes, also   flag  = true, true
	half, other ratio = 0.5, 0.5
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}
func guarded(f func() int) (result int) {
	defer func() {
		if recover() != nil {
			result = -1
		}
	}()
	return f()
}
func keep(v any)                  { kept = v }
func first[S ~[]E, E any](s S) *E { return &s[0] }

func ProbeArrayPassedAsAny() int { a := [2]int{1, 2}; keep(a); a[0] = 9; return kept.([2]int)[0] }
func ProbeArrayKeyShared() int {
	k := [2]int{1, 2}
	m := map[[2]int]int{}
	m[k] = 1
	k[0] = 9
	for k := range m {
		return k[0]
	}
	return 0
}
func ProbeNamedToPlainShares() int {
	n := limbs{1, 2, 3, 4}
	a := [4]uint64(n)
	a[0] = 9
	return int(n[0])
}
func ProbeMissingArrayValue() int {
	return guarded(func() int { m := map[int][2]int{}; return m[1][0] })
}
func ProbeNamedGrid() int             { return guarded(func() int { var g grid; return g[0][0] }) }
func ProbeLazyBackingSliced() int     { p := new(limbs); s := p[:]; s[0] = 1; return int(p[0]) }
func ProbeLazyBackingRead() int       { p := new(limbs); return int(p[0] + p[1]) }
func ProbeGenericElementAddress() int { s := []int{1}; *first(s) = 9; return s[0] }
func ProbeCapacityAfterAppends() int {
	var s []int32
	for i := 0; i < 5; i++ {
		s = append(s, 1, 2, 3)
	}
	return cap(s)
}
func ProbeLargeCapacity() int         { return cap(append(make([]byte, 2001), 1)) }
func ProbeStringToBytesCapacity() int { s := []byte(word); kept = s; return cap(s) }
func ProbeIndexPanicIsString() (r int) {
	defer func() { _, ok := recover().(string); r = b(ok) }()
	return []int{1}[zero+1]
}
func ProbeNilMapWrite() int       { return guarded(func() int { var m map[int]int; m[1] = 1; return 1 }) }
func ProbeFailedAssertion() int   { return guarded(func() int { kept = word; return kept.(int) }) }
func ProbeStringSliceBounds() int { return guarded(func() int { return len(word[2 : zero+99]) }) }
func ProbeNegativeChannel() int   { return guarded(func() int { return cap(make(chan int, zero-1)) }) }
func ProbeLengthAboveCapacity() int {
	return guarded(func() int { return len(make([]int, zero+5, zero+2)) })
}
func ProbeSlicesInInterfaces() int {
	return guarded(func() int { s := []int{1}; var x, y any = s, s; return b(x == y) })
}
func ProbeInsertWhileRanging() int {
	return guarded(func() int {
		m := map[int]int{1: 1}
		for range m {
			m[2] = 2
		}
		return len(m)
	})
}
func ProbeDeleteWhileRanging() int {
	m := map[int]int{1: 1, 2: 2, 3: 3}
	for k := range m {
		delete(m, k)
	}
	return len(m)
}
func ProbeMinOfNaN() int { return b(min(math.NaN(), 1) == 1) }
func ProbeUnsafeStringSnapshot() int {
	d := []byte{1}
	s := unsafe.String(&d[0], 1)
	d[0] = 2
	return int(s[0])
}
func ProbeMethodValueReadsLate() int { c := cell{1}; var f func() int; f = c.get; c.v = 2; return f() }
func ProbeNamedBools() int           { return b(yes == also) }
func ProbeNamedFloats() int          { return b(half == other) }
func ProbeLabelKeyMissing() int      { return byLabel[label(word[1:])] }
func ProbeShiftPastWidth() int       { return int(uint32(1)<<(zero+33)) + (1 << (zero + 64)) }
func ProbePanicValue() (r int)       { defer func() { r = recover().(int) }(); panic(zero + 7) }
