// Package literals prices string literals by position, and conversions by size and context.
package literals

type entry struct{ name string }
type label string

const greeting = "hello there"
const typed label = "typed text"

var (
	keep    string
	keepAny any
	word         = "word"
	blank        = ""
	data         = []byte("word")
	room         = make([]byte, 0, 64)
	long         = string(make([]byte, 300))
	runes        = make([]rune, 300)
	table        = map[string]int{"word": 1}
	letter       = 'é'
	octet   byte = 'a'
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}
func take(s string) int                   { return len(s) }
func takeLabel(s label) int               { return int(s[0]) }
func logf(format string, args ...any) int { return len(format) + len(args) }
func many(s ...string) int                { return len(s) }
func short() string                       { return "ok" }
func two() (string, int)                  { return "two results", 1 }

func ProbeShort() int                { keep = "ab"; return 1 }
func ProbeDigits() int               { keep = "12345"; return 1 }
func ProbeDigitsThenWord() int       { keep = "12 monkeys"; return 1 }
func ProbeNonASCII() int             { keep = "世界"; return 1 }
func ProbeRawBytes() int             { keep = "text\xff\xfe"; return len(keep) }
func ProbeBackquoted() int           { keep = `raw text`; return len(keep) }
func ProbeShortReturn() int          { return len(short()) }
func ProbeTupleReturn() int          { s, _ := two(); return len(s) }
func ProbeTupleAssignment() int      { s, t := "first", "second"; return len(s) + len(t) }
func ProbePackageConstant() int      { keep = greeting; return 1 }
func ProbeTypedConstant() int        { return takeLabel(typed) }
func ProbeLocalConstant() int        { const c = "local text"; return take(c) + take(c) }
func ProbeLocalConstantIndexed() int { const digits = "0123456789"; return int(digits[len(word)]) }
func ProbeLiteralIndexed() int       { return int("0123456789"[len(word)]) }
func ProbeLiteralSliced() int        { return take("0123456789"[len(word):]) }
func ProbeLiteralLen() int           { return len("some text") }
func ProbeFolded() int               { keep = "some " + "text"; return len(keep) }
func ProbeFoldedWithConstant() int   { keep = greeting + "!"; return len(keep) }
func ProbeConstantToAny() int        { keepAny = greeting; return 1 }
func ProbeField() int                { return len(entry{"some text"}.name) }
func ProbeElements() int             { return len([]string{"first", "second"}) }
func ProbeFormat() int               { return logf("format text") }
func ProbeFormatArgument() int       { return logf(word, "an argument", "x") }
func ProbePack() int                 { return many("first", "x") }
func ProbeLabelArgument() int        { return takeLabel("some text") }
func ProbeLabelConverted() int       { return takeLabel(label("ab")) }
func ProbeMapKey() int               { return table["word"] + table["x"] }
func ProbeAppendLiteral() int        { return len(append(room, "some text"...)) }
func ProbeAppendElement() int        { var s []string; return len(append(s, "some text")) }
func ProbeCopyLiteral() int          { return copy(room[:9], "some text") }
func ProbeBytesOfLiteral() int       { return len([]byte("some text")) }
func ProbeBytesOfConstant() int      { return len([]byte(greeting)) }
func ProbeRunesOfLiteral() int       { return len([]rune("some text")) }
func ProbeRangeLiteral() int {
	n := 0
	for range "some text" {
		n++
	}
	return n
}
func ProbeRangeBytesOfString() int {
	n := 0
	for range []byte(word) {
		n++
	}
	return n
}
func ProbeRangeStringOfBytes() int {
	n := 0
	for range string(data) {
		n++
	}
	return n
}
func ProbeConcatLiteral() int       { keep = word + "!"; return len(keep) }
func ProbeConcatEmpty() int         { keep = blank + blank; return len(keep) }
func ProbeConcatAssign() int        { s := word; s += "!"; return len(s) }
func ProbeConcatView() int          { keep = word + string(data); return len(keep) }
func ProbeConcatViews() int         { keep = string(data) + "-" + string(data); return len(keep) }
func ProbeCompareView() int         { return b(string(data) < word) }
func ProbeCompareViewWithCall() int { return b(string(data) == short()) }
func ProbeCompareSubslice() int     { return b(string(data[1:]) == word) }
func ProbeViewLocal() int           { s := string(data); return len(s) + int(s[0]) }
func ProbeLenOfConversion() int     { return len(string(data)) }
func ProbeSwitchView() int {
	switch string(data) {
	case "a", "word":
		return 1
	}
	return 0
}
func ProbeSwitchList() int {
	switch word {
	case "a", "b", "word":
		return 1
	}
	return 0
}
func ProbeEmptyBytes() int        { return len([]byte(blank)) + len(string(room)) }
func ProbeLongRunes() int         { return len([]rune(long)) }
func ProbeLongString() int        { return len(string(runes)) }
func ProbeRune() int              { keep = string(letter); return len(keep) }
func ProbeByte() int              { keep = string(rune(octet)); return len(keep) }
func ProbeConstantRune() int      { keep = string('x'); return len(keep) }
func ProbeMin() int               { return len(min(word, blank, word)) }
func ProbeEmptySliceLiteral() int { return len([]int{}) }
func ProbePointerElements() int   { return len([]*entry{{word}, {word}}) }
func ProbeAppendThree() int       { return len(append(room, 1, 2, 3)) }
func ProbeAppendAny() int         { var s []any; return len(append(s, 1, word)) }
func ProbeAppendPointer() int     { var s []*entry; var e *entry; return len(append(s, e)) }
