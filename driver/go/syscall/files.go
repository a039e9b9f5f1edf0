//go:build linux

package syscall

// The host's open files.

import "unsafe"

type hostFile struct {
	handle handle
	kind   uint32 // the type's bits of its mode
	// isRandom is set for /dev/urandom and /dev/random, which follow the seed.
	isRandom   bool
	isWritable bool
	ahead      readAhead
	// A directory's records, once it has been listed, and how many bytes of them have been read.
	entries  string
	listed   bool
	consumed int
}

func (f *hostFile) fetch(buffer []byte) (int, Errno) { return hostRead(f.handle, buffer, ownPosition) }

func (f *hostFile) read(buffer []byte) (int, Errno) {
	if f.isRandom {
		fillRandom(buffer)
		return len(buffer), 0
	}
	n, err := f.ahead.read(buffer, f.fetch)
	if n > 0 {
		f.noteAccess(IN_ACCESS)
	}
	return n, err
}

func (f *hostFile) write(data []byte) (int, Errno) {
	n, err := hostWrite(f.handle, data, ownPosition)
	if n > 0 {
		f.noteAccess(IN_MODIFY)
	}
	return n, err
}

func (f *hostFile) stat(stat *Stat_t) Errno { return hostStat(f.handle, "", true, stat) }

func (f *hostFile) release() {
	if f.isWritable {
		f.noteAccess(IN_CLOSE_WRITE)
	} else {
		f.noteAccess(IN_CLOSE_NOWRITE)
	}
	hostClose(f.handle)
}

func (f *hostFile) room() int {
	if f.kind == S_IFREG {
		return unlimited
	}
	if f.events()&(pollOut|pollError) == 0 {
		return 0
	}
	return atomicWrite
}

func (f *hostFile) events() int {
	if len(f.ahead.held) > 0 {
		return pollIn
	}
	return hostPoll(f.handle, pollIn|pollOut)
}

// openHostFile waits for the other end of a named pipe, unless it is told not to.
func openHostFile(p place, flags int, mode uint32) (int, Errno) {
	stat := new(Stat_t)
	opened, err := p.open(flags, mode)
	for err == ENXIO && flags&O_NONBLOCK == 0 && p.stat(true, stat) == 0 && stat.Mode&S_IFMT == S_IFIFO {
		awaitHost(nil, 0)
		opened, err = p.open(flags, mode)
	}
	if err != 0 {
		return 0, err
	}
	file := &hostFile{handle: opened, isWritable: flags&O_ACCMODE != O_RDONLY}
	file.stat(stat)
	file.kind = stat.Mode & S_IFMT
	// The devices of major number 1 are in memory, and never wait.
	const memoryDevices, random, urandom = 1 << 8, 1<<8 | 8, 1<<8 | 9
	file.isRandom = file.kind == S_IFCHR && (stat.Rdev == random || stat.Rdev == urandom) || p.name == "/dev/urandom"
	if file.kind != S_IFIFO && (file.kind != S_IFCHR || stat.Rdev&^0xff == memoryDevices) {
		return newDescriptor(file, nil, flags)
	}
	if file.kind == S_IFIFO && flags&(O_ACCMODE|O_NONBLOCK) == O_RDONLY {
		// Until a writer has come, the pipe has no events and reads as if at its end.
		for file.events() == 0 && file.ahead.probe(file.fetch) == 0 && len(file.ahead.held) == 0 {
			awaitHost(nil, 0)
		}
	}
	return newDescriptor(file, &beacon{outside: true}, flags)
}

// fileCall is any system call that means something only for a file of the host's.
func fileCall(trap, fd, a2, a3, a4 uintptr) (int, Errno) {
	open := fileAt(fd)
	if open == nil {
		return 0, EBADF
	}
	f, ok := open.object.(*hostFile)
	if !ok {
		return 0, refusal(trap)
	}
	result, err := f.call(trap, a2, a3, a4)
	if event := eventOfFileCall(trap); event != 0 && err == 0 {
		f.noteAccess(event)
	}
	return result, err
}

