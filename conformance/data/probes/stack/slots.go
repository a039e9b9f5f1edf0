// Package stack has what the stack-allocation rules change, and what they must refuse. It imports nothing, so that
// Go has only this to compile.
package stack

type counter struct {
	n    int
	self *counter
}

var (
	kept  *counter
	later func() int
	some  = 3
	many  = 40
)

// add keeps its receiver's box, as strings.Builder does, though nothing escapes.
//
//go:noinline
func (c *counter) add(n int) int {
	if c.self != c {
		c.n += n
	}
	return c.n
}

//go:noinline
func sum(b []byte) (n int) {
	for i := 0; i < len(b); i++ {
		n += int(b[i]) + 1
	}
	return n
}

func ProbeOwnSites() int {
	var c counter
	return c.add(1) + new(counter).add(2) + (&counter{n: 1}).add(3) + sum(make([]byte, 100)) + sum([]byte{1, 2})
}

func ProbeEscapes() int {
	kept = new(counter)
	return kept.add(1)
}

func ProbeSmallMake() int { return sum(make([]byte, some)) }
func ProbeLargeMake() int { return sum(make([]byte, many)) }

func ProbeMap() int {
	m := map[int]int{1: 2}
	for i := 0; i < 20; i++ {
		m[i]++
	}
	return len(m)
}

type digest struct {
	h [4]uint32
	x [8]byte
}

func ProbeNestedArrays() int {
	d := new(digest)
	d.x[0]++
	return sum(d.x[:])
}

func descend(depth int) int {
	c := new(counter)
	c.add(1)
	if depth > 0 {
		c.add(descend(depth - 1))
	}
	return c.n
}

func ProbeRecursion() int { return descend(3) }

func fail() {
	new(counter).add(1)
	panic(later)
}

func survive() (n int) {
	defer func() { recover() }()
	fail()
	return 1
}

func ProbeUnwound() int { return survive() + survive() }

func once(yield func() bool) { yield() }

// Go names x where it inlines the loop's body, and not where x is declared.
func ProbeMovedElsewhere() int {
	for range once {
		x := counter{}
		kept = &x
	}
	return kept.add(1)
}

func newCounter() *counter { return &counter{n: 1} }
func viaChain() *counter   { return newCounter() }

func ProbeInlined() int { return viaChain().add(1) }

func ProbeInlinedEscapes() int {
	kept = newCounter()
	return kept.add(1)
}

type marshaler interface{ marshal() []byte }

func (c *counter) marshal() []byte { return make([]byte, 64) }

var (
	someCounter           = &counter{}
	unknown     marshaler = someCounter
)

func ProbeDevirtualized() int {
	var m marshaler = someCounter
	return sum(m.marshal())
}

func ProbeDynamic() int { return sum(unknown.marshal()) }

// Go's closure has a copy of d, which therefore stays in the frame. go2cs's lambda shares its arrays.
//
//go:noinline
func remember() {
	var d digest
	later = func() int { return int(d.h[0]) }
}

func ProbeKeptByLambda() int {
	remember()
	return later()
}

// Go inlines the literal, so b lives in this function's frame and is not moved to the heap.
func ProbeOutlivesLiteral() int {
	var p *counter
	func(b counter) { p = &b }(counter{n: 1})
	return p.n
}

func ProbeDeferredArray() (n int) {
	for i := 0; i < 2; i++ {
		defer func(a [2]int) { n += 1 + a[0] }(*new([2]int))
	}
	return 0
}

func addressOf(c counter) *counter { return &c }

func ProbeTwinInLiteral() int {
	var p *counter
	func() { p = addressOf(counter{n: 1}) }()
	return p.n
}
