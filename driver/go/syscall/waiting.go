//go:build linux

package syscall

// How a goroutine waits for an open file: in a call that blocks, in poll, or in the poller of internal/poll.

import "unsafe"

const (
	pollIn      = 0x1
	pollOut     = 0x4
	pollError   = 0x8
	pollHangUp  = 0x10
	pollInvalid = 0x20
)

// A beacon counts the times that an object may have become ready. Its waiters sleep on the counts' addresses.
type beacon struct {
	readable, writable int
	// feeder is the goroutine that last made it readable.
	feeder int
	// outside is set if only the host knows when the object is ready, and so has to be asked again and again.
	outside bool
	// How long a call that blocks may wait, if that is not 0.
	readTimeout, writeTimeout int64
}

//go:linkname goroutineID runtime.goroutineID
func goroutineID() int

// anyBeacon is the address on which poll sleeps.
var anyBeacon int

func (b *beacon) count(event int) *int {
	if event == pollIn {
		return &b.readable
	}
	return &b.writable
}

func (b *beacon) announce(events int) {
	if events&pollIn != 0 {
		b.readable++
		b.feeder = goroutineID()
		signalIO(unsafe.Pointer(&b.readable))
	}
	if events&pollOut != 0 {
		b.writable++
		signalIO(unsafe.Pointer(&b.writable))
	}
	signalIO(unsafe.Pointer(&anyBeacon))
}

func pauseOn(key *int, outside bool, deadline int64) {
	if outside {
		awaitHost(unsafe.Pointer(key), deadline)
	} else {
		awaitIO(unsafe.Pointer(key), deadline)
	}
}

// await reports whether a call that got EAGAIN should try again. It notes the time of the call's first wait.
func (f *openFile) await(event int, start *int64) bool {
	if !f.blocks() {
		return false
	}
	deadline := f.beacon.readTimeout
	if event == pollOut {
		deadline = f.beacon.writeTimeout
	}
	if deadline != 0 {
		now := monotonicClock()
		if *start == 0 {
			*start = now
		}
		if deadline += *start; deadline <= now {
			return false
		}
	}
	awaitEdge(f, event, deadline)
	return true
}

// These are epoll with edge triggers, for internal/poll.

// watchable gives nil for what is always ready, as epoll refuses that.
func watchable(fd uintptr) *openFile {
	if f := fileAt(fd); f != nil && f.beacon != nil {
		return f
	}
	return nil
}

// edges is a count that moves whenever the file becomes ready.
func edges(f *openFile, event int) int {
	count := f.beacon.count(event)
	if f.beacon.outside && isReady(f, event) {
		*count++
	}
	return *count
}

func isFedByAnother(f *openFile) bool {
	return f.beacon.feeder != 0 && f.beacon.feeder != goroutineID()
}

func isSocket(f *openFile) bool {
	_, is := f.object.(*endpoint)
	return is
}

func isReady(f *openFile, event int) bool { return f.object.events()&(event|pollError|pollHangUp) != 0 }

// awaitEdge may return before there is one.
func awaitEdge(f *openFile, event int, deadline int64) {
	pauseOn(f.beacon.count(event), f.beacon.outside, deadline)
}

func wakeWatchers(f *openFile) {
	signalIO(unsafe.Pointer(&f.beacon.readable))
	signalIO(unsafe.Pointer(&f.beacon.writable))
}

type pollRequest struct {
	fd              int32
	wanted, current int16
}

// pollFiles waits for ever if the timeout is negative.
func pollFiles(requests []pollRequest, timeout int64) (ready int, err Errno) {
	deadline := int64(0)
	if timeout >= 0 {
		deadline = monotonicClock() + timeout
	}
	for {
		outside := false
		for i := range requests {
			r := &requests[i]
			if f := fileAt(uintptr(r.fd)); f != nil {
				r.current = int16(f.object.events()) & (r.wanted | pollError | pollHangUp)
				outside = outside || f.beacon != nil && f.beacon.outside
			} else if r.current = 0; r.fd >= 0 {
				r.current = pollInvalid
			}
			if r.current != 0 {
				ready++
			}
		}
		if ready > 0 || deadline != 0 && deadline <= monotonicClock() {
			return ready, 0
		}
		pauseOn(&anyBeacon, outside, deadline)
	}
}

// timeoutAt reads seconds and a fraction in units of so many nanoseconds. It is negative if there is none.
func timeoutAt(address uintptr, unit int64) int64 {
	if address == 0 {
		return -1
	}
	return at[Timespec](address).Sec*1e9 + at[Timespec](address).Nsec*unit
}

// selectFiles has no urgent data to report.
func selectFiles(limit int, reading, writing, urgent *FdSet, timeout int64) (ready int, err Errno) {
	var requests []pollRequest
	sets := map[int16]*FdSet{pollIn: reading, pollOut: writing}
	for fd := range min(limit, FD_SETSIZE) {
		for _, event := range []int16{pollIn, pollOut} {
			if set := sets[event]; set != nil && set.Bits[fd/64]>>(fd%64)&1 != 0 {
				if fileAt(uintptr(fd)) == nil {
					return 0, EBADF
				}
				requests = append(requests, pollRequest{fd: int32(fd), wanted: event})
			}
		}
	}
	ready, err = pollFiles(requests, timeout)
	for _, r := range requests {
		if r.current == 0 {
			sets[r.wanted].Bits[r.fd/64] &^= 1 << (r.fd % 64)
		}
	}
	if urgent != nil {
		clear(urgent.Bits[:])
	}
	return ready, err
}
