//go:build linux

package syscall

// Descriptors, and the calls that take one of any kind.

import (
	"internal/zhbox"
	"unsafe"
)

// An object is a file of the host's, a standard stream, the end of a pipe or a socket. It never waits: where it
// would have to, it gives EAGAIN.
type object interface {
	read(buffer []byte) (int, Errno)
	write(data []byte) (int, Errno)
	// room is the most that write would take whole.
	room() int
	// events are the POLL events that hold now.
	events() int
	stat(stat *Stat_t) Errno
	release()
}

// An openFile is what one or more descriptors refer to.
type openFile struct {
	object     object
	beacon     *beacon
	flags      int
	references int
}

type descriptor struct {
	file        *openFile
	closeOnExec bool
}

var (
	descriptors = []descriptor{standardFile(0, O_RDONLY), standardFile(1, O_WRONLY), standardFile(2, O_WRONLY)}
	// No descriptor below firstFree is free.
	firstFree int
)

func fileAt(fd uintptr) *openFile {
	if fd := int(uint32(fd)); fd < len(descriptors) {
		return descriptors[fd].file
	}
	return nil
}

func (f *openFile) access() int  { return f.flags & O_ACCMODE }
func (f *openFile) blocks() bool { return f.flags&O_NONBLOCK == 0 }

// newDescriptor opens an object, or else releases it.
func newDescriptor(o object, b *beacon, flags int) (int, Errno) {
	f := &openFile{object: o, beacon: b, flags: flags & (O_ACCMODE | O_APPEND | O_NONBLOCK | O_SYNC), references: 1}
	defer f.drop()
	return f.install(0, flags&O_CLOEXEC != 0)
}

// install gives the file the first free descriptor from this one up.
func (f *openFile) install(from int, closeOnExec bool) (int, Errno) {
	fd := max(from, firstFree)
	for fileAt(uintptr(fd)) != nil {
		fd++
	}
	if uint64(fd) >= descriptorLimit.Cur {
		return 0, EMFILE
	}
	for fd >= len(descriptors) {
		descriptors = append(descriptors, descriptor{})
	}
	if from <= firstFree {
		firstFree = fd + 1
	}
	descriptors[fd] = descriptor{f, closeOnExec}
	f.references++
	return fd, 0
}

func (f *openFile) drop() {
	if f.references--; f.references == 0 {
		f.object.release()
	}
}

func closeDescriptor(fd int) {
	f := descriptors[fd].file
	descriptors[fd], firstFree = descriptor{}, min(firstFree, fd)
	f.drop()
}

// installPair gives descriptors to both ends of a pipe or a connection, or to neither.
func installPair(fds []int32, open func(end int) (int, Errno)) Errno {
	first, err := open(0)
	if err != 0 {
		return err
	}
	second, err := open(1)
	if err != 0 {
		closeDescriptor(first)
		return err
	}
	fds[0], fds[1] = int32(first), int32(second)
	return 0
}

func descriptorCall(trap, number, a2, a3 uintptr) (int, Errno) {
	f, fd := fileAt(number), int(uint32(number))
	if f == nil {
		return 0, EBADF
	}
	switch trap {
	case SYS_READ:
		return f.read(bytesAt(a2, a3))
	case SYS_WRITE:
		return f.write(bytesAt(a2, a3))
	case SYS_READV:
		return scatter(itemsAt[Iovec](a2, a3), f.read)
	case SYS_WRITEV:
		return f.writeParts(itemsAt[Iovec](a2, a3))
	case SYS_CLOSE:
		closeDescriptor(fd)
		return 0, 0
	case SYS_FSTAT:
		return 0, f.object.stat(at[Stat_t](a2))
	case SYS_FCNTL:
		return f.control(fd, int(a2), a3)
	case SYS_DUP:
		return f.install(0, false)
	case SYS_IOCTL:
		return 0, f.request(uint32(a2), at[int32](a3))
	}
	switch target := int(uint32(a2)); {
	case uint64(target) >= descriptorLimit.Cur:
		return 0, EBADF
	case target == fd && trap == sysDup3:
		return 0, EINVAL
	case target == fd:
		return fd, 0
	case fileAt(a2) != nil:
		closeDescriptor(target)
	}
	return f.install(int(uint32(a2)), trap == sysDup3 && a3&O_CLOEXEC != 0)
}

func (f *openFile) read(buffer []byte) (int, Errno) {
	if f.access() == O_WRONLY {
		return 0, EBADF
	}
	for start := int64(0); ; {
		if n, err := f.object.read(buffer); err != EAGAIN || !f.await(pollIn, &start) {
			return n, err
		}
	}
}

func (f *openFile) write(data []byte) (int, Errno) {
	if f.access() == O_RDONLY {
		return 0, EBADF
	}
	return f.writeWith(data, true, f.object.write)
}

