package runtime

import (
	"internal/zhbox"
	"unsafe"
)

type selectCase struct {
	c, v unsafe.Pointer
	send bool
}

func (s *selectCase) isReady() bool {
	c := (*channel)(s.c)
	switch {
	case c == nil:
		return false
	case s.send:
		return c.closed || c.receivers.first != nil || c.count < c.capacity
	case c.timer != nil:
		c.timer.watch()
	}
	return c.closed || c.count > 0 || c.senders.first != nil
}

// selectgo is the select statement. It gives -1 for the default case.
//
//zhbox:operation select
func selectgo(first *selectCase, n int, block bool) (chosen int, ok bool) {
	cases := unsafe.Slice(first, n)
	if !zhbox.Rule("go") {
		chargeSelect(cases)
	}
	chosen = -1
	candidates := uint32(0)
	for i := range cases {
		if cases[i].isReady() {
			if candidates++; candidates == 1 || randn(candidates) == 0 {
				chosen = i
			}
		}
	}
	switch {
	case chosen >= 0:
		ok = cases[chosen].commit()
	case block:
		chosen, ok = awaitCase(cases)
	default:
		return -1, false
	}
	if s := &cases[chosen]; !ok {
		if s.send {
			gopanic(asPanic(plainError("send on closed channel")))
		}
		zhbox.Memclr(s.v, (*channel)(s.c).elemSize)
	}
	return chosen, ok
}

// commit carries out a case that is ready. It fails if the channel is closed.
//
//zhbox:part-of select
func (s *selectCase) commit() bool {
	c := (*channel)(s.c)
	c.doubtIfAwaited()
	if s.send {
		return !c.closed && c.offer(s.v)
	}
	if c.count > 0 {
		zhbox.ChargeBoxed(c.elem)
	}
	return c.take(s.v)
}

//zhbox:part-of select
func awaitCase(cases []selectCase) (chosen int, ok bool) {
	if len(cases) == 0 {
		park("select (no cases)")
	}
	doubtTiming()
	zhbox.ChargeClass("select-state")
	zhbox.ChargeBacking[*byte](len(cases), true)
	gp := current
	gp.choices = make([]waiter, len(cases))
	for i := range cases {
		c := (*channel)(cases[i].c)
		if c == nil {
			continue
		}
		zhbox.ChargeClass("waiter")
		w := &gp.choices[i]
		w.g, w.value, w.number = gp, cases[i].v, i
		if cases[i].send {
			c.senders.push(w)
		} else {
			c.receivers.push(w)
		}
	}
	park("select")
	w := gp.woken
	gp.woken = nil
	return w.number, w.ok
}

// chargeSelect charges what golib makes for every select: the cases, and the orders in which it locks
// and polls their channels.
//
//zhbox:part-of select
func chargeSelect(cases []selectCase) {
	live, distinct := 0, 0
	for i := range cases {
		zhbox.ChargeClass("select-op")
		c := (*channel)(cases[i].c)
		if c == nil {
			continue
		}
		live++
		earlier := 0
		for cases[earlier].c != cases[i].c {
			earlier++
		}
		if earlier == i {
			distinct++
		}
	}
	if len(cases) > 0 {
		zhbox.ChargeBacking[*byte](len(cases), false)
	}
	if live > 0 {
		zhbox.ChargeClass("list")
		zhbox.ChargeBacking[*byte](len(cases), false)
		zhbox.ChargeBacking[*byte](distinct, false)
		zhbox.ChargeBacking[int32](live, false)
	}
}
