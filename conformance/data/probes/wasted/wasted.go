// Package wasted prices the backing that a struct's constructor makes for an array field which the literal supplies.
package wasted

type inline struct{ a [2]int }
type padded struct {
	n int
	a [2]int
}
type wide struct {
	a, b [2]int
	s    []int
	x, y int
}
type outer struct {
	n  int
	in inline
}

var (
	plain      = [2]int{1, 2}
	keep       inline
	keepPadded padded
	keepWide   wide
	keepOuter  outer
	keepBox    *inline
	keepList   []inline
	keepMore   []padded
	keepAny    any
)

func made() inline      { return inline{[2]int{1, 2}} }
func take(v inline) int { return v.a[0] }

func ProbeGlobal() int        { keep = inline{[2]int{1, 2}}; return 1 }
func ProbeGlobalCloned() int  { keep = inline{plain}; return 1 }
func ProbeGlobalPadded() int  { keepPadded = padded{1, [2]int{1, 2}}; return 1 }
func ProbeGlobalWide() int    { keepWide = wide{a: [2]int{1, 2}}; return 1 }
func ProbeLocal() int         { v := inline{[2]int{1, 2}}; return v.a[1] }
func ProbeLocalCloned() int   { v := inline{plain}; return v.a[1] }
func ProbeLocalSliced() int   { v := inline{[2]int{1, 2}}; return len(v.a[:]) }
func ProbeLocalPadded() int   { v := padded{1, [2]int{1, 2}}; return v.a[1] }
func ProbeBoxed() int         { keepBox = &inline{[2]int{1, 2}}; return 1 }
func ProbeElement() int       { keepList = []inline{{[2]int{1, 2}}}; return 1 }
func ProbeElements() int      { keepList = []inline{{[2]int{1, 2}}, {[2]int{3, 4}}}; return 1 }
func ProbeElementCloned() int { keepList = []inline{{plain}}; return 1 }
func ProbeElementPadded() int { keepMore = []padded{{1, [2]int{1, 2}}}; return 1 }
func ProbeNested() int        { keepOuter = outer{1, inline{[2]int{1, 2}}}; return 1 }
func ProbeReturned() int      { keep = made(); return 1 }
func ProbeArgument() int      { return take(inline{[2]int{1, 2}}) }
func ProbeToAny() int         { keepAny = inline{[2]int{1, 2}}; return 1 }
