//go:build linux

package syscall

// Pipes live in the guest, so that waiting on one is up to the scheduler.

const (
	pipeCapacity    = 64 << 10
	maxPipeCapacity = 1 << 20
	// A write of at most atomicWrite bytes is never split.
	atomicWrite = 4096
)

type pipeBuffer struct {
	data           []byte
	capacity       int
	inode          uint64
	broken         bool // one end is closed
	reader, writer beacon
}

type pipeEnd struct {
	pipe     *pipeBuffer
	isWriter bool
}

func openPipe(fds []int32, flags int) Errno {
	p := &pipeBuffer{capacity: pipeCapacity, inode: newInode()}
	return installPair(fds, func(end int) (int, Errno) {
		if end == 0 {
			return newDescriptor(&pipeEnd{p, false}, &p.reader, flags|O_RDONLY)
		}
		return newDescriptor(&pipeEnd{p, true}, &p.writer, flags|O_WRONLY)
	})
}

func (p *pipeBuffer) resize(change bool, wanted int) (int, Errno) {
	switch {
	case !change:
	case wanted > maxPipeCapacity:
		return 0, EPERM
	case wanted < len(p.data):
		return 0, EBUSY
	default:
		for p.capacity = pageSize; p.capacity < wanted; {
			p.capacity *= 2
		}
	}
	return p.capacity, 0
}

func (e *pipeEnd) read(buffer []byte) (int, Errno) {
	p := e.pipe
	if len(p.data) == 0 && len(buffer) > 0 && !p.broken {
		return 0, EAGAIN
	}
	n := copy(buffer, p.data)
	p.data = p.data[n:]
	p.writer.announce(pollOut)
	return n, 0
}

func (e *pipeEnd) write(data []byte) (int, Errno) {
	p := e.pipe
	n := min(len(data), p.capacity-len(p.data))
	switch {
	case len(data) == 0:
		return 0, 0
	case p.broken:
		return 0, EPIPE
	case n == 0 || n < len(data) && len(data) <= atomicWrite:
		return 0, EAGAIN
	}
	p.data = append(p.data, data[:n]...)
	p.reader.announce(pollIn)
	return n, 0
}

func (e *pipeEnd) room() int {
	if e.pipe.broken {
		return unlimited
	}
	return e.pipe.capacity - len(e.pipe.data)
}

func (e *pipeEnd) events() (events int) {
	p := e.pipe
	switch {
	case e.isWriter && p.broken:
		return pollOut | pollError
	case e.isWriter && e.room() >= atomicWrite:
		return pollOut
	case e.isWriter:
		return 0
	case p.broken:
		events = pollHangUp
	}
	if len(p.data) > 0 {
		events |= pollIn
	}
	return events
}

func (e *pipeEnd) stat(stat *Stat_t) Errno { return describeOwn(stat, S_IFIFO|0o600, e.pipe.inode) }

func (e *pipeEnd) release() {
	e.pipe.broken = true
	e.pipe.reader.announce(pollIn)
	e.pipe.writer.announce(pollOut)
}
