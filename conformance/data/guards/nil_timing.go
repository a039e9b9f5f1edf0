// When a nil pointer panics, in both its spellings: the null reference and the NilBox.
package main

type entry struct{ x int }

func use(p *int) {
	println("the callee starts")
	*p = 1
}

func tolerate(p *int) bool { return p == nil }

func try(name string, f func()) {
	defer func() { println(name, "panics:", recover() != nil) }()
	f()
}

// The address of a field fails before the callee starts.
func field(e *entry) { use(&e.x) }

func fieldOfNull() {
	var e *entry
	field(e)
}

func fieldOfNilBox() { field((*entry)(nil)) }

// A plain pointer fails only when the callee uses it.
func null() {
	var p *int
	println(tolerate(p))
	use(p)
}

func nilBox() {
	p := (*int)(nil)
	println(tolerate(p), tolerate(nil))
	use(p)
}

func main() {
	try("a field of null", fieldOfNull)
	try("a field of the NilBox", fieldOfNilBox)
	try("null", null)
	try("the NilBox", nilBox)
}
