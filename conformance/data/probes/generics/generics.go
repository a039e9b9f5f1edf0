// Package generics prices operations on values whose type is a type parameter.
package generics

type words []int
type pair struct{ a, b int }
type text struct{ s string }
type sizer interface{ size() int }
type counter struct{ n int }
type cell[T any] struct{ v T }

func (p pair) size() int       { return p.a }
func (c *counter) size() int   { return c.n }
func (c *cell[T]) get() T      { return c.v }
func (c *cell[T]) address() *T { return &c.v }

var (
	plain  = []int{1, 2, 3, 4}
	roomy  = make([]int, 2, 16)
	named  = words{1, 2, 3, 4}
	spare  = make(words, 2, 16)
	names  = []string{"a", "b"}
	room   = make([]string, 2, 16)
	filled = map[int]int{1: 2}
	word   = "word"
	data   = []byte("data")
	shared = &counter{3}
	keep   any
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}
func length[S ~[]E, E any](s S) int         { return len(s) }
func capacity[S ~[]E, E any](s S) int       { return cap(s) }
func index[S ~[]E, E any](s S) E            { return s[1] }
func tail[S ~[]E, E any](s S) S             { return s[1:] }
func clip[S ~[]E, E any](s S) S             { return s[0:1:1] }
func push[S ~[]E, E any](s S, v E) S        { return append(s, v) }
func join[S ~[]E, E any](s, t S) S          { return append(s, t...) }
func copied[S ~[]E, E any](s, t S) int      { return copy(s, t) }
func copyOut[S ~[]E, E any](s []E, t S) int { return copy(s, t) }
func cleared[S ~[]E, E any](s S)            { clear(s) }
func made[S ~[]E, E any](s S, n int) S      { return make(S, n) }
func count[S ~[]E, E any](s S) int {
	n := 0
	for range s {
		n++
	}
	return n
}
func bare[E any](s []E) int                              { return len(s) }
func pass[S ~[]E, E any](s S) int                        { return bare(s) }
func address[S ~[]E, E any](s S) *E                      { return &s[0] }
func same[T comparable](x, y T) bool                     { return x == y }
func least[T int | string](x, y T) T                     { return min(x, y) }
func add[T int | string](x, y T) T                       { return x + y }
func boxed[T any](v T)                                   { keep = v }
func zero[T any]() T                                     { var z T; return z }
func fresh[T any]() *T                                   { return new(T) }
func measure[T sizer](v T) int                           { return v.size() }
func mapLen[M ~map[K]V, K comparable, V any](m M) int    { return len(m) }
func mapGet[M ~map[K]V, K comparable, V any](m M, k K) V { return m[k] }
func mapCount[M ~map[K]V, K comparable, V any](m M) int {
	n := 0
	for range m {
		n++
	}
	return n
}
func seqLen[T string | []byte](s T) int       { return len(s[1:]) + int(s[0]) }
func seqString[T string | []byte](s T) string { return string(s) }
func seqBytes[T string | []byte](s T) []byte  { return []byte(s) }
func apply[T any](v T, f func(T) int) int     { return f(v) }
func capture[T any](v T) int                  { return apply(1, func(int) int { w := v; _ = w; return 1 }) }
func plainLambda[T any](v T) int              { return apply(v, func(T) int { return 1 }) }
func isInt[T any](v T) bool                   { _, ok := any(v).(int); return ok }

