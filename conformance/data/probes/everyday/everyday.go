// Package everyday prices ordinary uses of the standard library, and conversions between its interfaces.
package everyday

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/rand"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"
)

type sink struct{ n int }

func (s *sink) Read(p []byte) (int, error)  { return 0, io.EOF }
func (s *sink) Write(p []byte) (int, error) { return len(p), nil }
func (s *sink) Close() error                { return nil }

type block [4]byte
type header [4]byte
type key int
type byLength []string

func (b byLength) Len() int           { return len(b) }
func (b byLength) Less(i, j int) bool { return len(b[i]) < len(b[j]) }
func (b byLength) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }

var (
	sentence = "the quick brown fox jumps over the lazy dog"
	data     = []byte(sentence)
	words    = strings.Fields(sentence)
	room     = make([]byte, 0, 256)
	reader   = bufio.NewReader(strings.NewReader(""))
	closer   = io.NopCloser(new(sink))
	replacer = strings.NewReplacer("fox", "cat", "dog", "hen")
	random   = rand.New(rand.NewSource(1))
	large, _ = new(big.Int).SetString("123456789012345678901234567890123456789", 10)
	moment   = time.Date(2020, 2, 3, 4, 5, 6, 7, time.UTC)
	raw      = &block{1, 2, 3, 4}
	lock     sync.RWMutex
	keep     io.Reader
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}

func ProbeEmbeddedUnmet() int  { keep = closer; return 1 }
func ProbeArrayPointer() int   { return int((*header)(raw)[2]) }
func ProbeJoin() int           { return len(strings.Join(words, ", ")) }
func ProbeReplace() int        { return len(strings.ReplaceAll(sentence, "the", "a")) }
func ProbeReplacer() int       { return len(replacer.Replace(sentence)) }
func ProbeRepeat() int         { return len(strings.Repeat("ab", 40)) }
func ProbeTrim() int           { return len(strings.Trim(sentence, "theg")) }
func ProbeTrimFunc() int       { return len(strings.TrimFunc(sentence, unicode.IsLetter)) }
func ProbeMap() int            { return len(strings.Map(unicode.ToUpper, sentence)) }
func ProbeEqualFold() int      { return b(strings.EqualFold(sentence, "THE")) }
func ProbeIndex() int          { return strings.Index(sentence, "lazy") }
func ProbeIndexAny() int       { return strings.IndexAny(sentence, "zyx") }
func ProbeCut() int            { s, _, _ := strings.Cut(sentence, "fox"); return len(s) }
func ProbeBytesIndex() int     { return bytes.Index(data, data[10:15]) }
func ProbeBytesLastIndex() int { return bytes.LastIndex(data, data[10:15]) }
func ProbeBytesFields() int    { return len(bytes.Fields(data)) }
func ProbeBytesEqual() int     { return b(bytes.Equal(data, data[1:])) }
func ProbeBytesUpper() int     { return len(bytes.ToUpper(data)) }
func ProbeQuote() int          { return len(strconv.Quote(sentence)) }
func ProbeUnquote() int        { s, _ := strconv.Unquote(`"a\tb"`); return len(s) }
func ProbeFormatFloat() int    { return len(strconv.AppendFloat(room, 3.14159, 'g', -1, 64)) }
func ProbeFixedFloat() int     { return len(strconv.FormatFloat(1e21/3, 'f', 30, 64)) }
func ProbeParseFloat() int     { f, _ := strconv.ParseFloat("2.718281828459045e3", 64); return int(f) }
func ProbeSprint() int         { return len(fmt.Sprint(1, "a", 2.5)) }
func ProbeSprintfPadded() int  { return len(fmt.Sprintf("%08.3f|%-6s|%q", 2.5, "ab", "cd")) }
func ProbeFprintf() int        { n, _ := fmt.Fprintf(io.Discard, "%d %t", 12345, true); return n }
func ProbeAppendf() int        { return len(fmt.Appendf(room, "%x", data)) }
func ProbeBase64() int         { return len(base64.StdEncoding.EncodeToString(data)) }
func ProbeHexDecode() int      { v, _ := hex.DecodeString("00ff10"); return len(v) }
func ProbeVarint() int         { return len(binary.AppendUvarint(room, 1<<40)) }
func ProbeClean() int          { return len(path.Clean("a//b/../c/./d")) }
func ProbeSortStrings() int    { s := slices.Clone(words); sort.Strings(s); return len(s[0]) }
func ProbeSortInterface() int  { s := slices.Clone(words); sort.Stable(byLength(s)); return len(s[0]) }
func ProbeSortFunc() int       { s := slices.Clone(words); slices.SortFunc(s, strings.Compare); return len(s[0]) }
func ProbeSearch() int         { return sort.SearchStrings(words, "over") }
func ProbeCompact() int        { return len(slices.Compact([]int{1, 1, 2, 2, 3})) }
func ProbeUTF16() int          { return len(utf16.Decode(utf16.Encode([]rune(sentence)))) }
func ProbeRandom() int         { return random.Intn(10) & 0 }
func ProbeBigAdd() int         { return new(big.Int).Add(large, large).BitLen() }
func ProbeBigSquare() int      { return new(big.Int).Mul(large, large).BitLen() }
func ProbeBigQuotient() int    { return new(big.Int).Quo(large, big.NewInt(1000003)).BitLen() }
func ProbeBigShift() int       { return new(big.Int).Lsh(large, 70).BitLen() }
func ProbeRat() int            { return big.NewRat(6, 8).Denom().BitLen() }
func ProbeTimeParse() int      { t, _ := time.Parse(time.RFC3339, "2020-02-03T04:05:06Z"); return t.Day() }
func ProbeTimeAddDate() int    { return moment.AddDate(0, 1, 2).YearDay() }
func ProbeParseDuration() int  { d, _ := time.ParseDuration("1h2m"); return int(d.Minutes()) }
func ProbeJoinErrors() int     { return len(errors.Join(io.EOF, io.ErrShortWrite).Error()) }
func ProbeReadLock() int       { lock.RLock(); defer lock.RUnlock(); return 1 }

func ProbeContextValue() int {
	return b(context.WithValue(context.Background(), key(1), 2).Value(key(1)) != nil)
}

func ProbeReadString() int {
	reader.Reset(strings.NewReader(sentence))
	s, _ := reader.ReadString(' ')
	return len(s)
}

func ProbeCopy() int {
	var to bytes.Buffer
	n, _ := io.Copy(&to, bytes.NewReader(data))
	return int(n)
}

func ProbeBufferedWriter() int {
	w := bufio.NewWriterSize(new(sink), 16)
	w.WriteString(sentence)
	w.Flush()
	return w.Available()
}

func ProbeLimitedRead() int {
	n, _ := io.ReadFull(io.LimitReader(strings.NewReader(sentence), 9), room[:9])
	return n
}
