package testing

import (
	"internal/zhbox"
	"strconv"
	"strings"
)

// AllocsPerRun answers as go2cs's does: with the objects that its counter saw, or with bytes if it saw none.
// The host may dictate another answer, to learn what a test does apart from the count.
func AllocsPerRun(runs int, f func()) (avg float64) {
	test, label := runningTest(), ""
	if test != nil {
		label = test.name
	}
	answer, isDictated := options.answers.next(label)
	if zhbox.Rule("go") && !isDictated {
		if test != nil {
			zhbox.Event("unmetered", test.name, "", 0)
			test.Skip("zhbox does not model gc's allocations, which testing.AllocsPerRun counts under --rules go")
		}
		zhbox.Unsupported("testing.AllocsPerRun under --rules go")
	}
	counted, bytes := bill(label, runs, f)
	switch {
	case isDictated:
		return answer
	case bytes == 0:
		return 0
	case counted == 0:
		return float64(max(1, bytes/uint64(runs)))
	}
	return float64(max(1, counted/uint64(runs)))
}

// bill calls f once to warm up, and then on the bill. If f does not return, the bill is one of no runs.
func bill(label string, runs int, f func()) (counted, bytes uint64) {
	finished, isOpen := 0, false
	defer func() {
		if !isOpen {
			zhbox.BeginBill()
		}
		zhbox.EndBill(label, "", finished)
	}()
	f()
	countedBefore, bytesBefore := zhbox.Meters()
	zhbox.BeginBill()
	isOpen = true
	for range runs {
		f()
	}
	finished = max(runs, 0)
	counted, bytes = zhbox.Meters()
	return counted - countedBefore, bytes - bytesBefore
}

// dictation is the value of -test.answers, a list of "NAME NUMBER" with spaces between. The numbers of one test
// are for its AllocsPerRun calls in turn. The name * gives the answer to every other call.
type dictation map[string][]float64

func (d *dictation) String() string { return "" }

func (d *dictation) Set(text string) error {
	if *d == nil {
		*d = dictation{}
	}
	for words := strings.Split(text, " "); len(words) >= 2; words = words[2:] {
		number, err := strconv.ParseFloat(words[1], 64)
		if err != nil {
			return err
		}
		(*d)[words[0]] = append((*d)[words[0]], number)
	}
	return nil
}

func (d dictation) next(test string) (number float64, ok bool) {
	if numbers := d[test]; len(numbers) > 0 {
		d[test] = numbers[1:]
		return numbers[0], true
	}
	return d.first("*")
}

func (d dictation) first(name string) (number float64, ok bool) {
	if numbers := d[name]; len(numbers) > 0 {
		return numbers[0], true
	}
	return 0, false
}
