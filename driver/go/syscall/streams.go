//go:build linux

package syscall

// The standard streams, which the guest takes for pipes.

import (
	"internal/zhbox"
	"unsafe"
)

type standardStream struct {
	number int
	inode  uint64
	// What has been read of the input, in order to learn that it was ready.
	ahead readAhead
	// isSlow is set once the input has kept the whole program waiting in vain.
	isSlow bool
}

func standardFile(number, access int) descriptor {
	stream := &standardStream{number: number, inode: newInode()}
	return descriptor{file: &openFile{object: stream, beacon: &beacon{outside: true}, flags: access, references: 1}}
}

// The whole program waits this long for input, before its other goroutines may go on. On the virtual clock
// that keeps a run the same however fast its input comes.
const (
	inputPatience        = 2e6
	virtualInputPatience = 1e9
)

func (s *standardStream) fetch(buffer []byte) (int, Errno) {
	patience := int64(virtualInputPatience)
	if s.isSlow {
		patience = 0
	} else if inHostWorld() {
		patience = inputPatience
	}
	n, err := hostInput(buffer, patience)
	s.isSlow = err == EAGAIN
	return n, err
}

func (s *standardStream) read(buffer []byte) (int, Errno) { return s.ahead.read(buffer, s.fetch) }

func (s *standardStream) write(data []byte) (int, Errno) {
	zhbox.Write(s.number, unsafe.Pointer(unsafe.SliceData(data)), len(data))
	return len(data), 0
}

func (s *standardStream) events() int {
	if s.number != 0 {
		return pollOut
	}
	if s.ahead.probe(s.fetch) == EAGAIN {
		return 0
	}
	return pollIn
}

func (s *standardStream) room() int               { return unlimited }
func (s *standardStream) stat(stat *Stat_t) Errno { return describeOwn(stat, S_IFIFO|0o600, s.inode) }
func (s *standardStream) release()                {}

const unlimited = 1<<31 - pageSize

// A readAhead holds a byte that was read only to see whether reading would wait.
type readAhead struct{ held []byte }

func (r *readAhead) probe(fetch func([]byte) (int, Errno)) Errno {
	if len(r.held) > 0 {
		return 0
	}
	buffer := make([]byte, 1)
	n, err := fetch(buffer)
	r.held = buffer[:n]
	return err
}

func (r *readAhead) read(buffer []byte, fetch func([]byte) (int, Errno)) (int, Errno) {
	if len(r.held) == 0 || len(buffer) == 0 {
		return fetch(buffer)
	}
	buffer[0], r.held = r.held[0], nil
	n, _ := fetch(buffer[1:])
	return 1 + n, 0
}