func (f *hostFile) call(trap, a2, a3, a4 uintptr) (int, Errno) {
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
		if f.kind == S_IFDIR {
			return f.seekEntries(int(a2), int(a3))
		}
		return hostSeek(f.handle, int(a2), int(a3))
	case SYS_GETDENTS64:
		return f.list(bytesAt(a2, a3))
	case SYS_FTRUNCATE:
		return 0, hostTruncate(f.handle, int(a2))
	case SYS_FALLOCATE:
		return 0, f.allocate(int(a2), int(a3), int(a4))
	case SYS_FCHDIR:
		return 0, changeDirectory(place{f.handle, ""})
	case SYS_FCHMOD:
		return 0, hostChmod(f.handle, "", uint32(a2))
	case SYS_FCHOWN:
		return 0, hostChown(f.handle, "", uint32(a2), uint32(a3), true)
	case SYS_FSYNC, SYS_FDATASYNC:
		return 0, hostSync(f.handle)
	case SYS_FSTATFS:
		return 0, place{f.handle, ""}.describeVolume(at[Statfs_t](a2))
	case SYS_FLOCK:
		return 0, untilUnlocked(a2&LOCK_NB == 0, func() Errno { return hostLock(f.handle, int(a2&^LOCK_NB)) })
	}
	return 0, 0
}

// refusal is the answer of a pipe or a socket to a fileCall.
func refusal(trap uintptr) Errno {
	switch trap {
	case SYS_PREAD64, SYS_PWRITE64, SYS_LSEEK, SYS_FALLOCATE, SYS_FADVISE64:
		return ESPIPE
	case SYS_GETDENTS64, SYS_FCHDIR:
		return ENOTDIR
	case SYS_FCHMOD, SYS_FCHOWN, SYS_FLOCK:
		return 0
	}
	return EINVAL
}

// allocate only makes the file longer.
func (f *hostFile) allocate(mode, offset, length int) Errno {
	const keepSize = 1
	stat := new(Stat_t)
	switch err := f.stat(stat); {
	case err != 0:
		return err
	case offset < 0 || length <= 0:
		return EINVAL
	case mode&^keepSize != 0:
		return EOPNOTSUPP
	case mode == keepSize || int64(offset+length) <= stat.Size:
		return 0
	}
	return hostTruncate(f.handle, offset+length)
}

func untilUnlocked(wait bool, lock func() Errno) Errno {
	for {
		if err := lock(); err != EAGAIN || !wait {
			return err
		}
		awaitHost(nil, 0)
	}
}

func (f *hostFile) lockRange(command int, wanted *Flock_t) Errno {
	lock := rangeLock{int64(wanted.Type), int64(wanted.Whence), wanted.Start, wanted.Len, int64(wanted.Pid)}
	wait := command == F_SETLKW || command == fcntlWaitOpenLock
	if wait {
		command--
	}
	err := untilUnlocked(wait, func() Errno { return hostLockRange(f.handle, command, &lock) })
	wanted.Type, wanted.Whence, wanted.Pid = int16(lock.kind), int16(lock.whence), int32(lock.process)
	wanted.Start, wanted.Len = lock.start, lock.length
	return err
}

// entrySize is the length of the record that starts here.
func (f *hostFile) entrySize(start int) int {
	const offset = int(unsafe.Offsetof(Dirent{}.Reclen))
	return int(f.entries[start+offset]) | int(f.entries[start+offset+1])<<8
}

func (f *hostFile) fetchEntries() (err Errno) {
	if !f.listed {
		f.entries, err = hostList(f.handle)
		f.listed, f.consumed = err == 0, 0
	}
	return err
}

func (f *hostFile) list(buffer []byte) (int, Errno) {
	if err := f.fetchEntries(); err != 0 {
		return 0, err
	}
	end := f.consumed
	for end < len(f.entries) && end+f.entrySize(end)-f.consumed <= len(buffer) {
		end += f.entrySize(end)
	}
	if end == f.consumed && end < len(f.entries) {
		return 0, EINVAL
	}
	n := copy(buffer, f.entries[f.consumed:end])
	f.consumed = end
	return n, 0
}

// seekEntries counts a directory's position in entries. Going back to the start lists it afresh.
func (f *hostFile) seekEntries(offset, whence int) (position int, err Errno) {
	const fromStart, fromHere = 0, 1
	if whence == fromHere {
		for start := 0; start < f.consumed; start += f.entrySize(start) {
			offset++
		}
	} else if whence != fromStart || offset < 0 {
		return 0, EINVAL
	}
	if f.consumed = 0; offset == 0 {
		f.listed = false
		return 0, 0
	}
	err = f.fetchEntries()
	for ; position < offset && f.consumed < len(f.entries); position++ {
		f.consumed += f.entrySize(f.consumed)
	}
	return offset, err
}
