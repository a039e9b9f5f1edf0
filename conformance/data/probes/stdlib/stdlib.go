// Package stdlib prices more calls into the standard library, hand-owned parts included.
package stdlib

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/big"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"
)

type stats struct {
	hits atomic.Int64
	last atomic.Pointer[int]
	lock sync.RWMutex
	once sync.Once
}

var (
	sentence = "the quick brown fox"
	data     = []byte(sentence)
	room     = make([]byte, 0, 256)
	numbers  = []int{1, 2, 3, 4, 5}
	filled   = map[int]int{1: 2, 3: 4, 5: 6, 7: 8}
	number   = 123456
	shared   = &stats{}
	pool     = sync.Pool{New: func() any { return new(int) }}
	wrapped  = fmt.Errorf("wrapped: %w", io.EOF)
	large    = new(big.Int).Lsh(big.NewInt(12345), 200)
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}
func nothing() {}

func ProbeFreshMutex() int          { var m sync.Mutex; m.Lock(); m.Unlock(); return 1 }
func ProbeFreshRWMutex() int        { var m sync.RWMutex; m.RLock(); m.RUnlock(); return 1 }
func ProbeSharedRWMutex() int       { shared.lock.Lock(); shared.lock.Unlock(); return 1 }
func ProbeFreshWaitGroup() int      { var g sync.WaitGroup; g.Add(1); g.Done(); g.Wait(); return 1 }
func ProbeFreshOnce() int           { var o sync.Once; o.Do(nothing); return 1 }
func ProbeSharedOnce() int          { shared.once.Do(nothing); return 1 }
func ProbePool() int                { pool.Put(pool.Get()); return 1 }
func ProbeAtomicInt() int           { shared.hits.Store(2); return int(shared.hits.Load()) }
func ProbeAtomicLocal() int         { var n atomic.Int32; return int(n.Add(2)) }
func ProbeAtomicPointer() int       { shared.last.Store(&number); return *shared.last.Load() }
func ProbeAtomicValue() int         { var v atomic.Value; v.Store(number); return v.Load().(int) }
func ProbeNewStats() int            { return int(new(stats).hits.Load()) }
func ProbeContains() int            { return b(strings.Contains(sentence, "brown")) }
func ProbeIndexByte() int           { return strings.IndexByte(sentence, 'q') }
func ProbeCount() int               { return strings.Count(sentence, "o") }
func ProbeJoin() int                { return len(strings.Join([]string{sentence, sentence}, sentence)) }
func ProbeRepeat() int              { return len(strings.Repeat(sentence, 3)) }
func ProbeReplaceAll() int          { return len(strings.ReplaceAll(sentence, "quick", "slow")) }
func ProbeTrim() int                { return len(strings.Trim(sentence, "thex")) }
func ProbeEqualFold() int           { return b(strings.EqualFold(sentence, sentence)) }
func ProbeClone() int               { return len(strings.Clone(sentence)) }
func ProbeBytesEqual() int          { return b(bytes.Equal(data, data)) }
func ProbeBytesIndex() int          { return bytes.Index(data, data[4:9]) }
func ProbeBytesFields() int         { return len(bytes.Fields(data)) }
func ProbeQuote() int               { return len(strconv.Quote(sentence)) }
func ProbeFormatFloat() int         { return len(strconv.FormatFloat(1.25, 'g', -1, 64)) }
func ProbeParseFloat() int          { f, _ := strconv.ParseFloat("12.5", 64); return int(f) }
func ProbeParseError() int          { _, err := strconv.Atoi(sentence); return b(err != nil) }
func ProbeAppendRune() int          { return len(utf8.AppendRune(room, '世')) }
func ProbeFloatBits() int           { return int(math.Float64bits(1.5) >> 52) }
func ProbeFloor() int               { return int(math.Floor(math.Sqrt(float64(number)))) }
func ProbeSlicesContains() int      { return b(slices.Contains(numbers, 4)) }
func ProbeSlicesClone() int         { return len(slices.Clone(numbers)) }
func ProbeSlicesEqual() int         { return b(slices.Equal(numbers, numbers)) }
func ProbeSlicesDelete() int        { return len(slices.Delete([]int{1, 2, 3}, 0, 1)) }
func ProbeSlicesSearch() int        { i, _ := slices.BinarySearch(numbers, 4); return i }
func ProbeSlicesInsertInPlace() int { return len(slices.Insert(make([]int, 3, 9), 1, 8)) }
func ProbeSortInts() int            { sort.Ints(numbers); return numbers[0] }
func ProbeSortSearch() int          { return sort.SearchInts(numbers, 4) }
func ProbeMapsClone() int           { return len(maps.Clone(filled)) }
func ProbeUnwrap() int              { return b(errors.Unwrap(wrapped) == io.EOF) }
func ProbeErrorf() int              { return b(fmt.Errorf("failed: %d", number) != nil) }
func ProbeAppendf() int             { return len(fmt.Appendf(room, "%5d %q", number, sentence)) }
func ProbeSprintfFloat() int        { return len(fmt.Sprintf("%.2f %v", 1.5, true)) }
func ProbeFprintf() int             { n, _ := fmt.Fprintf(io.Discard, "%s", sentence); return n }
func ProbeReadAll() int             { all, _ := io.ReadAll(strings.NewReader(sentence)); return len(all) }
func ProbeScanner() int {
	s := bufio.NewScanner(strings.NewReader(sentence))
	s.Scan()
	return len(s.Text())
}
func ProbeBigAdd() int    { return new(big.Int).Add(large, large).BitLen() }
func ProbeBigString() int { return len(large.String()) }
func ProbeDuration() int  { return len((90 * time.Second).String()) }
func ProbeDate() int      { return time.Unix(1e9, 0).UTC().Year() }
func ProbeSortSlice() int {
	sort.Slice(numbers, func(i, j int) bool { return numbers[i] < numbers[j] })
	return 1
}
func ProbeErrorsIs() int { return b(errors.Is(wrapped, io.EOF)) }
func ProbeSprint() int   { return len(fmt.Sprint(number, sentence)) }