// writeWith goes on until all is written, if the file blocks.
func (f *openFile) writeWith(data []byte, mayWait bool, write func([]byte) (int, Errno)) (written int, err Errno) {
	for start := int64(0); ; {
		n, err := write(data[written:])
		written += n
		if err == EPIPE {
			raise(uint32(SIGPIPE))
		}
		isFull := err == EAGAIN || err == 0 && written < len(data) && f.object.events()&pollOut == 0
		if isFull && mayWait && f.await(pollOut, &start) {
			continue
		}
		if written > 0 {
			err = 0
		}
		return written, err
	}
}

// writeParts joins them only if they may have to stay together, as one message.
func (f *openFile) writeParts(parts []Iovec) (written int, err Errno) {
	total := 0
	for _, part := range parts {
		total += int(part.Len)
	}
	if s, ok := f.object.(*endpoint); total <= atomicWrite || ok && s.kind != SOCK_STREAM {
		return f.write(gather(parts))
	}
	for _, part := range parts {
		n, err := f.write(unsafe.Slice(part.Base, part.Len))
		if written += n; written == 0 && err != 0 {
			return 0, err
		} else if n < int(part.Len) {
			break
		}
	}
	return written, 0
}

func gather(parts []Iovec) (data []byte) {
	for _, part := range parts {
		data = append(data, unsafe.Slice(part.Base, part.Len)...)
	}
	return data
}

// scatter reads once, for all the parts. What read counts may be more than they hold.
func scatter(parts []Iovec, read func([]byte) (int, Errno)) (int, Errno) {
	if len(parts) == 1 {
		return read(unsafe.Slice(parts[0].Base, parts[0].Len))
	}
	buffer := gather(parts)
	n, err := read(buffer)
	for _, part := range parts {
		buffer = buffer[copy(unsafe.Slice(part.Base, part.Len), buffer):]
	}
	return n, err
}

const (
	fcntlGetOpenLock  = 36
	fcntlSetOpenLock  = 37
	fcntlWaitOpenLock = 38
	fcntlSetPipeSize  = 1031
	fcntlGetPipeSize  = 1032
)

func (f *openFile) control(fd, command int, argument uintptr) (int, Errno) {
	switch command {
	case F_GETFL:
		return f.flags, 0
	case F_SETFL:
		f.flags = f.flags&^O_NONBLOCK | int(argument)&O_NONBLOCK
		if file, ok := f.object.(*hostFile); ok && file.kind == S_IFREG && (f.flags^int(argument))&O_APPEND != 0 {
			unsupported("changing whether an open file appends")
		}
		return 0, 0
	case F_DUPFD, F_DUPFD_CLOEXEC:
		if uint64(argument) < descriptorLimit.Cur {
			return f.install(int(argument), command == F_DUPFD_CLOEXEC)
		}
	case F_GETFD:
		if descriptors[fd].closeOnExec {
			return FD_CLOEXEC, 0
		}
		return 0, 0
	case F_SETFD:
		descriptors[fd].closeOnExec = argument&FD_CLOEXEC != 0
		return 0, 0
	case F_GETLK, F_SETLK, F_SETLKW, fcntlGetOpenLock, fcntlSetOpenLock, fcntlWaitOpenLock:
		if file, ok := f.object.(*hostFile); ok {
			return 0, file.lockRange(command, at[Flock_t](argument))
		}
	case fcntlSetPipeSize, fcntlGetPipeSize:
		if end, ok := f.object.(*pipeEnd); ok {
			return end.pipe.resize(command == fcntlSetPipeSize, int(argument))
		}
		return 0, EBADF
	}
	return 0, EINVAL
}

// request is ioctl. Nothing is a terminal.
func (f *openFile) request(number uint32, argument *int32) Errno {
	const terminalRequests, setNonblocking = 'T', 0x5421
	file, isHosts := f.object.(*hostFile)
	s, isSocket := f.object.(*endpoint)
	end, isPipe := f.object.(*pipeEnd)
	switch {
	case number == setNonblocking:
		if f.flags &^= O_NONBLOCK; *argument != 0 {
			f.flags |= O_NONBLOCK
		}
	case number == TIOCINQ && isPipe:
		*argument = int32(len(end.pipe.data))
	case number == TIOCINQ && isSocket:
		if *argument = int32(s.inbox.bytes); !s.connects() && !s.inbox.isEmpty() {
			*argument = int32(len(s.inbox.first.data))
		}
	case number == TIOCINQ || number>>8 != terminalRequests && (isSocket || isHosts && file.kind != S_IFREG):
		unsupported("ioctl " + decimal(int(number)))
	default:
		return ENOTTY
	}
	return 0
}

var lastInode uint64

func newInode() uint64 {
	lastInode++
	return lastInode
}

// describeOwn fills in the status of what lives in the guest.
func describeOwn(stat *Stat_t, mode uint32, inode uint64) Errno {
	zhbox.Memclr(unsafe.Pointer(stat), unsafe.Offsetof(stat.X__unused))
	stat.Mode, stat.Ino, stat.Nlink, stat.Blksize = mode, inode, 1, pageSize
	stat.Uid, stat.Gid = hostUser()
	return 0
}
