//go:build linux

package poll

// The real poller is epoll, in gc's runtime. This one watches the files of the emulated kernel.

import (
	"internal/zhbox"
	"syscall"
	"unsafe"
)

// An openFile belongs to package syscall, which explains these.
type openFile = unsafe.Pointer

//go:linkname watchable syscall.watchable
func watchable(fd uintptr) openFile

//go:linkname edges syscall.edges
func edges(f openFile, event int) int

//go:linkname isSocket syscall.isSocket
func isSocket(f openFile) bool

//go:linkname isFedByAnother syscall.isFedByAnother
func isFedByAnother(f openFile) bool

//go:linkname isReady syscall.isReady
func isReady(f openFile, event int) bool

//go:linkname awaitEdge syscall.awaitEdge
func awaitEdge(f openFile, event int, deadline int64)

//go:linkname wakeWatchers syscall.wakeWatchers
func wakeWatchers(f openFile)

//go:linkname worldTime runtime.nanotime
func worldTime() int64

// A watch is the state of a polled descriptor.
type watch struct {
	registration
	reading, writing  direction
	closing, hasTimer bool
}

// A registration is what epoll accepts only once.
type registration struct {
	fd   uintptr
	file openFile
}

type direction struct {
	event    int
	seen     int   // the count of edges that has been acted on
	deadline int64 // or 0
}

var (
	watches    = map[uintptr]*watch{}
	registered = map[registration]bool{}
	lastWatch  uintptr
)

func (w *watch) direction(mode int) *direction {
	if mode == 'r' {
		return &w.reading
	}
	return &w.writing
}

func (w *watch) start(event int) direction {
	d := direction{event: event, seen: edges(w.file, event)}
	if isReady(w.file, event) {
		d.seen--
	}
	return d
}

func (w *watch) problem(d *direction) int {
	if w.closing {
		return pollErrClosing
	}
	if d.deadline != 0 && d.deadline <= worldTime() {
		return pollErrTimeout
	}
	return pollNoError
}

func runtime_pollServerInit()                        {}
func runtime_isPollServerDescriptor(fd uintptr) bool { return false }

func runtime_pollClose(ctx uintptr) {
	delete(registered, watches[ctx].registration)
	delete(watches, ctx)
}

func runtime_pollOpen(fd uintptr) (uintptr, int) {
	const pollIn, pollOut = 0x1, 0x4
	file := watchable(fd)
	if file == nil {
		return 0, int(syscall.EPERM)
	}
	w := &watch{registration: registration{fd, file}}
	if registered[w.registration] {
		return 0, int(syscall.EEXIST)
	}
	registered[w.registration] = true
	if isSocket(file) {
		// go2cs keeps a few objects for it, none of them counted, in a concurrent table.
		zhbox.ChargeOpaque("the poller's table")
	}
	w.reading, w.writing = w.start(pollIn), w.start(pollOut)
	lastWatch++
	watches[lastWatch] = w
	return lastWatch, 0
}

// doubtTiming marks a call that .NET may make once more, or once less: it is made again after each wait.
func doubtTiming() {
	zhbox.ChargeDoubt("whether a socket or a pipe is ready at the first try depends on the timing of threads")
}

func runtime_pollReset(ctx uintptr, mode int) int {
	w := watches[ctx]
	d := w.direction(mode)
	d.seen = edges(w.file, d.event)
	if mode == 'r' && isFedByAnother(w.file) {
		doubtTiming()
	}
	return w.problem(d)
}

func runtime_pollWait(ctx uintptr, mode int) int {
	w := watches[ctx]
	for d := w.direction(mode); ; awaitEdge(w.file, d.event, d.deadline) {
		if problem := w.problem(d); problem != pollNoError {
			return problem
		}
		if count := edges(w.file, d.event); count != d.seen {
			d.seen = count
			doubtTiming()
			return pollNoError
		}
	}
}

func runtime_pollSetDeadline(ctx uintptr, wait int64, mode int) {
	w, deadline := watches[ctx], wait
	if wait > 0 {
		if !w.hasTimer && isSocket(w.file) {
			zhbox.ChargeOpaque("a timer")
		}
		w.hasTimer = true
		deadline = worldTime() + min(wait, 1<<62)
	}
	if mode != 'w' {
		w.reading.deadline = deadline
	}
	if mode != 'r' {
		w.writing.deadline = deadline
	}
	wakeWatchers(w.file)
}

func runtime_pollUnblock(ctx uintptr) {
	w := watches[ctx]
	w.closing = true
	wakeWatchers(w.file)
}
