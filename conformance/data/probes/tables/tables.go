// Package tables prices maps by key type, size and history, and channels and select.
package tables

type pair struct{ a, b int }
type entry struct {
	name string
	n    int
}
type level int
type label string

var (
	word          = "word"
	data          = []byte("word")
	shared        = &pair{}
	array         = [2]int{1, 2}
	boxedInt  any = 1000
	boxedWord any = "word"
	byPair        = map[pair]int{{1, 2}: 3}
	byEntry       = map[entry]int{{"word", 2}: 3}
	byLevel       = map[level]int{1: 3}
	byLabel       = map[label]int{"word": 3}
	byArray       = map[[2]int]int{{1, 2}: 3}
	byAny         = map[any]int{1000: 3, "word": 4}
	byPointer     = map[*pair]int{shared: 3}
	byFloat       = map[float64]int{1.5: 3}
	byUintptr     = map[uintptr]int{1: 3}
	byWord        = map[string]int{"word": 3}
	wide          = map[string]entry{"word": {}}
	empty         = map[int]int{}
	none      map[int]int
	pipe      = make(chan int, 1)
	words     = make(chan string, 1)
	idle      = make(chan int)
	closed    = closedChannel()
)

func closedChannel() chan int { c := make(chan int); close(c); return c }
func fill(m map[int]int, n int) int {
	for i := 0; i < n; i++ {
		m[i] = i
	}
	return len(m)
}

func ProbeMake() int           { return len(make(map[string]string)) }
func ProbeMakeZero() int       { return len(make(map[int]int, 0)) }
func ProbeMakeOne() int        { return len(make(map[int]int, 1)) }
func ProbeMakeThousand() int   { return len(make(map[int]int, 1000)) }
func ProbeThree() int          { return fill(map[int]int{}, 3) }
func ProbeFour() int           { return fill(map[int]int{}, 4) }
func ProbeTenThousand() int    { return fill(map[int]int{}, 10000) }
func ProbeSizedThenGrown() int { return fill(make(map[int]int, 10), 30) }
func ProbeDeleteReusesEntries() int {
	m := map[int]int{}
	for i := 0; i < 20; i++ {
		m[i] = i
		delete(m, i-2)
	}
	return len(m)
}
func ProbeClearKeepsEntries() int  { m := map[int]int{}; fill(m, 7); clear(m); return fill(m, 7) }
func ProbeSet() int                { return len(map[int32]struct{}{1: {}}) }
func ProbeByteToBool() int         { return len(map[byte]bool{1: true}) }
func ProbeIntToBool() int          { return len(map[int]bool{1: true}) }
func ProbeWideValues() int         { return len(map[string]entry{word: {}}) }
func ProbeSliceValues() int        { return len(map[int32][]byte{1: data}) }
func ProbeLiteralKeys() int        { return len(map[string]int{"first": 1, "second": 2}) }
func ProbePairKey() int            { return byPair[pair{1, 2}] }
func ProbePairKeyMissing() int     { return byPair[pair{2, 2}] }
func ProbeEntryKey() int           { return byEntry[entry{word, 2}] }
func ProbeLevelKey() int           { return byLevel[1] }
func ProbeLabelKey() int           { return byLabel[label(word)] }
func ProbeArrayKey() int           { return byArray[array] }
func ProbeAnyKey() int             { return byAny[boxedInt] }
func ProbeAnyStringKey() int       { return byAny[boxedWord] }
func ProbePointerKey() int         { return byPointer[shared] }
func ProbeFloatKey() int           { return byFloat[1.5] }
func ProbeUintptrKey() int         { return byUintptr[1] }
func ProbePairKeyInserted() int    { m := map[pair]int{}; m[pair{1, 2}] = 1; return len(m) }
func ProbePairKeyIncremented() int { byPair[pair{1, 2}] += 0; return 1 }
func ProbeBytesKeyWritten() int    { byWord[string(data)] = 3; return 1 }
func ProbeBytesKeyTested() int     { v, _ := byWord[string(data)]; return v }
func ProbeRangeWide() int {
	n := 0
	for k := range wide {
		n += len(k)
	}
	return n
}
func ProbeRangeEmpty() int {
	n := 0
	for range empty {
		n++
	}
	return n
}
func ProbeRangeNil() int {
	n := 0
	for range none {
		n++
	}
	return n
}
func ProbeChannelOfStrings() int { return cap(make(chan string, 3)) }
func ProbeChannelOfEmpty() int   { return cap(make(chan struct{}, 9)) }
func ProbeChannelClosed() int    { v, _ := <-closed; return v }
func ProbeChannelDirection() int { var r <-chan int = pipe; return cap(r) }
func ProbeChannelRange() int {
	n := 0
	for range closed {
		n++
	}
	return n
}
func ProbeChannelRangeStrings() int {
	c := make(chan string)
	close(c)
	n := 0
	for range c {
		n++
	}
	return n
}
func ProbeSelectDefault() int {
	select {
	case <-idle:
		return 1
	default:
		return 2
	}
}
func ProbeSelectTwoDefault() int {
	select {
	case <-idle:
		return 1
	case <-words:
		return 3
	default:
		return 2
	}
}
func ProbeSelectSendDefault() int {
	select {
	case idle <- 1:
		return 1
	default:
		return 2
	}
}
func ProbeSelectReceive() int {
	pipe <- 4
	select {
	case v := <-pipe:
		return v
	case <-idle:
		return 0
	}
}
func ProbeSelectSend() int {
	select {
	case words <- word:
	case <-idle:
	}
	return len(<-words)
}
func ProbeSelectClosed() int {
	select {
	case <-closed:
		return 1
	case <-idle:
		return 0
	}
}
func ProbeSelectNil() int {
	var c chan int
	select {
	case <-c:
		return 1
	default:
		return 2
	}
}
func ProbeSelectSingle() int {
	select {
	case <-closed:
		return 1
	}
}
func ProbeSelectSameChannel() int {
	select {
	case <-idle:
		return 1
	case <-idle:
		return 1
	case <-idle:
		return 1
	default:
		return 2
	}
}
func nothing()             {}
func sink(n int)           {}
func ProbeGo() int         { go nothing(); return 1 }
func ProbeGoArgument() int { go sink(1); return 1 }
func ProbeGoLiteral() int  { x := 1; go func() { sink(x) }(); return 1 }
func ProbeRangeUint8() int {
	n := 0
	for range uint8(3) {
		n++
	}
	return n
}
func ProbeRangeInt32() int {
	n := 0
	for range int32(3) {
		n++
	}
	return n
}
func ProbeRangeInt64() int {
	n := 0
	for range int64(3) {
		n++
	}
	return n
}
func ProbeRangeUint16() int {
	n := 0
	for range uint16(3) {
		n++
	}
	return n
}
func ProbeRangeZero() int {
	n := 0
	for range len(empty) {
		n++
	}
	return n
}
