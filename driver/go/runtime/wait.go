package runtime

import (
	"internal/zhbox"
	"unsafe"
)

// A waiter is a goroutine's place in a queue.
type waiter struct {
	g          *g
	queue      *waitQueue
	next, prev *waiter
	value      unsafe.Pointer // what it sends, or where it receives
	number     int            // its case in a select, or its ticket in a sync.Cond
	ok         bool           // whether it got what it waited for
}

// A waitQueue holds waiters in the order of their arrival.
type waitQueue struct {
	first, last *waiter
}

func (q *waitQueue) push(w *waiter) {
	w.queue, w.next, w.prev = q, nil, q.last
	if q.last == nil {
		q.first = w
	} else {
		q.last.next = w
	}
	q.last = w
}

func (w *waiter) leave() {
	q := w.queue
	if w.prev == nil {
		q.first = w.next
	} else {
		w.prev.next = w.next
	}
	if w.next == nil {
		q.last = w.prev
	} else {
		w.next.prev = w.prev
	}
	w.queue, w.value = nil, nil
}

// wake takes the waiter's goroutine out of all its queues, and makes it ready.
func (w *waiter) wake(ok bool) {
	gp := w.g
	w.ok = ok
	if gp.choices == nil {
		w.leave()
	} else {
		for i := range gp.choices {
			if choice := &gp.choices[i]; choice.queue != nil {
				choice.leave()
			}
		}
		gp.choices, gp.woken = nil, w
	}
	ready(gp)
}

func (q *waitQueue) wakeAll(ok bool) {
	for q.first != nil {
		q.first.wake(ok)
	}
}

// wait parks the running goroutine in the queue.
func (q *waitQueue) wait(value unsafe.Pointer, state string) (ok bool) {
	w := &current.waiter
	w.value = value
	q.push(w)
	park(state)
	return w.ok
}

// sleepers holds the goroutines that wait on a semaphore or a condition, by its address.
var sleepers map[unsafe.Pointer]*waitQueue

func sleepOn(address unsafe.Pointer, state string) {
	q := sleepers[address]
	if q == nil {
		if sleepers == nil {
			sleepers = map[unsafe.Pointer]*waitQueue{}
		}
		q = new(waitQueue)
		sleepers[address] = q
	}
	q.wait(nil, state)
}

// wakeOne wakes the first goroutine that sleeps on the address, and reports whether there was one.
func wakeOne(address unsafe.Pointer) bool {
	q := sleepers[address]
	if q == nil {
		return false
	}
	q.first.wake(true)
	if q.first == nil {
		delete(sleepers, address)
	}
	return true
}

func semacquire(count *uint32, state string) {
	if *count > 0 {
		*count--
	} else {
		sleepOn(unsafe.Pointer(count), state)
	}
}

// semrelease hands its unit straight to a sleeper, so that none starves.
func semrelease(count *uint32) {
	if !wakeOne(unsafe.Pointer(count)) {
		*count++
	}
}

// tickets is the start of sync.notifyList.
type tickets struct {
	issued, called uint32
}

//go:linkname takeTicket sync.runtime_notifyListAdd
func takeTicket(l *tickets) uint32 {
	l.issued++
	return l.issued - 1
}

//go:linkname awaitTicket sync.runtime_notifyListWait
func awaitTicket(l *tickets, ticket uint32) {
	if int32(ticket-l.called) >= 0 {
		zhbox.ChargeClass("cond-waiter")
		current.waiter.number = int(ticket)
		sleepOn(unsafe.Pointer(l), "sync.Cond.Wait")
	}
}

//go:linkname callTicket sync.runtime_notifyListNotifyOne
func callTicket(l *tickets) {
	if l.called == l.issued {
		return
	}
	l.called++
	q := sleepers[unsafe.Pointer(l)]
	if q == nil {
		return
	}
	for w := q.first; w != nil; w = w.next {
		if uint32(w.number) == l.called-1 {
			w.wake(true)
			break
		}
	}
	if q.first == nil {
		delete(sleepers, unsafe.Pointer(l))
	}
}

//go:linkname callAllTickets sync.runtime_notifyListNotifyAll
func callAllTickets(l *tickets) {
	l.called = l.issued
	for wakeOne(unsafe.Pointer(l)) {
	}
}

// awaitIO returns after the next signalIO with this key, or at the deadline if that is positive.
func awaitIO(key unsafe.Pointer, deadline int64) {
	if deadline <= 0 {
		sleepOn(key, "IO wait")
		return
	}
	t := &timer{when: deadline, fire: func(any, uintptr, int64) { signalIO(key) }, clock: &world}
	t.schedule()
	sleepOn(key, "IO wait")
	t.unschedule()
}

func signalIO(key unsafe.Pointer) {
	for wakeOne(key) {
	}
}
