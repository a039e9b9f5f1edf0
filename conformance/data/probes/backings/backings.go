// Package backings prices arrays in the shapes that construct, clone or box them.
package backings

type limbs [4]uint64
type again limbs
type grid [2][3]int
type pair struct{ a, b int }
type inline struct {
	n int
	a [2]int
}
type twin inline
type wrapped struct{ x limbs }
type holder struct {
	in inline
	s  []int
}
type blank struct {
	_ [0]func()
	n int
}

func (l *limbs) set()             { l[0] = 1 }
func (l limbs) get() uint64       { return l[0] }
func (l *limbs) address() *uint64 { return &l[0] }
func (s *inline) address() *int   { return &s.a[1] }
func (s inline) get() int         { return s.n }
func result() (a [2]int)          { return }
func namedResult() (s inline)     { s.n = 1; return s }
func AddressOf(p *[2]int) *int    { return &p[1] }
func AddressIn(p *inline) *int    { return &p.a[1] }
func LenOf(p *limbs) int          { return len(p) }

var (
	named         = limbs{1, 2, 3, 4}
	plain         = [2]int{1, 2}
	square        [2][3]int
	structs       [2]inline
	pairs         [2]pair
	nameds        = [2]limbs{named, named}
	value         inline
	shared        = &inline{}
	sharedNamed   = &limbs{1, 2, 3, 4}
	sharedWrapped = &wrapped{limbs{1, 2, 3, 4}}
	sharedPlain   = &[2]int{1, 2}
	list          = []inline{{}, {}}
	byKey         = map[int][2]int{1: {1, 2}}
	strs          = [3]string{"a", "b", "c"}
	small         [5]byte
	keep          any
	keepInt       *int
	keepWord      *uint64
)

