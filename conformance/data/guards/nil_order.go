// gc runs later arguments before the address of a nil pointer's field fails, and a lowered call does not.
// The specification allows both.
package main

type entry struct{ x int }

func store(p *int, v int) { *p = v }

func step(n int) int {
	println("step", n)
	return n
}

func ofNull() {
	defer func() { recover() }()
	var e *entry
	store(&e.x, step(1))
}

func ofNilBox() {
	defer func() { recover() }()
	e := (*entry)(nil)
	store(&e.x, step(2))
}

func main() {
	ofNull()
	ofNilBox()
}
