package runtime

import (
	"internal/zhbox"
	"unsafe"
)

type channel struct {
	count, capacity    int
	oldest             int // the index of the next value to leave the buffer
	buffer             unsafe.Pointer
	elem               zhbox.Type
	elemSize           uintptr
	closed             bool
	receivers, senders waitQueue
	timer              *timer // feeds the channel, but only when someone looks
}

//zhbox:operation make-channel
func makechan(elem zhbox.Type, n int) unsafe.Pointer {
	size := zhbox.SizeOf(elem)
	if n < 0 && !zhbox.Rule("fix-runtime-errors") {
		crash("ArgumentOutOfRangeException", "a channel's size is negative")
	}
	if !fits(n, size) {
		gopanic(asPanic(plainError("makechan: size out of range")))
	}
	c := &channel{capacity: n, elem: elem, elemSize: size}
	zhbox.ChargeClassFor("channel", elem)
	if n > 0 {
		c.buffer = zhbox.New(elem, n)
		if !zhbox.Rule("go") {
			zhbox.ChargeBacking[byte](n*zhbox.ElementBytes(elem), true)
		}
	}
	return unsafe.Pointer(c)
}

// slot is the address of the buffer's i-th value, counting from the oldest.
func (c *channel) slot(i int) unsafe.Pointer {
	if i += c.oldest; i >= c.capacity {
		i -= c.capacity
	}
	return unsafe.Add(c.buffer, uintptr(i)*c.elemSize)
}

// offer sends if it can do so at once. The channel is open.
func (c *channel) offer(v unsafe.Pointer) bool {
	if w := c.receivers.first; w != nil {
		zhbox.Memmove(w.value, v, c.elemSize)
		w.wake(true)
		return true
	}
	if c.count == c.capacity {
		return false
	}
	zhbox.Memmove(c.slot(c.count), v, c.elemSize)
	c.count++
	return true
}

// take receives if a value is there.
func (c *channel) take(v unsafe.Pointer) bool {
	w := c.senders.first
	if c.count == 0 {
		if w == nil {
			return false
		}
		zhbox.Memmove(v, w.value, c.elemSize)
		w.wake(true)
		return true
	}
	slot := c.slot(0)
	zhbox.Memmove(v, slot, c.elemSize)
	if c.oldest++; c.oldest == c.capacity {
		c.oldest = 0
	}
	if w == nil {
		zhbox.Memclr(slot, c.elemSize)
		c.count--
	} else {
		zhbox.Memmove(slot, w.value, c.elemSize)
		w.wake(true)
	}
	return true
}

// doubtTiming marks a wait that .NET may be spared, if another goroutine's thread gets there first.
func doubtTiming() {
	if !zhbox.Rule("go") && goroutines > 1 {
		zhbox.ChargeDoubt("which of two goroutines waits for the other depends on the timing of their threads")
	}
}

// doubtIfAwaited marks the other side of such a wait.
func (c *channel) doubtIfAwaited() {
	if !zhbox.Rule("go") && (c.senders.first != nil || c.receivers.first != nil) {
		doubtTiming()
	}
}

//zhbox:operation communicate
func chansend(p, v unsafe.Pointer) {
	c := (*channel)(p)
	if c == nil {
		park("chan send (nil chan)")
	}
	c.doubtIfAwaited()
	if !c.closed {
		if !zhbox.Rule("go") && (c.receivers.first != nil || c.count == c.capacity) {
			zhbox.ChargeBoxed(c.elem)
		}
		if c.offer(v) {
			return
		}
		doubtTiming()
		zhbox.ChargeClass("waiter")
		if c.senders.wait(v, "chan send") {
			return
		}
	}
	gopanic(asPanic(plainError("send on closed channel")))
}

//zhbox:operation communicate
func chanrecv(p, v unsafe.Pointer) bool {
	c := (*channel)(p)
	if c == nil {
		park("chan receive (nil chan)")
	}
	if c.timer != nil {
		c.timer.watch()
	}
	c.doubtIfAwaited()
	if c.take(v) {
		return true
	}
	if !c.closed {
		doubtTiming()
		zhbox.ChargeClass("waiter")
		if c.receivers.wait(v, "chan receive") {
			return true
		}
	}
	zhbox.Memclr(v, c.elemSize)
	return false
}

//zhbox:operation communicate
func closechan(p unsafe.Pointer) {
	c := (*channel)(p)
	if c == nil {
		gopanic(asPanic(plainError("close of nil channel")))
	}
	if c.closed {
		gopanic(asPanic(plainError("close of closed channel")))
	}
	c.closed = true
	// golib gathers the waiters in a list before it wakes them.
	woken := 0
	for ; c.receivers.first != nil; woken++ {
		c.receivers.first.wake(false)
	}
	for ; c.senders.first != nil; woken++ {
		c.senders.first.wake(false)
	}
	for i := 0; i < woken && !zhbox.Rule("go"); i++ {
		chargeListAdd(i)
	}
}

func chanlen(p unsafe.Pointer) int {
	if c := (*channel)(p); c != nil && c.timer == nil {
		return c.count
	}
	return 0
}

func chancap(p unsafe.Pointer) int {
	if c := (*channel)(p); c != nil && c.timer == nil {
		return c.capacity
	}
	return 0
}

// chargeListAdd charges a List of references for growing past the largest length that it has had.
//
//go:noinline
func chargeListAdd(length int) {
	switch {
	case length == 0:
		zhbox.ChargeClass("list")
		zhbox.ChargeBacking[*byte](4, false)
	case length >= 4 && length&(length-1) == 0:
		zhbox.ChargeBacking[*byte](2*length, false)
	}
}
