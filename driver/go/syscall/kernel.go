//go:build linux

package syscall

// This stands for Linux. It is written in Go because, unless arrays are inline, the structs that system
// calls fill do not have the kernel's layout.

import (
	"internal/zhbox"
	"unsafe"
)

//go:linkname unsupported runtime.unsupported
func unsupported(feature string)

//go:linkname random runtime.rand
func random() uint64

//go:linkname wallClock runtime.now
func wallClock() (sec int64, nsec int32, mono int64)

//go:linkname sleep runtime.sleep
func sleep(nanos int64)

//go:linkname raise runtime.raise
func raise(signal uint32)

// The calls that are younger than this package's table.
const (
	sysGetrandom     = 318
	sysCopyFileRange = 326
	sysPidfdOpen     = 434
	sysOpenat2       = 437
	sysFaccessat2    = 439
	sysFchmodat2     = 452
	sysDup3          = 292
	sysAccept4       = 288
	sysPrlimit       = 302
)

const (
	processID = 4242
	pageSize  = 4096
)

func RawSyscall6(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err Errno) {
	result, err := kernel(trap, a1, a2, a3, a4, a5, a6)
	if err != 0 {
		return ^uintptr(0), 0, err
	}
	return uintptr(result), 0, 0
}

func rawSyscallNoError(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) {
	r1, r2, _ = RawSyscall6(trap, a1, a2, a3, 0, 0, 0)
	return
}

func gettimeofday(tv *Timeval) Errno {
	sec, nsec, _ := wallClock()
	tv.Sec, tv.Usec = sec, int64(nsec/1000)
	return 0
}

func forkExec(argv0 string, argv []string, attr *ProcAttr) (pid int, err error) {
	unsupported("processes")
	return
}

func Exec(argv0 string, argv []string, envv []string) error {
	unsupported("processes")
	return nil
}

// go2cs writes these two by hand, and they do not pin their result.

func Fstat(fd int, stat *Stat_t) error {
	_, err := descriptorCall(SYS_FSTAT, uintptr(fd), uintptr(unsafe.Pointer(stat)), 0, 0)
	return errnoErr(err)
}

func fstatat(fd int, path string, stat *Stat_t, flags int) error {
	name, err := BytePtrFromString(path)
	if err != nil {
		return err
	}
	zhbox.ChargeClass("pin")
	_, errno := pathCall(SYS_NEWFSTATAT, uintptr(fd), uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(stat)), uintptr(flags))
	return errnoErr(errno)
}

func bytesAt(address, n uintptr) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(address)), n) }

func stringAt(address uintptr) string {
	n := uintptr(0)
	for *(*byte)(unsafe.Pointer(address + n)) != 0 {
		n++
	}
	return string(bytesAt(address, n))
}

var umask uintptr = 0o022

