//go:build linux

package syscall

// This stands for Linux. It is written in Go because, unless arrays are inline, the structs that system
// calls fill do not have the kernel's layout.

import (
	"internal/zhbox"
	"unsafe"
)

// The calls that are younger than this package's table.
const (
	sysAccept4       = 288
	sysDup3          = 292
	sysPrlimit       = 302
	sysRenameat2     = 316
	sysGetrandom     = 318
	sysCopyFileRange = 326
	sysStatx         = 332
	sysPidfdOpen     = 434
	sysOpenat2       = 437
	sysFaccessat2    = 439
	sysFchmodat2     = 452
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

func kernel(trap, a1, a2, a3, a4, a5, a6 uintptr) (int, Errno) {
	switch trap {
	case SYS_READ, SYS_WRITE, SYS_READV, SYS_WRITEV, SYS_CLOSE, SYS_FSTAT, SYS_FCNTL, SYS_DUP, SYS_DUP2, sysDup3,
		SYS_IOCTL:
		return descriptorCall(trap, a1, a2, a3)
	case SYS_PREAD64, SYS_PWRITE64, SYS_LSEEK, SYS_GETDENTS64, SYS_FTRUNCATE, SYS_FALLOCATE, SYS_FADVISE64,
		SYS_FCHDIR, SYS_FCHMOD, SYS_FCHOWN, SYS_FSYNC, SYS_FDATASYNC, SYS_FLOCK, SYS_FSTATFS:
		return fileCall(trap, a1, a2, a3, a4)
	case SYS_OPENAT, SYS_NEWFSTATAT, SYS_MKDIRAT, SYS_MKNODAT, SYS_UNLINKAT, SYS_READLINKAT, SYS_FCHMODAT,
		SYS_FCHOWNAT, SYS_FACCESSAT, SYS_UTIMENSAT, SYS_FUTIMESAT, SYS_RENAMEAT, SYS_LINKAT:
		return pathCall(trap, a1, a2, a3, a4, a5)
	case SYS_SYMLINKAT:
		return pathCall(trap, a2, a3, a1, 0, 0)
	case SYS_CHDIR, SYS_TRUNCATE, SYS_STATFS:
		return pathCall(trap, here, a1, a2, 0, 0)
	case SYS_UTIMES:
		return pathCall(SYS_FUTIMESAT, here, a1, a2, 0, 0)
	case SYS_STAT:
		return pathCall(SYS_NEWFSTATAT, here, a1, a2, 0, 0)
	case SYS_LSTAT:
		return pathCall(SYS_NEWFSTATAT, here, a1, a2, _AT_SYMLINK_NOFOLLOW, 0)
	case SYS_LCHOWN:
		return pathCall(SYS_FCHOWNAT, here, a1, a2, a3, _AT_SYMLINK_NOFOLLOW)
	case SYS_GETCWD:
		return getcwd(bytesAt(a1, a2))
	case SYS_UMASK:
		return setUmask(uint32(a1)), 0
	case SYS_PIPE, SYS_PIPE2:
		if trap == SYS_PIPE {
			a2 = 0
		}
		return 0, openPipe(itemsAt[int32](a1, 2), int(a2))
	case SYS_SENDFILE:
		return relay(trap, a2, at[int](a3), a1, nil, int(a4), false)
	case SYS_SPLICE, sysCopyFileRange:
		return relay(trap, a1, at[int](a2), a3, at[int](a4), int(a5), a6&spliceNonblock != 0)
	case SYS_POLL:
		return pollFiles(itemsAt[pollRequest](a1, a2), int64(int32(a3))*1e6)
	case SYS_PPOLL:
		return pollFiles(itemsAt[pollRequest](a1, a2), timeoutAt(a3, 1))
	case SYS_SELECT:
		return selectFiles(int(a1), at[FdSet](a2), at[FdSet](a3), at[FdSet](a4), timeoutAt(a5, 1e3))
	case SYS_PSELECT6:
		return selectFiles(int(a1), at[FdSet](a2), at[FdSet](a3), at[FdSet](a4), timeoutAt(a5, 1))
	case SYS_INOTIFY_INIT:
		return inotifyCall(SYS_INOTIFY_INIT1, 0, 0, 0)
	case SYS_INOTIFY_INIT1, SYS_INOTIFY_ADD_WATCH, SYS_INOTIFY_RM_WATCH:
		return inotifyCall(trap, a1, a2, a3)
	case SYS_SOCKET:
		return openSocket(int(a1), int(a2), int(a3))
	case SYS_SOCKETPAIR:
		return 0, openSocketPair(int(a1), int(a2), itemsAt[int32](a4, 2))
	case SYS_BIND, SYS_LISTEN, SYS_CONNECT, SYS_ACCEPT, sysAccept4, SYS_SHUTDOWN, SYS_GETSOCKNAME, SYS_GETPEERNAME,
		SYS_GETSOCKOPT, SYS_SETSOCKOPT, SYS_SENDTO, SYS_RECVFROM, SYS_SENDMSG, SYS_RECVMSG:
		return socketCall(trap, a1, a2, a3, a4, a5, a6)
	case SYS_MMAP:
		return mapMemory(int(a2), int(a3), int(a4), a5, int(a6))
	case SYS_MUNMAP:
		return 0, unmapMemory(a1, a2)
	case SYS_MSYNC:
		return 0, hostFlush(a1)
	case SYS_MPROTECT, SYS_MADVISE, SYS_MLOCK, SYS_MUNLOCK, SYS_SYNC, SYS_SCHED_YIELD:
		return 0, 0
	case sysRenameat2, sysStatx, sysPidfdOpen, sysOpenat2, sysFaccessat2, sysFchmodat2:
		// Their callers know kernels without them.
		return 0, ENOSYS
	}
	return processCall(trap, a1, a2, a3, a4)
}

// go2cs writes these two by hand, and they do not pin their result.

func Fstat(fd int, stat *Stat_t) error {
	_, err := descriptorCall(SYS_FSTAT, uintptr(fd), uintptr(unsafe.Pointer(stat)), 0)
	return errnoErr(err)
}

func fstatat(fd int, path string, stat *Stat_t, flags int) error {
	name, err := BytePtrFromString(path)
	if err != nil {
		return err
	}
	zhbox.ChargeClass("pin")
	_, errno := pathCall(SYS_NEWFSTATAT, uintptr(fd), uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(stat)), uintptr(flags), 0)
	return errnoErr(errno)
}

// These read the arguments that are addresses.

func at[T any](address uintptr) *T          { return (*T)(unsafe.Pointer(address)) }
func itemsAt[T any](address, n uintptr) []T { return unsafe.Slice(at[T](address), n) }
func bytesAt(address, n uintptr) []byte     { return itemsAt[byte](address, n) }

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

func stringAt(address uintptr) string {
	n := uintptr(0)
	for *at[byte](address + n) != 0 {
		n++
	}
	return string(bytesAt(address, n))
}

func startsWith(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}
