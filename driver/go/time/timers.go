package time

// Timers belong to the runtime. What they do when they fire is replaced too, since it must not be
// charged to the goroutine that happens to be running.

import (
	"internal/zhbox"
	"unsafe"
)

//go:linkname startTimer runtime.newTimer
func startTimer(when, period int64, f func(any, uintptr, int64), arg any, c unsafe.Pointer) unsafe.Pointer

//go:linkname timerSend runtime.timerSend
func timerSend(c, v unsafe.Pointer)

//go:linkname timerGo runtime.timerGo
func timerGo(body func())

func newTimer(when, period int64, f func(any, uintptr, int64), arg any, c unsafe.Pointer) *Timer {
	zhbox.ChargeBox[Timer]()
	zhbox.ChargeOpaque("a timer")
	return (*Timer)(startTimer(when, period, f, arg, c))
}

func sendTime(c any, _ uintptr, late int64) {
	_, channel := zhbox.Split(c)
	due := Now().Add(-Duration(late))
	timerSend(channel, unsafe.Pointer(&due))
}

func goFunc(f any, _ uintptr, _ int64) { timerGo(f.(func())) }
