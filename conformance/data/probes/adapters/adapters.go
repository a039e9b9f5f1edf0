// Package adapters prices conversions to interfaces, and assertions out of them.
package adapters

import (
	"bytes"
	"fmt"
	"io"
	"sort"
	"time"
)

type reader interface{ read() int }
type closer interface{ shut() int }
type both interface {
	reader
	closer
}
type lookalike interface{ read() int }
type unseen interface{ extra(n int) int }
type file struct{ n int }
type token struct{ a, b, c int }
type code int
type empty struct{}
type action func() int
type list []int
type failure struct{ a, b int }

func (f *file) read() int       { return f.n }
func (f *file) shut() int       { return 0 }
func (f *file) extra(n int) int { return n }
func (t token) read() int       { return t.a }
func (t token) shut() int       { return 0 }
func (t token) extra(n int) int { return n }
func (t token) String() string  { return word }
func (c code) read() int        { return int(c) }
func (empty) read() int         { return 1 }
func (a action) read() int      { return a() }
func (l list) read() int        { return l[0] }
func (f failure) Error() string { return word }
func one() int                  { return 1 }
func use(r reader) int          { return r.read() }
func pair() (*file, int)        { return shared, 1 }
func forwarded() (reader, int)  { return pair() }
func several(r ...reader) int   { return len(r) }
func b(v bool) int {
	if v {
		return 1
	}
	return 0
}

var (
	word                           = "word"
	shared                         = &file{2}
	sharedToken                    = &token{1, 2, 3}
	numbers                        = list{1}
	ints                           = sort.IntSlice{1}
	act              action        = one
	buffer                         = new(bytes.Buffer)
	fileBoth         both          = shared
	tokenBoth        both          = token{}
	fileReader       reader        = shared
	tokenReader      reader        = token{}
	pointerReader    reader        = sharedToken
	fileAny          any           = shared
	tokenAny         any           = token{}
	bufferWriter     io.Writer     = buffer
	bufferBoth       io.ReadWriter = buffer
	durationStringer fmt.Stringer  = time.Second
	keep             any
	keepReader       reader
	keepLike         lookalike
	keepWriter       io.Writer
	keepStringer     fmt.Stringer
	keepSort         sort.Interface
	keepError        error
)

func ProbeStruct() int                     { return use(token{}) }
func ProbePointerWithValueMethod() int     { return use(sharedToken) }
func ProbeNamedInt() int                   { return use(code(3)) }
func ProbeEmptyStruct() int                { return use(empty{}) }
func ProbeNamedFunc() int                  { return use(act) }
func ProbeConvertedFunc() int              { return use(action(one)) }
func ProbeNamedSlice() int                 { return use(numbers) }
func ProbeNilPointer() int                 { var f *file; keepReader = f; return b(keepReader == nil) }
func ProbeExplicit() int                   { keepReader = reader(shared); return 1 }
func ProbeTuple() int                      { r, _ := forwarded(); return r.read() }
func ProbePack() int                       { return several(shared, token{}) }
func ProbeElements() int                   { return len([]reader{shared, token{}}) }
func ProbeToEmbedded() int                 { keepReader = fileBoth; return 1 }
func ProbeToLookalike() int                { keepLike = fileReader; return keepLike.read() }
func ProbeWiderToLookalike() int           { keepLike = fileBoth; return keepLike.read() }
func ProbeInterfaceToAny() int             { keep = fileReader; return 1 }
func ProbeFuncToAny() int                  { keep = one; return 1 }
func ProbeMapToAny() int                   { var m map[int]int; keep = m; return 1 }
func ProbeChannelToAny() int               { var c chan int; keep = c; return 1 }
func ProbeComplexToAny() int               { keep = complex(1, 2); return 1 }
func ProbeLiteralToAny() int               { keep = "a literal"; return 1 }
func ProbeShortLiteralToAny() int          { keep = "a"; return 1 }
func ProbeForeignPointer() int             { keepWriter = buffer; return 1 }
func ProbeForeignEmbedded() int            { keepWriter = bufferBoth; return 1 }
func ProbeForeignValue() int               { keepStringer = time.Second; return 1 }
func ProbeForeignRecorded() int            { keepSort = ints; return 1 }
func ProbeLocalToForeign() int             { keepStringer = token{}; return 1 }
func ProbeValueError() int                 { keepError = failure{}; return 1 }
func ProbeAssertPointer() int              { return fileReader.(*file).n }
func ProbeAssertValue() int                { return tokenReader.(token).a }
func ProbeAssertForeignValue() int         { return int(durationStringer.(time.Duration) / time.Second) }
func ProbeAssertPointerSameInterface() int { keep = fileReader; return keep.(reader).read() }
func ProbeAssertPointerToWider() int       { return fileReader.(both).read() }
func ProbeAssertPointerToSibling() int     { return fileReader.(closer).shut() }
func ProbeAssertWiderToNarrower() int      { return fileBoth.(reader).read() }
func ProbeAssertAnyPointer() int           { return fileAny.(reader).read() }
func ProbeAssertAnyPointerUnseen() int     { _, ok := fileAny.(unseen); return b(ok) }
func ProbeCallPointerUnseen() int          { return fileAny.(unseen).extra(2) }
func ProbeAssertAnyValue() int             { return tokenAny.(reader).read() }
func ProbeAssertAnyValueUnseen() int       { _, ok := tokenAny.(unseen); return b(ok) }
func ProbeCallValueUnseen() int            { return tokenAny.(unseen).extra(2) }
func ProbeAssertAnonymous() int            { _, ok := fileReader.(interface{ shut() int }); return b(ok) }
func ProbeAssertForeign() int              { _, ok := bufferWriter.(io.StringWriter); return b(ok) }
func ProbeAssertMissing() int              { _, ok := fileReader.(error); return b(ok) }
func ProbeSwitchToPointer() int {
	switch v := fileReader.(type) {
	case token:
		return 0
	case *file:
		return v.n
	}
	return 9
}
func ProbeSwitchToInterface() int {
	switch v := fileReader.(type) {
	case error:
		return 0
	case closer:
		return v.shut()
	}
	return 9
}
func ProbeSwitchToSameInterface() int {
	switch v := fileAny.(type) {
	case reader:
		return v.read()
	}
	return 9
}
func ProbeSwitchValueToInterface() int {
	switch v := tokenAny.(type) {
	case reader:
		return v.read()
	}
	return 9
}
func ProbeSwitchForeignValue() int {
	switch durationStringer.(type) {
	case time.Duration:
		return 1
	}
	return 9
}
func ProbeCallValueThroughPointer() int { return pointerReader.read() + tokenBoth.read() }
func ProbeMethodValue() int             { f := fileReader.read; return f() }
