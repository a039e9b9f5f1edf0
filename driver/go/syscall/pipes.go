//go:build linux

package syscall

import _ "unsafe"

//go:linkname awaitIO runtime.awaitIO
func awaitIO(deadline int64)

//go:linkname signalIO runtime.signalIO
func signalIO()

const pipeCapacity = 64 << 10

// A pipeBuffer is a pipe. It lives in the guest, so that waiting on it is up to the scheduler.
type pipeBuffer struct {
	data   []byte
	broken bool // one end is closed
}

func openPipe(ends []_C_int, flags int) Errno {
	p := new(pipeBuffer)
	for i, access := range []int{O_RDONLY, O_WRONLY} {
		ends[i] = _C_int((&openFile{handle: noHandle, pipe: p, flags: access | flags&O_NONBLOCK}).install(0))
	}
	return 0
}

func isPipe(fd uintptr) bool {
	f := fileAt(fd)
	return f != nil && f.pipe != nil
}

func (p *pipeBuffer) read(buffer []byte, block bool) (int, Errno) {
	for len(p.data) == 0 && len(buffer) > 0 && !p.broken {
		if !block {
			return 0, EAGAIN
		}
		awaitIO(0)
	}
	n := copy(buffer, p.data)
	p.data = p.data[n:]
	signalIO()
	return n, 0
}

func (p *pipeBuffer) write(data []byte, block bool) (int, Errno) {
	for written := 0; !p.broken; awaitIO(0) {
		n := min(len(data)-written, pipeCapacity-len(p.data))
		if n > 0 {
			p.data = append(p.data, data[written:][:n]...)
			written += n
			signalIO()
		}
		if written == len(data) || written > 0 && !block {
			return written, 0
		}
		if !block {
			return 0, EAGAIN
		}
	}
	return 0, EPIPE
}
