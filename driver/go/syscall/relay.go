//go:build linux

package syscall

// sendfile, splice and copy_file_range, which move bytes from one descriptor to another.

const (
	spliceNonblock = 2
	relayPiece     = 256 << 10
)

// A side is a descriptor of a relay, with any offset that stands for its position.
type side struct {
	*openFile
	offset *int
}

func (s side) isPipe() bool {
	_, isOwn := s.object.(*pipeEnd)
	return isOwn || s.is(S_IFIFO)
}

func (s side) is(kind uint32) bool {
	file, ok := s.object.(*hostFile)
	return ok && file.kind == kind
}

func (s side) move(data []byte, own func([]byte) (int, Errno), atOffset func(handle, []byte, int) (int, Errno)) (int, Errno) {
	if s.offset == nil {
		return own(data)
	}
	n, err := atOffset(s.object.(*hostFile).handle, data, *s.offset)
	*s.offset += n
	return n, err
}

func checkRelay(trap uintptr, from, to side) Errno {
	switch {
	case from.openFile == nil || to.openFile == nil || from.access() == O_WRONLY || to.access() == O_RDONLY:
		return EBADF
	case from.offset != nil && !from.is(S_IFREG) || to.offset != nil && !to.is(S_IFREG):
		return ESPIPE
	case trap == sysCopyFileRange && (from.is(S_IFDIR) || to.is(S_IFDIR)):
		return EISDIR
	case trap == sysCopyFileRange && to.flags&O_APPEND != 0:
		return EBADF
	case trap == sysCopyFileRange && (!from.is(S_IFREG) || !to.is(S_IFREG) || from.overlaps(to)),
		trap == SYS_SENDFILE && !from.is(S_IFREG),
		trap == SYS_SPLICE && !from.isPipe() && !to.isPipe(),
		to.flags&O_APPEND != 0:
		return EINVAL
	}
	return 0
}

// overlaps takes any two ranges of one file to do so.
func (s side) overlaps(other side) bool {
	a, b := new(Stat_t), new(Stat_t)
	return s.object.stat(a) == 0 && other.object.stat(b) == 0 && a.Dev == b.Dev && a.Ino == b.Ino
}

// relay reads no more than it can write at once.
func relay(trap, source uintptr, sourceOffset *int, target uintptr, targetOffset *int, limit int, nonblock bool) (moved int, err Errno) {
	from, to := side{fileAt(source), sourceOffset}, side{fileAt(target), targetOffset}
	if err := checkRelay(trap, from, to); err != 0 {
		return 0, err
	}
	for start := int64(0); to.object.room() == 0; {
		if nonblock || !to.await(pollOut, &start) {
			return 0, EAGAIN
		}
	}
	read := from.read
	if nonblock {
		read = from.object.read
	}
	buffer := make([]byte, min(limit, relayPiece, to.object.room()))
	for n := len(buffer); n == len(buffer) && n > 0 && err == 0; read = from.object.read {
		if n, err = from.move(buffer, read, hostRead); n > 0 {
			if n, err = to.move(buffer[:n], to.write, hostWrite); to.offset != nil && n > 0 {
				to.object.(*hostFile).noteAccess(IN_MODIFY)
			}
		}
		if moved += n; n == len(buffer) {
			n = min(n, limit-moved, to.object.room())
			buffer = buffer[:n]
		}
	}
	if moved > 0 {
		err = 0
	}
	return moved, err
}
