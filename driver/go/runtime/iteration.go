package runtime

// An iteration is a range over a function as go2cs runs it: the iterator has a thread of its own, and the
// loop's body stays on the goroutine.
type iteration struct {
	thread *coro
	step   func() bool // the body, on the values that were yielded last
	goesOn bool
	done   bool
	// Whether the iterator's panic or Goexit goes on in the loop, and how to make it.
	rethrows bool
	failure  func()
}

// bodyReturnedFalse is the state of a loop whose iterator must not yield again.
const bodyReturnedFalse = 0

func newIteration(rethrows bool) *iteration { return &iteration{goesOn: true, rethrows: rethrows} }

func runIteration(it *iteration, iterator func()) {
	it.thread = newcoro(func(*coro) {
		defer func() {
			if thrown := recover(); thrown != nil {
				it.failure = func() { panic(thrown) }
			}
			it.done = true
		}()
		it.failure = Goexit
		iterator()
		it.failure = nil
	})
	// However the loop ends, yield returns false from then on.
	defer func() {
		if it.goesOn = false; !it.done {
			coroswitch(it.thread)
		}
		if it.rethrows && it.failure != nil {
			it.failure()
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
	} else if it.rethrows {
		panicRangeState(bodyReturnedFalse)
	}
	return it.goesOn
}
