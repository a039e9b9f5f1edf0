//go:build linux

package poll

// The real poller is epoll, in gc's runtime. Only pipes can block here, and they are in the process.

import (
	"syscall"
	_ "unsafe"
)

//go:linkname awaitIO runtime.awaitIO
func awaitIO(deadline int64)

//go:linkname signalIO runtime.signalIO
func signalIO()

//go:linkname isPipe syscall.isPipe
func isPipe(fd uintptr) bool

// A watch is the state of a polled descriptor. A deadline is 0 if there is none.
type watch struct {
	readDeadline, writeDeadline int64
	closing                     bool
}

var (
	watches   = map[uintptr]*watch{}
	lastWatch uintptr
)

//go:linkname worldTime runtime.nanotime
func worldTime() int64

func (w *watch) deadline(mode int) int64 {
	if mode == 'r' {
		return w.readDeadline
	}
	return w.writeDeadline
}

func runtime_pollServerInit()                        {}
func runtime_isPollServerDescriptor(fd uintptr) bool { return false }
func runtime_pollClose(ctx uintptr)                  { delete(watches, ctx) }

func runtime_pollOpen(fd uintptr) (uintptr, int) {
	if !isPipe(fd) {
		return 0, int(syscall.EPERM)
	}
	lastWatch++
	watches[lastWatch] = new(watch)
	return lastWatch, 0
}

func runtime_pollReset(ctx uintptr, mode int) int {
	w := watches[ctx]
	if w.closing {
		return pollErrClosing
	}
	if deadline := w.deadline(mode); deadline != 0 && deadline <= worldTime() {
		return pollErrTimeout
	}
	return pollNoError
}

// runtime_pollWait may return before the descriptor is ready, as its callers try again.
func runtime_pollWait(ctx uintptr, mode int) int {
	if problem := runtime_pollReset(ctx, mode); problem != pollNoError {
		return problem
	}
	awaitIO(watches[ctx].deadline(mode))
	return runtime_pollReset(ctx, mode)
}

func runtime_pollSetDeadline(ctx uintptr, wait int64, mode int) {
	deadline := wait
	if wait > 0 {
		deadline = worldTime() + min(wait, 1<<62)
	}
	if mode != 'w' {
		watches[ctx].readDeadline = deadline
	}
	if mode != 'r' {
		watches[ctx].writeDeadline = deadline
	}
	signalIO()
}

func runtime_pollUnblock(ctx uintptr) {
	watches[ctx].closing = true
	signalIO()
}
