// Package equality prices == on arrays, structs, named types and interfaces.
package equality

import "errors"

type pair struct{ a, b int }
type twin pair
type level int
type limbs [4]uint64
type holder struct {
	n int
	a [3]byte
}
type tagged struct{ v any }
type shape interface{ area() int }
type disc struct{ r int }

func (p pair) area() int  { return p.a }
func (l level) area() int { return int(l) }
func (d *disc) area() int { return d.r }

var (
	a1, a2, a3           = [4]int{1, 2, 3, 4}, [4]int{1, 2, 3, 4}, [4]int{1, 9, 3, 4}
	s1, s2               = [2]string{"a", "b"}, [2]string{"a", "b"}
	g1, g2               = [2][3]int{}, [2][3]int{}
	q1, q2               = [2]pair{}, [2]pair{}
	r1, r2               = [2]*disc{}, [2]*disc{}
	l1, l2               = limbs{1, 2, 3, 4}, limbs{1, 2, 3, 4}
	h1, h2, h3           = holder{}, holder{}, holder{n: 1}
	p1, p2               = pair{1, 2}, pair{1, 2}
	t1, t2               = twin{1, 2}, twin{1, 2}
	v1, v2         level = 1, 1
	int1, int2     any   = 1000, 1000
	float1, float2 any   = 1.5, 1.5
	bool1, bool2   any   = true, true
	byte1, byte2   any   = byte(1), byte(1)
	word1, word2   any   = "word", "word"
	pair1, pair2   any   = p1, p2
	level1, level2 any   = v1, v2
	array1, array2 any   = a1, a2
	shared               = &disc{1}
	ptr1, ptr2     shape = shared, shared
	shape1, shape2 shape = p1, p2
	first, second        = errors.New("first"), errors.New("second")
	none           error
	number         = 1000
	word           = "word"
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}

func ProbeArrays() int                   { return b(a1 == a2) }
func ProbeArraysDifferEarly() int        { return b(a1 != a3) }
func ProbeArrayWithItself() int          { return b(a1 == a1) }
func ProbeArraysOfStrings() int          { return b(s1 == s2) }
func ProbeArraysOfArrays() int           { return b(g1 == g2) }
func ProbeArraysOfStructs() int          { return b(q1 == q2) }
func ProbeArraysOfPointers() int         { return b(r1 == r2) }
func ProbeNamedArrays() int              { return b(l1 == l2) }
func ProbeStructs() int                  { return b(p1 == p2) }
func ProbeStructsWithArrays() int        { return b(h1 == h2) }
func ProbeStructsDifferBeforeArray() int { return b(h1 == h3) }
func ProbeStructsWithInterfaces() int    { return b(tagged{word1} == tagged{word2}) }
func ProbeDefinedStructs() int           { return b(t1 == t2) }
func ProbeNamedInts() int                { return b(v1 == v2) }
func ProbeAnyInts() int                  { return b(int1 == int2) }
func ProbeAnyFloats() int                { return b(float1 == float2) }
func ProbeAnyBools() int                 { return b(bool1 == bool2) }
func ProbeAnyBytes() int                 { return b(byte1 == byte2) }
func ProbeAnyStrings() int               { return b(word1 == word2) }
func ProbeAnyStructs() int               { return b(pair1 == pair2) }
func ProbeAnyNamedInts() int             { return b(level1 == level2) }
func ProbeAnyArrays() int                { return b(array1 == array2) }
func ProbeAnyOfDifferentTypes() int      { return b(int1 == word1) }
func ProbeAnyWithInt() int               { return b(int1 == number) }
func ProbeAnyWithConstant() int          { return b(int1 == 1000) }
func ProbeAnyWithString() int            { return b(word1 == word) }
func ProbeAnyWithLiteral() int           { return b(word1 == "word") }
func ProbeAnyWithNil() int               { return b(int1 == nil) }
func ProbePointerShapes() int            { return b(ptr1 == ptr2) }
func ProbeValueShapes() int              { return b(shape1 == shape2) }
func ProbeShapeWithPointer() int         { return b(ptr1 == shared) }
func ProbeShapeWithValue() int           { return b(shape1 == p1) }
func ProbeShapeWithAny() int             { return b(shape1 == pair1) }
func ProbeErrors() int                   { return b(first == second) }
func ProbeErrorWithItself() int          { return b(first == first) }
func ProbeNilErrorWithError() int        { return b(none == first) }
func ProbeSwitchOnError() int {
	switch second {
	case nil:
		return 0
	case first:
		return 1
	case second:
		return 2
	}
	return 3
}
func ProbeSwitchOnAny() int {
	switch int1 {
	case 5:
		return 1
	case 1000:
		return 2
	}
	return 3
}
func ProbeSwitchOnNamedInt() int {
	switch v1 {
	case 0:
		return 5
	case 1:
		return 6
	}
	return 3
}
