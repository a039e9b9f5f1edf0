// Package bounds indexes and slices with values that do not fit 32 bits, or are negative.
package bounds

import "fmt"

var (
	far      = 1<<32 + 1
	far64    = int64(1<<32 + 1)
	farU     = uint64(1<<32 + 1)
	sign     = uint32(1 << 31)
	minus    = -1
	minusTwo = -2
	five     = 5
	numbers  = []int{4, 5, 6}
	array    = [3]int{4, 5, 6}
	text     = "abc"
)

type list []int
type name string

// outcome is the result, or else minus the length of the panic's message.
func outcome(f func() int) (result int) {
	defer func() {
		if value := recover(); value != nil {
			result = -len(fmt.Sprint(value))
		}
	}()
	return f()
}

func head[S ~[]E, E any](s S, n int) S { return s[:n] }
func tail[S ~[]E, E any](s S, n int) S { return s[n:] }

func ProbeHigh() int           { return outcome(func() int { return len(numbers[:far]) }) }
func ProbeLow() int            { return outcome(func() int { return len(numbers[far:]) }) }
func ProbeArrayHigh() int      { return outcome(func() int { return len(array[:far]) }) }
func ProbeNamedHigh() int      { return outcome(func() int { return len(list(numbers)[:far]) }) }
func ProbeSubstring() int      { return outcome(func() int { return len(text[far:]) }) }
func ProbeMax() int            { return outcome(func() int { return cap(numbers[:1:far]) }) }
func ProbeMax64() int          { return outcome(func() int { return cap(numbers[:1:far64]) }) }
func ProbeMaxMinusOne() int    { return outcome(func() int { return cap(numbers[:1:minus]) }) }
func ProbeThreeMinusOne() int  { return outcome(func() int { return len(numbers[minus:minus:3]) }) }
func ProbeThreeHigh() int      { return outcome(func() int { return len(numbers[:five:3]) }) }
func ProbeThreeLow() int       { return outcome(func() int { return len(numbers[five:1:3]) }) }
func ProbeText() int           { return outcome(func() int { return int(text[far]) }) }
func ProbeText64() int         { return outcome(func() int { return int(text[far64]) }) }
func ProbeTextUnsigned() int   { return outcome(func() int { return int(text[farU]) }) }
func ProbeTextSign() int       { return outcome(func() int { return int(text[sign]) }) }
func ProbeNamedText() int      { return outcome(func() int { return int(name(text)[farU]) }) }
func ProbeLiteral() int        { return outcome(func() int { return int("abc"[far]) }) }
func ProbeLiteralOutside() int { return outcome(func() int { return int("abc"[five]) }) }
func ProbeAddress() int        { return outcome(func() int { p := &numbers[farU]; return *p }) }
func ProbeAddressInt() int     { return outcome(func() int { p := &numbers[far]; return *p }) }
func ProbeNegativeIndex() int  { return outcome(func() int { return numbers[minus] }) }
func ProbeNegativeLow() int    { return outcome(func() int { return len(numbers[minus:]) }) }
func ProbeNegativeHigh() int   { return outcome(func() int { return len(numbers[:minus]) }) }
func ProbeNegativeArray() int  { return outcome(func() int { return len(array[:minus]) }) }
func ProbePastCapacity() int   { return outcome(func() int { return len(numbers[:five]) }) }
func ProbeLowPastHigh() int    { return outcome(func() int { return len(numbers[five:]) }) }
func ProbeArrayPast() int      { return outcome(func() int { return len(array[:five]) }) }
func ProbeArrayLowPast() int   { return outcome(func() int { return len(array[five:]) }) }
func ProbeArrayThree() int     { return outcome(func() int { return len(array[:1:five]) }) }
func ProbeGenericHigh() int    { return outcome(func() int { return len(head(numbers, far)) }) }
func ProbeGenericMinus() int   { return outcome(func() int { return len(head(numbers, minusTwo)) }) }
func ProbeGenericLow() int     { return outcome(func() int { return len(tail(numbers, minusTwo)) }) }