func ProbeEmpty() int               { var a [0]int; return len(a[:]) }
func ProbeEllipsisLiteral() int     { a := [...]int{1, 2, 3}; return a[1] }
func ProbeShortLiteral() int        { a := [5]int{1, 2}; return a[1] }
func ProbeKeyedLiteral() int        { a := [...]int{2: 7}; return a[2] }
func ProbeKeyedPaddedLiteral() int  { a := [9]int{1: 5, 2: 7}; return a[2] }
func ProbeKeyedSliceLiteral() int   { s := []int{1: 5, 4: 7}; return s[4] }
func ProbeNestedLiteral() int       { a := [2][2]int{{1, 2}, {3, 4}}; return a[1][1] }
func ProbeStringsLiteral() int      { a := [2]string{"first", ""}; return len(a[0]) }
func ProbeNamedEmptyLiteral() int   { a := limbs{}; return int(a[1]) }
func ProbeNamedFullLiteral() int    { a := limbs{1, 2, 3, 4}; return int(a[1]) }
func ProbeNamedAddressLiteral() int { a := &limbs{}; return int(a[1]) }
func ProbeNamedNew() int            { a := new(limbs); a[1] = 2; return int(a[1]) }
func ProbeNamedLen() int            { return len(named) }
func ProbeNamedLenOfPointer() int   { return LenOf(sharedNamed) }
func ProbeNamedSlice() int          { return len(named[1:]) }
func ProbeNamedRange() int {
	n := 0
	for _, v := range named {
		n += int(v)
	}
	return n
}
func ProbeNamedRangeUntouched() int {
	var a limbs
	n := 0
	for range a {
		n++
	}
	return n
}
func ProbeNamedCopyUntouched() int   { var a limbs; c := a; return int(c[0]) }
func ProbeNamedValueMethod() int     { return int(named.get()) }
func ProbeNamedPointerMethod() int   { var a limbs; a.set(); return int(a[0]) }
func ProbeNamedElementAddress() int  { keepWord = &sharedNamed[1]; return 1 }
func ProbeNamedReceiverElement() int { keepWord = sharedNamed.address(); return 1 }
func ProbeNamedLocalElement() int    { var a limbs; keepWord = &a[1]; return 1 }
func ProbeNamedToPlain() int         { a := [4]uint64(named); return int(a[1]) }
func ProbeNamedToAny() int           { keep = named; return 1 }
func ProbeNamedOfNamed() int         { var a again; a[1] = 2; return int(a[1]) }
func ProbeNamedGrid() int            { var g grid; return len(g[1]) }
func ProbeWrappedCopy() int          { w := *sharedWrapped; return int(w.x[1]) }
func ProbeWrappedCopyUntouched() int { var w wrapped; c := w; return int(c.x[1]) }
func ProbeCloneSquare() int          { a := square; return a[1][1] }
func ProbeCloneStructs() int         { a := structs; return a[1].n }
func ProbeClonePairs() int           { a := pairs; return a[1].a }
func ProbeCloneNameds() int          { a := nameds; return int(a[1][1]) }
func ProbeZeroStructs() int          { var a [2]inline; return a[1].n }
func ProbeHolderPartialLiteral() int { h := holder{s: nil}; return len(h.in.a[:]) }
func ProbeHolderFullLiteral() int    { h := holder{in: value}; return h.in.n }
func ProbeTwinZero() int             { var t twin; return t.n }
func ProbeTwinConverted() int        { t := twin(value); return t.n }
func ProbeBlankZero() int            { var v blank; return v.n }
func ProbeValueReceiver() int        { return shared.get() }
func ProbeDereference() int          { s := *shared; return s.n }
func ProbeStoreThroughPointer() int  { *shared = value; return 1 }
func ProbeSwap() int                 { x, y := plain, plain; x, y = y, x; return x[0] + y[0] }
func ProbeBareReturn() int           { return result()[0] }
func ProbeNamedResult() int          { return namedResult().n }
func ProbeRangeStructs() int {
	n := 0
	for _, s := range list {
		n += s.n
	}
	return n
}
func ProbeRangeStrings() int {
	n := 0
	for _, s := range strs {
		n += len(s)
	}
	return n
}
func ProbeRangeBytes() int {
	n := 0
	for i := range small {
		n += i
	}
	return n
}
func ProbeRangePointer() int {
	n := 0
	for _, v := range sharedPlain {
		n += v
	}
	return n
}
func ProbeRangeSquare() int {
	n := 0
	for _, row := range square {
		n += row[0]
	}
	return n
}
func ProbeMapRead() int                  { a := byKey[1]; return a[0] }
func ProbeMapWrite() int                 { byKey[1] = plain; return 1 }
func ProbeAppendElement() int            { return len(append(list[:0], value)) }
func ProbeAppendGrows() int              { return len(append(list, value)) }
func ProbeMakeWithCapacity() int         { return len(make([][2]int, 1, 3)) }
func ProbeClearStructs() int             { clear(list); return 1 }
func ProbeClearArrays() int              { s := [][2]int{{1, 2}}; clear(s); return s[0][1] }
func ProbeToAny() int                    { keep = plain; return 1 }
func ProbeStructToAny() int              { keep = value; return 1 }
func ProbePointerElement() int           { keepInt = &sharedPlain[1]; return 1 }
func ProbeParameterElement() int         { keepInt = AddressOf(sharedPlain); return 1 }
func ProbeParameterFieldElement() int    { keepInt = AddressIn(shared); return 1 }
func ProbeReceiverFieldElement() int     { keepInt = shared.address(); return 1 }
func ProbeSliceElementArrayElement() int { keepInt = &list[1].a[1]; return 1 }
func ProbeSliceOfPointer() int           { return len(sharedPlain[:]) + len(shared.a[1:]) }

var (
	keepInline  inline
	keepHolder  holder
	keepBlank   blank
	keepNameds  []limbs
	keepInts    []int
	keepStrings []string
	keepRows    [][2]int
)

func ProbeStructLiteral() int          { keepInline = inline{n: 1}; return 1 }
func ProbeStructLiteralWithArray() int { keepInline = inline{1, plain}; return 1 }
func ProbeHolderEmptyLiteral() int     { keepHolder = holder{}; return 1 }
func ProbeBlankLiteral() int           { keepBlank = blank{n: 1}; return 1 }
func ProbeMakeOfNamed() int            { keepNameds = make([]limbs, 3); return 1 }
func ProbeEmptyLiteral() int           { a := [3]int{}; keepInts = a[:]; return 1 }
func ProbeEmptyStringsLiteral() int    { a := [3]string{}; keepStrings = a[:]; return 1 }
func ProbeNestedEmptyLiteral() int     { a := [2][2]int{}; keepRows = a[:]; return len(a[1][:]) }
