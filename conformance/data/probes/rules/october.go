package rules

import (
	"slices"
	"strings"
	"unsafe"
)

type digits []int

var (
	someDigits = digits{1, 2, 3}
	someCounts = counts{1: 1}
	roomy      = make([]int, 2, 8)
)

type counts map[int]int

func bitsOf(f float32) uint32 { return *(*uint32)(unsafe.Pointer(&f)) }
func unsigned(n int8) uint8   { return *(*uint8)(unsafe.Pointer(&n)) }

func ProbeBitCast() int { return int(bitsOf(1)>>23) + int(unsigned(-1)) }

func ProbeBitsWritten() int {
	f := float32(1)
	*(*uint32)(unsafe.Pointer(&f)) += 1 << 23
	return int(f)
}

func ProbeNamedLength() int    { return len(someDigits) + cap(someDigits) }
func ProbeNamedMapLength() int { return len(someCounts) }

func ProbeInsertInPlace() int { return len(slices.Insert(roomy, 1, 7)) }

func ProbeBuilderGrown() int {
	var b strings.Builder
	b.Grow(size8)
	return b.Len()
}

var size8 = 8