func kernel(trap, a1, a2, a3, a4, a5, a6 uintptr) (int, Errno) {
	switch trap {
	case SYS_READ, SYS_WRITE, SYS_PREAD64, SYS_PWRITE64, SYS_LSEEK, SYS_CLOSE, SYS_FSTAT, SYS_FCNTL, SYS_DUP,
		SYS_DUP2, sysDup3, SYS_GETDENTS64, SYS_FTRUNCATE, SYS_FCHDIR, SYS_FCHMOD, SYS_FCHOWN, SYS_FSYNC,
		SYS_FDATASYNC, SYS_FLOCK, SYS_IOCTL:
		return descriptorCall(trap, a1, a2, a3, a4)
	case SYS_OPENAT, SYS_NEWFSTATAT, SYS_MKDIRAT, SYS_UNLINKAT, SYS_READLINKAT, SYS_FCHMODAT,
		SYS_FACCESSAT, SYS_UTIMENSAT, SYS_RENAMEAT, SYS_LINKAT:
		return pathCall(trap, a1, a2, a3, a4)
	case SYS_MKNODAT:
		unsupported("special files")
	case SYS_FCHOWNAT:
		if a5&_AT_SYMLINK_NOFOLLOW != 0 {
			trap = SYS_LCHOWN
		}
		return pathCall(trap, a1, a2, a3, a4)
	case SYS_SYMLINKAT:
		return pathCall(trap, a2, a3, a1, 0)
	case SYS_CHDIR, SYS_TRUNCATE:
		here := _AT_FDCWD
		return pathCall(trap, uintptr(here), a1, a2, 0)
	case SYS_GETCWD:
		return getcwd(bytesAt(a1, a2))
	case SYS_PIPE2:
		return 0, openPipe(unsafe.Slice((*_C_int)(unsafe.Pointer(a1)), 2), int(a2))
	case SYS_MMAP:
		return mapMemory(int(a2), int(a3), int(a4), a5, int(a6))
	case SYS_MUNMAP:
		delete(mappings, a1)
		setNative(a1, 0)
	case SYS_MPROTECT, SYS_MADVISE, SYS_MLOCK, SYS_MUNLOCK, SYS_SYNC, SYS_SCHED_YIELD, SYS_GETGROUPS, SYS_GETRUSAGE:
		// There is nothing to do, or nothing to report.
	case SYS_GETPID, SYS_GETTID, SYS_GETPGID, SYS_GETPGRP:
		return processID, 0
	case SYS_GETPPID:
		return processID - 1, 0
	case SYS_GETUID, SYS_GETEUID:
		uid, _ := hostUser()
		return uid, 0
	case SYS_GETGID, SYS_GETEGID:
		_, gid := hostUser()
		return gid, 0
	case SYS_UMASK:
		umask, a1 = a1&0o777, umask
		return int(a1), 0
	case SYS_GETRLIMIT:
		*(*Rlimit)(unsafe.Pointer(a2)) = Rlimit{1 << 20, 1 << 20}
	case sysPrlimit:
		if a4 != 0 {
			return kernel(SYS_GETRLIMIT, a2, a4, 0, 0, 0, 0)
		}
		unsupported("resource limits")
	case SYS_UNAME:
		describeSystem((*Utsname)(unsafe.Pointer(a1)))
	case SYS_NANOSLEEP:
		sleep((*Timespec)(unsafe.Pointer(a1)).Nano())
	case sysGetrandom:
		fillRandom(bytesAt(a1, a2))
		return int(a2), 0
	case SYS_EXIT, SYS_EXIT_GROUP:
		zhbox.Exit(int(a1))
	case sysCopyFileRange, SYS_SENDFILE, SYS_SPLICE, sysPidfdOpen, sysOpenat2, sysFaccessat2, sysFchmodat2:
		// Go has a fallback for each.
		return 0, ENOSYS
	case SYS_GETSOCKNAME, SYS_GETPEERNAME, SYS_GETSOCKOPT:
		return 0, ENOTSOCK
	case SYS_SOCKET, SYS_SOCKETPAIR, SYS_CONNECT, SYS_BIND, SYS_LISTEN, SYS_ACCEPT, sysAccept4:
		unsupported("sockets")
	case SYS_FORK, SYS_VFORK, SYS_CLONE, SYS_EXECVE, SYS_WAIT4, SYS_WAITID:
		unsupported("processes")
	case SYS_KILL, SYS_TGKILL:
		if a1 != processID {
			unsupported("processes")
		}
		if trap == SYS_TGKILL {
			a2 = a3
		}
		raise(uint32(a2))
	default:
		unsupported("system call " + decimal(int(trap)))
	}
	return 0, 0
}

//go:linkname decimal runtime.itoa
func decimal(n int) string

func fillRandom(buffer []byte) {
	for i := range buffer {
		buffer[i] = byte(random())
	}
}

func describeSystem(u *Utsname) {
	put := func(field []int8, text string) {
		clear(field)
		for i := range len(text) {
			field[i] = int8(text[i])
		}
	}
	put(u.Sysname[:], "Linux")
	put(u.Nodename[:], "zhbox")
	put(u.Release[:], "5.0.0")
	put(u.Machine[:], "x86_64")
}

//go:linkname setNative runtime.setNative
func setNative(start, length uintptr)

// mappings keeps mapped memory from the collector.
var mappings = map[uintptr]unsafe.Pointer{}

// mapMemory gives a copy of a file, and protects nothing.
func mapMemory(length, protection, flags int, fd uintptr, offset int) (int, Errno) {
	if length <= 0 || offset%pageSize != 0 {
		return 0, EINVAL
	}
	block := zhbox.RawBytes(length + 2*pageSize)
	start := (uintptr(block) + pageSize - 1) &^ (pageSize - 1)
	if flags&MAP_ANON == 0 {
		if flags&MAP_SHARED != 0 && protection&PROT_WRITE != 0 {
			unsupported("writing to a file through memory")
		}
		if _, err := descriptorCall(SYS_PREAD64, fd, start, uintptr(length), uintptr(offset)); err != 0 {
			return 0, err
		}
	}
	mappings[start] = block
	setNative(start, uintptr(length))
	return int(start), 0
}
