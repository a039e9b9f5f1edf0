package runtime

import (
	"internal/zhbox"
	"unsafe"
)

// A g is a goroutine.
type g struct {
	stack   int
	next    *g // in the run queue
	frames  *deferFrame
	panic   *panicking
	slots   *slotStore
	waiter  waiter   // its place in the one queue that it waits in
	choices []waiter // or its places in the queues of a select
	woken   *waiter
	state   string // as tracebacks show it

	id, parent int
	createdAt  uintptr
	body       func()
	owner      owner
	bubble     *bubble
	coro       *coro // set if it is the body of an iter.Pull
	system     bool  // started by the runtime, and hidden from the program

	labels        unsafe.Pointer
	fipsIndicator uint8
	fipsBypassed  bool

	older, younger *g
}

var (
	current        *g
	runHead        *g
	runTail        *g
	oldest, newest *g
	goroutines     int
	lastID         int

	// shuffled is whether the seed varies the order of goroutines. With seed 0, or none, they take strict turns.
	shuffled bool
	// pinned is positive while ordinary code that runs must not be preempted.
	pinned int
)

func startScheduler() {
	startWorld()
	shuffled = zhbox.Seed() != 0 && !hostWorld
	current = new(g)
	current.enrol()
}

func (gp *g) enrol() {
	lastID++
	gp.id = lastID
	gp.waiter.g = gp
	if gp.older = newest; newest != nil {
		newest.younger = gp
	} else {
		oldest = gp
	}
	newest = gp
	if !gp.system {
		goroutines++
	}
}

func (gp *g) retire() {
	if gp.older != nil {
		gp.older.younger = gp.younger
	} else {
		oldest = gp.younger
	}
	if gp.younger != nil {
		gp.younger.older = gp.older
	} else {
		newest = gp.older
	}
	goroutines--
}

// spawn makes a goroutine that does not yet run.
func spawn(body func(), system bool) *g {
	gp := &g{body: body, system: system, parent: current.id, state: "runnable"}
	gp.owner, gp.bubble, gp.labels = current.owner, current.bubble, current.labels
	gp.stack = zhbox.NewStack(goexit)
	gp.enrol()
	return gp
}

// newproc is the go statement.
//
//zhbox:part-of go
func newproc(call func()) {
	if call == nil {
		fatal("go of nil func value")
	}
	if zhbox.Rule("pooled-threads") {
		zhbox.ChargeOpaque("a goroutine on a pooled thread")
	} else {
		zhbox.ChargeClass("goroutine")
	}
	gp := spawn(call, false)
	gp.createdAt = callerPC(1)
	ready(gp)
}

// goexit is the bottom frame of a goroutine. It has the name that gc's has.
func goexit() {
	body := current.body
	current.body = nil
	body()
	finish()
}

// finish ends the running goroutine.
func finish() {
	gp := current
	if gp.slots != nil {
		releaseSlots(0, "when its goroutine ended")
	}
	gp.retire()
	if gp.coro != nil {
		current = gp.coro.end()
	} else {
		current = nextRunnable()
	}
	zhbox.ExitTo(current.stack)
}

// ready puts a goroutine in the run queue.
func ready(gp *g) {
	gp.state = "runnable"
	switch {
	case runHead == nil:
		gp.next = nil
		runHead, runTail = gp, gp
	case shuffled && gp != current && rand()&3 == 0:
		gp.next = runHead
		runHead = gp
	default:
		gp.next = nil
		runTail.next = gp
		runTail = gp
	}
}

// park stops the running goroutine until it is made ready.
func park(state string) {
	gp := current
	gp.state = state
	next := runHead
	if next != nil {
		runHead = next.next
	} else {
		next = nextRunnable()
	}
	if next != gp {
		current = next
		zhbox.Switch(next.stack)
	}
}

// nextRunnable takes a goroutine from the run queue, moving the clock on until there is one.
func nextRunnable() *g {
	for runHead == nil {
		if !wakeFinalizers() && !stepBubbles(false) && !world.skipToNextTimer() && !stepBubbles(true) {
			deadlock()
		}
	}
	gp := runHead
	runHead = gp.next
	return gp
}

// hangStatus is what timeout(1) exits with when it has to end a program.
const hangStatus = 124

// waitsOnNothing reports whether a goroutine is in the only kind of deadlock that go2cs reports.
func waitsOnNothing() bool {
	for gp := oldest; gp != nil; gp = gp.younger {
		switch gp.state {
		case "chan send (nil chan)", "chan receive (nil chan)", "select (no cases)":
			return true
		}
	}
	return false
}

// waitsOnIO reports whether a goroutine waits for a pipe or a socket, which to Go is no deadlock.
func waitsOnIO() bool {
	for gp := oldest; gp != nil; gp = gp.younger {
		if gp.state == "IO wait" {
			return true
		}
	}
	return false
}

// deadlock returns only if it has found a way on.
func deadlock() {
	if lacked != "" {
		if !abandonWaiter() {
			zhbox.Unsupported(lacked)
		}
		return
	}
	status := 2
	if waitsOnIO() {
		printstring("zhbox: all goroutines are asleep, and nothing outside the program can reach its sockets and pipes\n")
		status = hangStatus
	} else if !zhbox.Rule("fix-deadlock") && !waitsOnNothing() {
		printstring("zhbox: all goroutines are asleep, and the converted program would hang\n")
		status = hangStatus
	} else if oldest == nil || oldest.id != 1 {
		printstring("fatal error: no goroutines (main called runtime.Goexit) - deadlock!\n")
	} else {
		printstring("fatal error: all goroutines are asleep - deadlock!\n")
	}
	for gp := oldest; gp != nil; gp = gp.younger {
		if !gp.system {
			printstring("\n" + traceback(gp, gp.state))
		}
	}
	zhbox.Exit(status)
}

// preempt is called when a goroutine has had its share of ticks.
func preempt() {
	if pinned == 0 && current != nil {
		wakeFinalizers()
		yield()
	}
}

func yield() {
	if len(world.timers) > 0 {
		world.fireTimers()
	}
	if runHead != nil {
		ready(current)
		park("runnable")
	}
}

func Gosched() {
	skipped += yieldNanos
	yield()
}

// NumGoroutine is converted in go2cs, where it takes the addresses of two counters.
func NumGoroutine() int {
	zhbox.ChargeFieldBox[int32]()
	zhbox.ChargeFieldBox[int]()
	return goroutines
}

// A coro is a pair of goroutines of which one runs while the other waits here.
type coro struct {
	waiting *g
}

func newcoro(body func(*coro)) *coro {
	zhbox.ChargeOpaque("starting a thread")
	c := new(coro)
	c.waiting = spawn(func() { body(c) }, false)
	c.waiting.coro = c
	c.waiting.state = "coroutine"
	return c
}

func coroswitch(c *coro) {
	next := c.waiting
	if next == nil {
		fatal("coroswitch on exited coro")
	}
	current.state = "coroutine"
	c.waiting = current
	current = next
	zhbox.Switch(next.stack)
}

func (c *coro) end() *g {
	gp := c.waiting
	c.waiting = nil
	return gp
}
