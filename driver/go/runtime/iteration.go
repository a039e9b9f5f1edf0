package runtime

// An iteration is a range over a function as go2cs runs it: the iterator has a thread of its own, and the
// loop's body stays on the goroutine.
type iteration struct {
	thread *coro
	step   func() bool // the body, on the values that were yielded last
	goesOn bool
	done   bool
}

func newIteration() *iteration { return &iteration{goesOn: true} }

func runIteration(it *iteration, iterator func()) {
	it.thread = newcoro(func(*coro) {
		defer func() {
			recover() // Nobody looks at what the task throws.
			it.done = true
		}()
		iterator()
	})
	// However the loop ends, yield returns false from then on.
	defer func() {
		if it.goesOn = false; !it.done {
			coroswitch(it.thread)
		}
	}()
	for it.goesOn {
		if coroswitch(it.thread); it.done {
			return
		}
		it.goesOn = it.step()
	}
}

// handBack is the iterator's yield.
func handBack(it *iteration, step func() bool) bool {
	if it.goesOn {
		it.step = step
		coroswitch(it.thread)
	}
	return it.goesOn
}
