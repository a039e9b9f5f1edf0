// gc runs later arguments before the address of a nil pointer's field fails, and a lowered call does not.
// The specification allows both.
package main

type entry struct{ x int }

func store(p *int, v int) { *p = v }

func step(n int) int {
	println("step", n)
	return n
}

func field(e *entry) { store(&e.x, step(1)) }

func ofNull() {
	defer func() { recover() }()
	var e *entry
	field(e)
}

func ofNilBox() {
	defer func() { recover() }()
	field((*entry)(nil))
}

func main() {
	ofNull()
	ofNilBox()
}
