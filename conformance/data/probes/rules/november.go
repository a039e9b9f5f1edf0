package rules

import (
	"errors"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"
)

type fourWords [4]int

type twoNumbers struct{ A, B int }

var (
	someBlock, otherBlock block
	keptBlock             *block
	keptText              string
	keptValue             any
	keptNumbers           []int
	keptChannel           chan int
	twoBytes              = []byte("ab")
	oneError              = errors.New("one")
	sameError             = oneError
	plainCounts           = map[int]int{1: 1}
	byWords               = map[[2]int]int{{1, 2}: 3}
	someWords             = [2]int{1, 2}
	someBlocks            = make([]block, 2)
	otherBlocks           = make([]block, 2)
	reflected             = reflect.ValueOf(&twoNumbers{}).Elem()
)

func keepValue(v any)       { keptValue = v }
func keepNumbers(ns ...int) { keptNumbers = ns }
func passNumbers(ns ...int) { keepNumbers(ns...) }

func ProbeNamedArrayCopied() int { var a fourWords; a[0] = 1; b := a; return b[0] }
func ProbeBoxedCopy() int        { b := someBlock; keptBlock = &b; return 1 }

func ProbeLocalConstant() int { const text = "a"; keptText = text; return 1 }
func ProbeRunesCounted() int  { return utf8.RuneCountInString(string(twoBytes)) }
func ProbeTextTrimmed() int   { return len(strings.TrimSpace(string(twoBytes))) }
func ProbeViewSum() int       { return len(string(twoBytes) + "c") }
func ProbeShortLiteral() int  { keptText = "a"; keepValue("b"); return 1 }
func ProbeRawLiteral() int    { keptText = "\xff"; return 1 }
func ProbeOneByte() int       { keptText = string(twoBytes[:1]); return 1 }

func ProbeIntegerRange() (sum int) {
	for i := range size8 {
		sum += i
	}
	return sum
}

func ProbeErrorsCompared() bool { return oneError == sameError }
func ProbeChannelMade() int     { keptChannel = make(chan int); return 1 }
func ProbeFieldReflected() bool { return reflected.Field(1).CanSet() }

func ProbeBlockAssigned() int { otherBlock = someBlock; return 1 }
func ProbeBlocksCopied() int  { return copy(otherBlocks, someBlocks) }
func ProbeKeyFound() int      { return byWords[someWords] }
func ProbeKeyOverwritten() int {
	byWords[someWords] = 3
	return len(byWords)
}

func ProbeKeyAdded() int {
	delete(byWords, someWords)
	byWords[someWords] = 3
	return len(byWords)
}

func ProbeSliceSpread() int { keepNumbers(roomy...); return len(keptNumbers) }
func ProbePackPassed() int  { passNumbers(1, 2); return len(keptNumbers) }

func ProbeMutexLocked() bool { var mu sync.Mutex; return mu.TryLock() }

func ProbeMapRanged() (sum int) {
	for _, n := range plainCounts {
		sum += n
	}
	return sum
}

func (p *pair) keepFirst() { keptInt = &p.a }

func ProbeElementMethod() int { pairs[0].keepFirst(); return 1 }

func unchanged[T any](x T) T { return x }

func ProbeResultConverted() int { a := [4]int(unchanged(*new(fourWords))); a[0]++; return a[0] }

func idle()             {}
func ProbeStarted() int { go idle(); return 1 }

func allocating(yield func(int) bool) {
	keptNumbers = make([]int, size8)
	yield(1)
	panic("late")
}

func ProbeIteratorPanics() (result any) {
	defer func() { result = recover() }()
	for range allocating {
	}
	return nil
}
