// Package overloads has Go whose cost depends on which overload or conversion C# picks for its spelling.
package overloads

import (
	"maps"
	"sync/atomic"
)

var (
	buffer         = make([]byte, 0, 16)
	low, high byte = 3, 200
	kept      any
)

func ProbeAppendSum() int            { return len(append(buffer, low+'0')) }
func ProbeAppendSecondSum() int      { return len(append(buffer, '0', low+'0')) }
func ProbeAppendProduct() int        { return len(append(buffer, low, low*low, low)) }
func ProbeAppendMask() int           { return len(append(buffer, low, high&15, low|1, low^1)) }
func ProbeAppendShift() int          { return len(append(buffer, low, high>>4, low<<1)) }
func ProbeAppendNegated() int        { return len(append(buffer, low, -high)) }
func ProbeAppendInverted() int       { return len(append(buffer, low, ^high)) }
func ProbeAppendBracketed() int      { return len(append(buffer, low, (low + 1))) }
func ProbeAppendFirstBracketed() int { return len(append(buffer, (low + 1), low)) }
func ProbeAppendHighSum() int        { return len(append(buffer, high, high+1)) }
func ProbeAppendOverflow() int       { return len(append(buffer, low, high+high)) }

type weekday int

const (
	monday weekday = iota + 1
	tuesday
	wednesday
	thursday
)

func ProbeLiteralKeys() int { return len([]int{1: 10, 3: 30}) }
func ProbeNamedKeys() int   { return len([]int{monday: 10, wednesday: 30}) }
func ProbeNamedKeysArray() int {
	hours := [...]int{monday: 8, tuesday: 8, wednesday: 4, thursday: 2}
	return hours[low]
}
func ProbeNamedKeysPadded() int {
	hours := [9]int{monday: 8}
	return hours[low]
}

type color string

const (
	red  color = "red"
	blue color = "blue"
)

var paint = blue

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

func ProbeTypedConstant() int      { return truth(paint == red) }
func ProbeTypedConstantFirst() int { return truth(red != paint) }
func ProbeLiteralString() int      { return truth(paint == "red") }
func ProbeConvertedLiteral() int   { return truth(paint == color("red")) }
func ProbeSwitchConstants() int {
	switch paint {
	case red:
		return 1
	case blue:
		return 2
	}
	return 0
}

type signal chan int

var done signal

func ProbeNamedChannelNil() int { return truth(done == nil) }
func ProbeNamedChannels() int   { other := done; return truth(done == other) }

type (
	blob  []byte
	runes []rune
)

func ProbeLiteralToNamedBytes() int { return len(blob("signature")) }
func ProbeLiteralToNamedRunes() int { return len(runes("signature")) }
func ProbeLiteralToRunes() int      { return len([]rune("signature")) }

type (
	handler func(int) int
	plain   func(int) int
)

func (h handler) serve() int { return h(1) }

func apply(f func(int) int) int { return f(1) }
func applyPlain(f plain) int    { return f(1) }

var (
	served  handler = func(n int) int { return n }
	bare    plain   = func(n int) int { return n }
	unnamed         = func(n int) int { return n }
)

func ProbeNamedFuncToBare() int  { return apply(served) }
func ProbeMethodlessToBare() int { return apply(bare) }
func ProbeBareToMethodless() int { return applyPlain(unnamed) }

type (
	id    uint64
	count int
)

func fromInt[T ~int | ~uint64](n int) T { return T(n) }
func toInt[T ~int | ~uint64](n T) int   { return int(n) }
func addSeven[T ~int | ~uint64](n T) T  { return n + 7 }

func ProbeToNamedParameter() int   { return int(fromInt[id](int(low))) }
func ProbeToNamedInt() int         { return int(fromInt[count](int(low))) }
func ProbeFromNamedParameter() int { return toInt(id(low)) }
func ProbeConstantParameter() int  { return int(addSeven(id(low))) }
func ProbePlainParameter() int     { return toInt(fromInt[uint64](int(low))) }

type row [4]int

var table = new(row)

func ProbeLenOfPointer() int { return len(table) + int(low) }
func ProbeLenOfPointee() int { return len(*table) + int(low) }

var (
	source = map[string]int{"a": 1, "b": 2, "c": 3, "d": 4}
	cell   atomic.Value
)

func ProbeCloneMap() int { return len(maps.Clone(source)) }

func ProbeCompareAndSwap() int {
	cell.Store(int(low))
	return truth(cell.CompareAndSwap(int(low), int(high)))
}

func ProbeAtomicPointer() int {
	var p atomic.Pointer[int]
	return truth(p.Load() == nil)
}

func ProbeNewAtomicPointer() int { return truth(new(atomic.Pointer[int]).Load() == nil) }

type guarded struct {
	n int
	p atomic.Pointer[int]
}

func ProbeAtomicPointerField() int { kept = &guarded{n: 1}; return 0 }

func ProbePrintln() int {
	println("steps", int(low), true)
	return 0
}

func ProbeRangeCapture() int {
	n := 1
	for _, f := range []func(){func() { n++ }} {
		f()
	}
	return n
}
