// Package iterators prices range over a function, whose body go2cs runs on another thread.
package iterators

import (
	"iter"
	"slices"
)

var (
	list = []int{1, 2, 3}
	keep *int

	numbers    iter.Seq[int]          = func(yield func(int) bool) { _ = yield(1) && yield(2) }
	pairs      iter.Seq2[int, string] = func(yield func(int, string) bool) { yield(4, "") }
	allocating iter.Seq[int]          = func(yield func(int) bool) { keep = new(int); yield(1) }
)

func ProbeOneValue() int {
	n := 0
	for v := range numbers {
		n += v
	}
	return n
}
func ProbeTwoValues() int {
	n := 0
	for k, v := range pairs {
		n += k + len(v)
	}
	return n
}
func ProbeIteratorIsUnmetered() int {
	n := 0
	for v := range allocating {
		n += v
	}
	return n
}
func ProbeBodyIsMetered() int {
	for v := range numbers {
		keep = new(int)
		*keep = v
	}
	return *keep
}
func ProbeSliceValues() int {
	n := 0
	for v := range slices.Values(list) {
		n += v
	}
	return n
}
