// Package sharing has what C# shares or compares otherwise: locks, NaNs in arrays, and constants as type arguments.
package sharing

import (
	"math"
	"sync"
)

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

var nan = math.NaN()

type point struct{ x float64 }
type vector [1]float64
type holder struct{ a [1]float64 }

func same[T comparable](a, b T) bool { return a == b }

func ProbeNaNArray() int       { a, b := [1]float64{nan}, [1]float64{nan}; return bit(a == b) }
func ProbeNaNNamed() int       { a, b := vector{nan}, vector{nan}; return bit(a != b) }
func ProbeNaNNested() int      { a, b := [1][1]float64{{nan}}, [1][1]float64{{nan}}; return bit(a == b) }
func ProbeNaNStructs() int     { a, b := [1]point{{nan}}, [1]point{{nan}}; return bit(a == b) }
func ProbeNaNStructsSelf() int { a := [1]point{{nan}}; return bit(a == a) }
func ProbeNaNField() int {
	a, b := holder{[1]float64{nan}}, holder{[1]float64{nan}}
	return bit(a == b)
}
func ProbeNaNStruct() int  { a, b := point{nan}, point{nan}; return bit(a == b) }
func ProbeNaNBoxed() int   { var a, b any = nan, nan; return bit(a == b) }
func ProbeNaNGeneric() int { return bit(same(nan, nan)) }
func ProbeNaNComplex() int {
	a, b := [1]complex128{complex(nan, 0)}, [1]complex128{complex(nan, 0)}
	return bit(a == b)
}
func ProbeZeroSigns() int {
	a, b := [1]float64{0}, [1]float64{math.Copysign(0, -1)}
	return bit(a == b)
}

func ProbeRWMutex() int {
	var a sync.RWMutex
	a.Lock()
	b := a
	a.Unlock()
	return bit(b.TryLock())
}

func ProbeWaitGroup() (panicked int) {
	defer func() { panicked = bit(recover() != nil) }()
	var a sync.WaitGroup
	a.Add(1)
	b := a
	a.Done()
	b.Done()
	return 0
}

const large = 100000

func width(v any) int {
	switch v.(type) {
	case int:
		return 64
	case int32:
		return 32
	}
	return 0
}

func one[T any](v T) int                      { return width(v) }
func two[T, U any](t T, u U) int              { return width(t)*100 + width(u) }
func many[T any](vs ...T) int                 { return width(vs[0]) }
func both[T any](a, b T) int                  { return width(a) }
func square[T int | int32, U any](v T, u U) T { return v * v }

func ProbeOne() int        { return one(1) }
func ProbeTwo() int        { return two(1, 2) }
func ProbeTwoMixed() int   { n := 1; return two(n, 2) }
func ProbeMany() int       { return many(1, 2) }
func ProbeBoth() int       { n := 1; return both(n, 2) }
func ProbeSquare() int     { return square(100000, "") }
func ProbeNamed() int      { return one(large) }
func ProbeNamedSum() int   { return one(large + 1) }
func ProbeNamedTwo() int   { return two(large, 1) }
func ProbeLocalNamed() int { const small = 1; return one(small) }

type id [4]byte
type wrapped struct{ k [4]byte }

func ProbeNamedKey() int {
	m := map[id]int{}
	var k id
	for i := byte(0); i < 3; i++ {
		k[0] = i
		m[k]++
	}
	return len(m)
}

func ProbeLongKey() int {
	m := map[[16]byte]int{}
	var k [16]byte
	for i := byte(0); i < 3; i++ {
		k[0] = i
		m[k]++
	}
	return len(m)
}

func ProbeLongKeyTail() int {
	m := map[[16]byte]int{}
	var k [16]byte
	for i := byte(0); i < 3; i++ {
		k[8] = i
		m[k]++
	}
	return len(m)
}
