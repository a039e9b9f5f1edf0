package runtime

import (
	"internal/zhbox"
	"unsafe"
)

// The virtual clock advances with the work done, and jumps when every goroutine sleeps.
const (
	tickNanos  = 10
	readNanos  = 50
	yieldNanos = 1000
	bootNanos  = 1e9        // the monotonic clock's first reading
	bootUnix   = 1787356800 // the wall clock's: 2026-08-22 00:00 UTC
	never      = 1<<63 - 1
)

// haveHighResSleep is read by the tests of package time.
var haveHighResSleep = true

// skipped is the time that has passed without ticks.
var skipped int64

func nanotime() int64 {
	if hostWorld {
		_, elapsed := hostClocks()
		return bootNanos + elapsed
	}
	skipped += readNanos
	return bootNanos + skipped + zhbox.Ticks()*tickNanos
}

//go:linkname now time.now
func now() (sec int64, nsec int32, mono int64) {
	if hostWorld {
		wall, elapsed := hostClocks()
		return wall / 1e9, int32(wall % 1e9), bootNanos + elapsed
	}
	mono = nanotime()
	return bootUnix + (mono-bootNanos)/1e9, int32(mono % 1e9), mono
}

// A timer is also a time.Timer and a time.Ticker, whose fields come first.
type timer struct {
	c           unsafe.Pointer
	initialised bool

	when, period int64 // when is 0 once it has fired or been stopped
	fire         func(arg any, seq uintptr, late int64)
	arg          any
	feeds        *channel
	clock        *clock
	// What the timer starts belongs where the goroutine that made it does.
	owner   owner
	account int
	bubble  *bubble

	place int // in timers, counting from 1
	order int // breaks ties between timers
}

// A clock is the world's, or a synctest bubble's.
type clock struct {
	// stopped is the time in a bubble, where work takes none.
	stopped int64
	// timers is a binary heap with the earliest first.
	timers    []*timer
	lastOrder int
}

var world clock

func (gp *g) clock() *clock {
	if gp.bubble != nil {
		return &gp.bubble.clock
	}
	return &world
}

func (c *clock) read() int64 {
	if c.stopped != 0 {
		return c.stopped
	}
	return nanotime()
}

func (t *timer) before(u *timer) bool {
	return t.when < u.when || t.when == u.when && t.order < u.order
}

// settle moves t from the place given to where it belongs in the heap.
func (t *timer) settle(place int) {
	timers := t.clock.timers
	for place > 1 && t.before(timers[place/2-1]) {
		timers[place/2-1].moveTo(place)
		place /= 2
	}
	for child := 2 * place; child <= len(timers); child = 2 * place {
		if child < len(timers) && timers[child].before(timers[child-1]) {
			child++
		}
		if !timers[child-1].before(t) {
			break
		}
		timers[child-1].moveTo(place)
		place = child
	}
	t.moveTo(place)
}

func (t *timer) moveTo(place int) {
	t.clock.timers[place-1], t.place = t, place
}

func (t *timer) schedule() {
	c := t.clock
	c.lastOrder++
	t.order = c.lastOrder
	c.timers = append(c.timers, t)
	t.settle(len(c.timers))
}

func (t *timer) unschedule() {
	if t.place == 0 {
		return
	}
	c := t.clock
	end := len(c.timers) - 1
	last := c.timers[end]
	c.timers[end] = nil
	c.timers = c.timers[:end]
	if last != t {
		last.settle(t.place)
	}
	t.place = 0
}

// matters reports whether anyone would notice the timer firing. One that feeds a channel on which
// nobody waits stays out of the heap, so it can be collected and hides no deadlock.
func (t *timer) matters() bool {
	return t.when > 0 && (t.feeds == nil || t.feeds.receivers.first != nil)
}

// watch brings a timer's channel up to date for a goroutine that may be about to wait on it.
func (t *timer) watch() {
	if now := t.clock.read(); t.when > 0 && t.when <= now {
		t.run(now)
	}
	if t.when > 0 && t.place == 0 {
		t.schedule()
	}
}

// A timer's work, and any goroutine that it starts, is billed to the test that set it. See package testing.
func account() int
func workFor(account int) (previous int)

func (t *timer) run(now int64) {
	t.unschedule()
	late := now - t.when
	if t.period <= 0 {
		t.when = 0
	} else if t.when += t.period * (1 + late/t.period); t.when < 0 {
		t.when = never
	}
	gp := current
	owner, bubble := gp.owner, gp.bubble
	gp.owner, gp.bubble = t.owner, t.bubble
	previous := workFor(t.account)
	pinned++
	t.fire(t.arg, 0, late)
	workFor(previous)
	gp.owner, gp.bubble = owner, bubble
	pinned--
	if t.matters() {
		t.schedule()
	}
}

func (c *clock) fireTimers() {
	for now := c.read(); len(c.timers) > 0 && c.timers[0].when <= now; {
		c.timers[0].run(now)
	}
}

// skipToNextTimer reports whether there is one.
func (c *clock) skipToNextTimer() bool {
	for len(c.timers) > 0 && !c.timers[0].matters() {
		c.timers[0].unschedule()
	}
	if len(c.timers) == 0 || c.timers[0].when == never {
		return false
	}
	if wait := max(0, c.timers[0].when-c.read()); c.stopped != 0 {
		c.stopped += wait
	} else {
		idle(wait)
	}
	c.fireTimers()
	return true
}

//go:linkname sleep time.Sleep
func sleep(nanos int64) {
	if nanos <= 0 {
		return
	}
	c := current.clock()
	t := &timer{when: c.read() + nanos, fire: wakeSleeper, arg: current, clock: c}
	if t.when < 0 {
		t.when = never
	}
	t.schedule()
	park("sleep")
}

func wakeSleeper(gp any, _ uintptr, _ int64) { ready(gp.(*g)) }

func newTimer(when, period int64, fire func(any, uintptr, int64), arg any, c unsafe.Pointer) unsafe.Pointer {
	if debugSetting("asynctimerchan") == "2" {
		c = nil
	}
	t := &timer{initialised: true, fire: fire, arg: arg, feeds: (*channel)(c), clock: current.clock(), owner: current.owner, account: account(), bubble: current.bubble}
	if c != nil {
		t.feeds.timer = t
	}
	resetTimer(t, when, period)
	return unsafe.Pointer(t)
}

// stopTimer reports whether the timer had yet to deliver. A value that nobody has received is withdrawn.
func stopTimer(t *timer) bool {
	pending := t.when > 0
	t.unschedule()
	t.when = 0
	if c := t.feeds; c != nil && c.count > 0 {
		c.count, pending = 0, true
	}
	return pending
}

func resetTimer(t *timer, when, period int64) bool {
	pending := stopTimer(t)
	t.when, t.period = when, period
	if t.matters() {
		t.schedule()
	}
	return pending
}

// What timers do is charged to nobody: go2cs does it on a thread of its own.

func timerSend(c, v unsafe.Pointer) { (*channel)(c).offer(v) }
func timerGo(body func())           { ready(spawn(body, false)) }