func ProbeLenPlain() int             { return length(plain) }
func ProbeLenNamed() int             { return length(named) }
func ProbeLenStrings() int           { return length(names) }
func ProbeCapPlain() int             { return capacity(plain) }
func ProbeCapNamed() int             { return capacity(named) }
func ProbeCapStrings() int           { return capacity(names) }
func ProbeTailPlain() int            { return tail(plain)[0] }
func ProbeTailNamed() int            { return tail(named)[0] }
func ProbeTailStrings() int          { return len(tail(names)[0]) }
func ProbeClipPlain() int            { return clip(plain)[0] }
func ProbeClipNamed() int            { return clip(named)[0] }
func ProbeClipStrings() int          { return len(clip(names)[0]) }
func ProbePushPlain() int            { return push(roomy, 1)[2] }
func ProbePushNamed() int            { return push(spare, 1)[2] }
func ProbePushStrings() int          { return len(push(room, word)[2]) }
func ProbeJoinPlain() int            { return join(roomy, plain)[2] }
func ProbeJoinNamed() int            { return join(spare, named)[2] }
func ProbeJoinStrings() int          { return len(join(room, names)[2]) }
func ProbeCopyPlain() int            { return copied(roomy, plain) }
func ProbeCopyNamed() int            { return copied(spare, named) }
func ProbeCopyStrings() int          { return copied(room, names) }
func ProbeMakePlain() int            { return made(plain, 3)[0] }
func ProbeMakeNamed() int            { return made(named, 3)[0] }
func ProbeMakeStrings() int          { return len(made(names, 3)[0]) }
func ProbeMakeEmptyPlain() int       { made(plain, 0); return 1 }
func ProbeMakeEmptyNamed() int       { made(named, 0); return 1 }
func ProbeMakeEmptyStrings() int     { made(names, 0); return 1 }
func ProbeRangePlain() int           { return count(plain) }
func ProbeRangeNamed() int           { return count(named) }
func ProbeRangeStrings() int         { return count(names) }
func ProbePassPlain() int            { return pass(plain) }
func ProbePassNamed() int            { return pass(named) }
func ProbePassStrings() int          { return pass(names) }
func ProbeClearPlain() int           { cleared(roomy); return 1 }
func ProbeClearNamed() int           { cleared(spare); return 1 }
func ProbeClearStrings() int         { cleared(room); return 1 }
func ProbeIndexPlain() int           { return index(plain) }
func ProbeIndexNamed() int           { return index(named) }
func ProbeIndexStrings() int         { return len(index(names)) }
func ProbeAddressPlain() int         { return *address(plain) }
func ProbeAddressNamed() int         { return *address(named) }
func ProbeAddressStrings() int       { return len(*address(names)) }
func ProbeCopyOut() int              { return copyOut(roomy, plain) }
func ProbeSameInt() int              { return b(same(1, 2)) }
func ProbeSameFloat() int            { return b(same(1.5, 2.5)) }
func ProbeSameString() int           { return b(same(word, word)) }
func ProbeSameStruct() int           { return b(same(pair{1, 2}, pair{1, 2})) }
func ProbeSameStructWithString() int { return b(same(text{word}, text{word})) }
func ProbeSamePointer() int          { return b(same(shared, shared)) }
func ProbeLeast() int                { return least(3, 2) + len(least(word, word)) }
func ProbeAddStrings() int           { return len(add(word, word)) }
func ProbeBoxInt() int               { boxed(7); return 1 }
func ProbeBoxPointer() int           { boxed(shared); return 1 }
func ProbeZeroStruct() int           { return zero[pair]().a }
func ProbeNewInt() int               { return *fresh[int]() }
func ProbeNewStruct() int            { return len(fresh[text]().s) }
func ProbeConstraintValue() int      { return measure(pair{4, 5}) }
func ProbeMapLen() int               { return mapLen(filled) }
func ProbeMapGet() int               { return mapGet(filled, 1) }
func ProbeMapRange() int             { return mapCount(filled) }
func ProbeSequenceOfString() int     { return seqLen(word) }
func ProbeSequenceOfBytes() int      { return seqLen(data) }
func ProbeStringOfString() int       { return len(seqString(word)) }
func ProbeStringOfBytes() int        { return len(seqString(data)) }
func ProbeBytesOfString() int        { return len(seqBytes(word)) }
func ProbeBytesOfBytes() int         { return len(seqBytes(data)) }
func ProbeCapture() int              { return capture(word) }
func ProbePlainLambda() int          { return plainLambda(word) }
func ProbeAssert() int               { return b(isInt(7)) }
func ProbeCellMethod() int           { c := cell[int]{4}; return c.get() }
func ProbeCellAddress() int          { c := cell[string]{word}; return len(*c.address()) }
