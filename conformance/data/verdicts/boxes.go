// Package verdicts has, in the comment after each line, all that go2cs emits for that line.
package verdicts

import "strings"

type pair struct{ a, b int }

var (
	kept *int
	run  func()
)

func set(p *int)          { *p = 1 }
func same(p, q *int) bool { return p == q }
func relay(p *int) bool   { return same(p, nil) }
func even(p *int, n int)  { odd(p, n-1) }
func odd(p *int, n int)   { even(p, n-1) }
func sum(p *pair) int     { return p.a + p.b }

func addresses() {
	var reverted, cycled int
	var compared int // box compared (X1-identity)
	var stored int   // box stored (addr-escapes)
	var deferred int // box deferred (defer-go-arg)
	set(&reverted)
	even(&cycled, 2)
	relay(&compared)
	kept = &stored
	defer set(&deferred) // deferred
}

func acrossPackages() int {
	var text strings.Builder // box text (passed)
	text.WriteByte('x')
	return text.Len()
}

func onlyCopied() *pair {
	n := 1 // box n (literal-element)
	return &pair{n, 2}
}

func arguments(p *pair, again *pair, s []int) {
	set(&p.a) // nonnil
	set(&s[0])
	local := p
	set(&local.a) // fallback
	again = p
	set(&again.b)         // fallback
	switch sum(&pair{}) { // fallback
	}
	run = func() { set(&p.b) } // fallback
}

func captures(param pair, s []int) { // box param (field-address)
	read := pair{}    // box read (X2-capture)
	written := pair{} // box written (X2-capture)
	var late []int    // box late (shared-capture)
	count := 0
	run = func() { count += read.a + len(s) } // snapshot s, snapshot read
	run = func() { written.a = len(late) }
	late = s
	called := func() { count++ } // local function
	called()
	param.keep()
}

func (p *pair) keep() { kept = &p.a }

func declaredInDefer() {
	defer func() {
		var inside pair // box inside (in-defer-go)
		inside.a++
	}()
}

func fail() (int, error) { return 0, nil }

func plainResult() (err error) {
	defer func() { err = nil }()
	_, err = fail()
	return err
}

func redeclaredResult() (err error) { // box err (shared-capture)
	defer func() { err = nil }()
	n, err := fail()
	set(&n)
	return err
}

func generic[T any](value T) {
	local := value
	run = func() { _ = local } // snapshot local
}

func viewed(values ...int) int { return values[0] + len(values) }
func copied(values ...int) int { return viewed(values...) } // copy values (pack-escapes)

func views(b, changed []byte, other string) bool {
	held := string(b) // view
	copied := string(changed)
	changed[0] = 1
	if string(b) == strings.ToLower(other) {
		return len(held) == len(copied)
	}
	return string(b) == other // view
}

func show(any) {}

func literals(s string, all []string) (string, bool) {
	show("only as any") // pre-boxed
	show("both ways")
	s = "both ways"
	s = "ab" // paid
	s = s + "span"
	show(s + "C# string")         // paid
	return s, all[0] == "element" // paid
}
