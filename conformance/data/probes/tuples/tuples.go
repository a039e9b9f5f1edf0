// Package tuples assigns several values at once, to targets that depend on each other.
package tuples

type table map[int]int
type node struct {
	next *node
	m    map[int]int
	s    []int
	n    int
}

var global map[int]int

func two(m map[int]int) (map[int]int, int) { return m, 7 }

func ProbeLocal() int {
	a, b := map[int]int{}, map[int]int{}
	m := a
	m, m[1] = b, 7
	return len(a)*10 + len(b)
}
func ProbeNamed() int { a, b := table{}, table{}; m := a; m, m[1] = b, 7; return len(a)*10 + len(b) }
func ProbeCall() int {
	a, b := map[int]int{}, map[int]int{}
	m := a
	m, m[1] = two(b)
	return len(a)*10 + len(b)
}

func ProbeGlobal() int {
	a, b := map[int]int{}, map[int]int{}
	global = a
	global, global[1] = b, 7
	return len(a)*10 + len(b)
}

func ProbeThroughPointer() int {
	a, b := map[int]int{}, map[int]int{}
	p := &node{m: a}
	p.m, p.m[1] = b, 7
	return len(a)*10 + len(b)
}

func ProbePointerMoves() int {
	a, b := map[int]int{}, map[int]int{}
	p, q := &node{m: a}, &node{m: b}
	p, p.m[1] = q, 7
	return len(a)*10 + len(b)
}

func ProbeElement() int {
	a, b := map[int]int{}, map[int]int{}
	s := []map[int]int{a}
	s[0], s[0][1] = b, 7
	return len(a)*10 + len(b)
}

func ProbeSlice() int { a, b := []int{0}, []int{0}; s := a; s, s[0] = b, 7; return a[0]*10 + b[0] }
func ProbeField() int { a, b := &node{}, &node{}; p := a; p, p.n = b, 7; return a.n*10 + b.n }

func advance(p, q *node) { p, p.n = q, 7 }

func ProbeParameter() int { a, b := &node{}, &node{}; advance(a, b); return a.n*10 + b.n }

func reverse(list *node) (reversed *node) {
	for list != nil {
		list, list.next, reversed = list.next, reversed, list
	}
	return reversed
}

func ProbeReverse() int { return reverse(&node{n: 1, next: &node{n: 2}}).next.n }

func replace(m map[int]int) int { global = m; return 7 }

func ProbeCallReplaces() int {
	a, b := map[int]int{}, map[int]int{}
	global = a
	global[1] = replace(b)
	return len(a)*10 + len(b)
}

func ProbeOutOfRange() (n int) {
	defer func() { recover() }()
	s := []int{0}
	n, s[len(s)] = 1, 2
	return 3
}

func ProbeNilField() (n int) {
	defer func() { recover() }()
	var p *node
	n, p.n = 1, 2
	return 3
}

func ProbeRedeclared() int     { a := 1; a, b := 2, a; return a*10 + b }
func ProbeRedeclaredText() int { a := "x"; a, b := "yy", a; return len(a)*10 + len(b) }
func ProbeRedeclaredField() int {
	p := node{n: 1}
	read := func() int { return p.n }
	p, b := node{n: 2}, read()
	return p.n*10 + b
}
func ProbeBlank() int        { a, b := 1, 2; a, _, b = b, 0, a; return a*10 + b }
func ProbeSwapText() int     { a, b := "x", "yy"; a, b = b, a; return len(a)*10 + len(b) }
func ProbeStars() int        { a, b := 1, 2; p, q := &a, &b; *p, *q = *q, *p; return a*10 + b }
func ProbeStarAndLocal() int { a, b := 1, 2; p := &a; *p, b = b, *p; return a*10 + b }
func ProbeSameTwice() int    { var a int; a, a = 1, 2; return a }

func ProbeBlankLast() int       { a, b := 1, 2; a, b, _ = b, a, 0; return a*10 + b }
func ProbeRedeclaredAlias() int { a := 1; p := &a; a, b := 2, *p; return a*10 + b }
func ProbeRedeclaredFloat() int {
	a := 1.0
	read := func() float64 { return a }
	a, b := 2.0, read()
	return int(a*10 + b)
}
func ProbeRedeclaredEscaping() int { a := 1; a, b := 2, a; escaped = &b; return a*10 + b }
func ProbeShadow() int {
	a, b := 1, 2
	{
		a, b := b, a
		return a*10 + b
	}
}
func ProbeShadowText() int {
	a, b := "x", "yy"
	{
		a, b := b, a
		return len(a)*10 + len(b)
	}
}
func ProbeShadowVar() int {
	a, b := 1, 2
	{
		var a, b = b, a
		return a*10 + b
	}
}
func ProbeParenthesised() int { a, b := 1, 2; (a), (b) = b, a; return a*10 + b }
func ProbeInClause() int {
	a, b := 0, 1
	for i := 0; i < 5; i, a, b = i+1, b, a+b {
	}
	return a
}
func ProbeNilMap() (n int)          { defer func() { recover() }(); var m map[int]int; n, m[0] = 1, 2; return 3 }
func cut(s string) (string, string) { s, rest := s[:1], s[1:]; return s, rest }
func ProbeCut() int                 { a, b := cut("abc"); return len(a)*10 + len(b) }
func swapNamed() (a, b int)         { a, b = 1, 2; defer func() {}(); return b, a }
func ProbeReturnSwapped() int       { a, b := swapNamed(); return a*10 + b }
func ProbeGlobals() int {
	first, second = 1, 2
	first, second = second, first
	return first*10 + second
}

var first, second int
var escaped *int
