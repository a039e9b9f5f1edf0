// Package wrappers prices named slices, maps, strings, funcs and pointers, whose operations go
// through interfaces.
package wrappers

type words []uint
type raw []byte
type table map[int]int
type label string
type action func() int
type handle *int
type queue chan int

func (w words) first() uint { return w[0] }
func (w *words) drop()      { *w = (*w)[1:] }
func plainLen(s []uint) int { return len(s) }
func sum(v ...uint) int     { return len(v) }
func one() int              { return 1 }

var (
	named        = words{1, 2, 3, 4}
	roomy        = make(words, 2, 16)
	plain        = []uint{5, 6, 7, 8}
	target       = make([]uint, 4)
	text         = "some text"
	data         = raw("some data")
	filled       = table{1: 2, 3: 4}
	name   label = "a label"
	pipe         = make(queue, 2)
	number       = 5
	keep   any
	keepW  words
	keepP  *uint
	keepS  string
	keepH  handle
	keepA  action
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}

func ProbeLen() int                { return len(named) }
func ProbeCap() int                { return cap(roomy) }
func ProbeIndex() int              { return int(named[2]) }
func ProbeReslice() int            { keepW = named[1:3]; return int(keepW[0]) }
func ProbeMake() int               { keepW = make(words, 3); return 1 }
func ProbeMakeCapacity() int       { keepW = make(words, 3, 9); return 1 }
func ProbeLiteral() int            { keepW = words{1, 2}; return 1 }
func ProbeEmptyLiteral() int       { keepW = words{}; return 1 }
func ProbeAppendInPlace() int      { keepW = append(roomy, 1); return 1 }
func ProbeAppendTwo() int          { keepW = append(roomy, 1, 2); return 1 }
func ProbeAppendGrows() int        { keepW = append(named, 1); return 1 }
func ProbeAppendToNil() int        { var w words; keepW = append(w, 1); return 1 }
func ProbeAppendSpreadPlain() int  { keepW = append(roomy, plain...); return 1 }
func ProbeAppendSpreadNamed() int  { keepW = append(roomy, named...); return 1 }
func ProbeAppendNamedToPlain() int { return len(append(target[:0], named...)) }
func ProbeAppendString() int       { return int(append(data[:0], "some"...)[0]) }
func ProbeCopyToNamed() int        { return copy(roomy, plain) }
func ProbeCopyFromNamed() int      { return copy(target, named) }
func ProbeCopyBothNamed() int      { return copy(roomy, named) }
func ProbeCopyString() int         { return copy(data, text[:4]) }
func ProbeClear() int              { clear(roomy); return 1 }
func ProbeRange() int {
	n := 0
	for _, v := range named {
		n += int(v)
	}
	return n
}
func ProbeIsNil() int           { return b(named == nil) }
func ProbeToPlain() int         { return plainLen(named) }
func ProbeConvertToPlain() int  { return len([]uint(named)) }
func ProbeConvertToNamed() int  { keepW = words(plain); return 1 }
func ProbeSpread() int          { return sum(named...) }
func ProbeElementAddress() int  { keepP = &named[1]; return int(*keepP) }
func ProbeElementIdentity() int { return b(&named[1] == &named[1]) }
func ProbeValueMethod() int     { return int(named.first()) }
func ProbePointerMethod() int   { w := named; w.drop(); return int(w[0]) }
func ProbeToAny() int           { keep = named; return 1 }
func ProbeToString() int        { keepS = string(data); return len(keepS) }
func ProbeFromString() int      { return int(raw(text)[0]) }
func ProbeCompareAsString() int { return b(string(data) == text) }
func ProbeToArray() int         { a := [2]uint(named); return int(a[1]) }
func ProbeMapLen() int          { return len(filled) }
func ProbeMapLookup() int       { return filled[3] }
func ProbeMapMake() int         { m := make(table); m[1] = 2; return m[1] }
func ProbeMapMakeSized() int    { m := make(table, 10); m[1] = 2; return m[1] }
func ProbeMapLiteral() int      { m := table{1: 2}; return m[1] }
func ProbeMapDelete() int       { delete(filled, 9); return 1 }
func ProbeMapRange() int {
	n := 0
	for k := range filled {
		n += k
	}
	return n
}
func ProbeMapIsNil() int           { return b(filled == nil) }
func ProbeLabelLen() int           { return len(name) }
func ProbeLabelEqual() int         { other := name; return b(name == other) }
func ProbeLabelEqualLiteral() int  { return b(name == "a label") }
func ProbeLabelConcat() int        { return int((name + name)[0]) }
func ProbeLabelFromString() int    { return int(label(text)[0]) }
func ProbeLabelToString() int      { keepS = string(name); return len(keepS) }
func ProbeLabelToBytes() int       { return len([]byte(name)) }
func ProbeActionFromFunction() int { keepA = one; return keepA() }
func ProbeActionConverted() int    { keepA = action(one); return keepA() }
func ProbeActionFromLiteral() int  { keepA = func() int { return 2 }; return keepA() }
func ProbeHandle() int             { keepH = &number; return *keepH }
func ProbeQueueMake() int          { q := make(queue, 2); q <- 3; return <-q }
func ProbeQueueLen() int           { return len(pipe) }
