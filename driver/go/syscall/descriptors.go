//go:build linux

package syscall

import (
	"internal/zhbox"
	"unsafe"
)

// An openFile is what one or more descriptors refer to.
type openFile struct {
	handle      int
	pipe        *pipeBuffer
	path        string
	flags       int
	descriptors int
	listed      bool
	entries     string // those of a directory that have yet to be read
}

var descriptors = []*openFile{
	{handle: 0, flags: O_RDONLY, descriptors: 1},
	{handle: 1, flags: O_WRONLY, descriptors: 1},
	{handle: 2, flags: O_WRONLY, descriptors: 1},
}

func fileAt(fd uintptr) *openFile {
	if fd < uintptr(len(descriptors)) {
		return descriptors[fd]
	}
	return nil
}

// install gives the file the first free descriptor from this one up.
func (f *openFile) install(fd int) int {
	for fileAt(uintptr(fd)) != nil {
		fd++
	}
	for fd >= len(descriptors) {
		descriptors = append(descriptors, nil)
	}
	descriptors[fd] = f
	f.descriptors++
	return fd
}

func (f *openFile) isStream() bool { return f.handle <= 2 }

func closeDescriptor(fd uintptr) {
	f := descriptors[fd]
	descriptors[fd] = nil
	switch f.descriptors--; {
	case f.descriptors > 0:
	case f.pipe != nil:
		f.pipe.broken = true
		signalIO()
	case !f.isStream():
		hostClose(f.handle)
	}
}

// descriptorCall is any system call whose first argument is a descriptor.
func descriptorCall(trap, fd, a2, a3, a4 uintptr) (int, Errno) {
	f := fileAt(fd)
	if f == nil {
		return 0, EBADF
	}
	switch trap {
	case SYS_READ:
		return f.read(bytesAt(a2, a3))
	case SYS_WRITE:
		return f.write(bytesAt(a2, a3))
	case SYS_CLOSE:
		closeDescriptor(fd)
	case SYS_FSTAT:
		return 0, f.stat((*Stat_t)(unsafe.Pointer(a2)))
	case SYS_FCNTL:
		return f.control(int(a2), int(a3))
	case SYS_DUP:
		return f.install(0), 0
	case SYS_DUP2, sysDup3:
		if a2 >= 1<<20 {
			return 0, EBADF
		}
		if a2 == fd {
			return int(fd), 0
		}
		if fileAt(a2) != nil {
			closeDescriptor(a2)
		}
		return f.install(int(a2)), 0
	case SYS_IOCTL:
		return 0, ENOTTY
	case SYS_FSYNC, SYS_FDATASYNC, SYS_FLOCK:
	default:
		return f.fileCall(trap, a2, a3, a4)
	}
	return 0, 0
}

// fileCall is one that means nothing for a pipe.
func (f *openFile) fileCall(trap, a2, a3, a4 uintptr) (int, Errno) {
	if f.isStream() {
		return 0, ESPIPE
	}
	switch trap {
	case SYS_PREAD64, SYS_PWRITE64:
		if int(a4) < 0 {
			return 0, EINVAL
		}
		if trap == SYS_PREAD64 {
			return hostRead(f.handle, bytesAt(a2, a3), int(a4))
		}
		return hostWrite(f.handle, bytesAt(a2, a3), int(a4))
	case SYS_LSEEK:
		f.listed = false
		return hostSeek(f.handle, int(a2), int(a3))
	case SYS_GETDENTS64:
		return f.list(bytesAt(a2, a3))
	case SYS_FTRUNCATE:
		return 0, hostTruncate(f.handle, int(a2))
	case SYS_FCHDIR:
		return 0, changeDirectory(f.path)
	case SYS_FCHMOD:
		return 0, hostChmod(f.path, uint32(a2))
	}
	return 0, hostChown(f.path, int32(a2), int32(a3), true)
}

func (f *openFile) read(buffer []byte) (int, Errno) {
	switch {
	case f.flags&O_ACCMODE == O_WRONLY:
		return 0, EBADF
	case f.pipe != nil:
		return f.pipe.read(buffer, f.flags&O_NONBLOCK == 0)
	case f.path == "/dev/urandom" || f.path == "/dev/random":
		fillRandom(buffer)
		return len(buffer), 0
	}
	return hostRead(f.handle, buffer, -1)
}

func (f *openFile) write(data []byte) (int, Errno) {
	switch {
	case f.flags&O_ACCMODE == O_RDONLY:
		return 0, EBADF
	case f.pipe != nil:
		return f.pipe.write(data, f.flags&O_NONBLOCK == 0)
	case f.isStream():
		zhbox.Write(f.handle, unsafe.Pointer(unsafe.SliceData(data)), len(data))
		return len(data), 0
	}
	return hostWrite(f.handle, data, -1)
}

func (f *openFile) stat(stat *Stat_t) Errno {
	if !f.isStream() {
		return hostStat(f.handle, "", true, stat)
	}
	zhbox.Memclr(unsafe.Pointer(stat), unsafe.Offsetof(stat.X__unused))
	stat.Mode, stat.Nlink = S_IFIFO|0o600, 1
	return 0
}

func (f *openFile) control(command, argument int) (int, Errno) {
	switch command {
	case F_GETFL:
		return f.flags, 0
	case F_SETFL:
		f.flags = f.flags&^O_NONBLOCK | argument&O_NONBLOCK
	case F_DUPFD, F_DUPFD_CLOEXEC:
		return f.install(argument & (1<<20 - 1)), 0
	case F_GETFD, F_SETFD, F_SETLK, F_SETLKW:
		// There is no other process to inherit a descriptor, or to contest a lock.
	default:
		return 0, EINVAL
	}
	return 0, 0
}

// list fills the buffer with linux_dirent64 records.
func (f *openFile) list(buffer []byte) (n int, err Errno) {
	const nameOffset = 19
	if !f.listed {
		if f.entries, err = hostList(f.path); err != 0 {
			return 0, err
		}
		f.listed = true
	}
	for f.entries != "" {
		end := 1
		for f.entries[end] != 0 {
			end++
		}
		size := (nameOffset + end + 7) &^ 7
		if n+size > len(buffer) {
			break
		}
		record := buffer[n : n+size]
		clear(record)
		// Readers skip an entry whose inode is 0.
		record[0], record[16], record[17], record[18] = 1, byte(size), byte(size>>8), f.entries[0]
		copy(record[nameOffset:], f.entries[1:end])
		f.entries, n = f.entries[end+1:], n+size
	}
	return n, 0
}
