package time

// Timers belong to the runtime. What they do when they fire is replaced too, since it must not be
// charged to the goroutine that happens to be running.

import (
	"internal/zhbox"
	"unsafe"
)

//go:linkname startTimer runtime.newTimer
func startTimer(when, period int64, f func(any, uintptr, int64), arg any, c unsafe.Pointer) unsafe.Pointer

//go:linkname haltTimer runtime.stopTimer
func haltTimer(t unsafe.Pointer) bool

//go:linkname moveTimer runtime.resetTimer
func moveTimer(t unsafe.Pointer, when, period int64) bool

//go:linkname timerSend runtime.timerSend
func timerSend(c, v unsafe.Pointer)

//go:linkname timerGo runtime.timerGo
func timerGo(body func())

func newTimer(when, period int64, f func(any, uintptr, int64), arg any, c unsafe.Pointer) *Timer {
	zhbox.ChargeBox[Timer]()
	zhbox.ChargeOpaque("a timer")
	consultSetting(true)
	consultSetting(c != nil)
	return (*Timer)(startTimer(when, period, f, arg, c))
}

func stopTimer(t *Timer) bool {
	consultSetting(t.C != nil)
	return haltTimer(unsafe.Pointer(t))
}

func resetTimer(t *Timer, when, period int64) bool {
	consultSetting(t.C != nil)
	return moveTimer(unsafe.Pointer(t), when, period)
}

// consultSetting charges for go2cs's reading of GODEBUG, which it does afresh at each use of a timer.
func consultSetting(does bool) {
	if !zhbox.Rule("go") && does {
		asynctimerchan.Value()
	}
}

// syncTimer reads a channel as an unsafe.Pointer, which in go2cs boxes the one and makes the other.
func syncTimer(c chan Time) unsafe.Pointer {
	zhbox.ChargeBox[chan Time]()
	if asynctimerchan.Value() == "1" {
		return nil
	}
	zhbox.ChargeFieldBox[unsafe.Pointer]()
	zhbox.ChargeClass("unsafe-pointer")
	_, word := zhbox.Split(c)
	return word
}

func NewTicker(d Duration) *Ticker {
	if d <= 0 {
		panic("non-positive interval for NewTicker")
	}
	c := make(chan Time, 1)
	_, word := zhbox.Split(c)
	if zhbox.Rule("go") {
		word = syncTimer(c)
	}
	t := (*Ticker)(unsafe.Pointer(newTimer(when(d), int64(d), sendTime, c, word)))
	t.C = c
	return t
}

func sendTime(c any, _ uintptr, late int64) {
	_, channel := zhbox.Split(c)
	due := Now().Add(-Duration(late))
	timerSend(channel, unsafe.Pointer(&due))
}

func goFunc(f any, _ uintptr, _ int64) { timerGo(f.(func())) }
