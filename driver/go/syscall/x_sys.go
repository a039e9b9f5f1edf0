//go:build linux

package syscall

// The assembly of golang.org/x/sys/unix, which enters the kernel.

import (
	"internal/zhbox"
	_ "unsafe"
)

//go:linkname unixSyscall6 golang.org/x/sys/unix.Syscall6
func unixSyscall6(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err Errno) {
	if !zhbox.Rule("inline-arrays") && readsAddressAsBytes(trap, a2, a5) {
		unsupported("socket addresses from golang.org/x/sys/unix, whose structs go2cs lays out unlike Linux")
	}
	return RawSyscall6(trap, a1, a2, a3, a4, a5, a6)
}

// readsAddressAsBytes reports whether the caller will take the struct that is filled for one of another type.
func readsAddressAsBytes(trap, a2, a5 uintptr) bool {
	switch trap {
	case SYS_GETSOCKNAME, SYS_GETPEERNAME, SYS_ACCEPT, sysAccept4, SYS_SENDMSG, SYS_RECVMSG:
		return a2 != 0
	}
	return trap == SYS_RECVFROM && a5 != 0
}

//go:linkname unixRawSyscall6 golang.org/x/sys/unix.RawSyscall6
func unixRawSyscall6(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err Errno) {
	return unixSyscall6(trap, a1, a2, a3, a4, a5, a6)
}

//go:linkname unixSyscall golang.org/x/sys/unix.Syscall
func unixSyscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err Errno) {
	return unixSyscall6(trap, a1, a2, a3, 0, 0, 0)
}

//go:linkname unixRawSyscall golang.org/x/sys/unix.RawSyscall
func unixRawSyscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err Errno) {
	return unixSyscall(trap, a1, a2, a3)
}

//go:linkname unixSyscallNoError golang.org/x/sys/unix.SyscallNoError
func unixSyscallNoError(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) {
	return rawSyscallNoError(trap, a1, a2, a3)
}

//go:linkname unixRawSyscallNoError golang.org/x/sys/unix.RawSyscallNoError
func unixRawSyscallNoError(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) {
	return rawSyscallNoError(trap, a1, a2, a3)
}

//go:linkname unixGettimeofday golang.org/x/sys/unix.gettimeofday
func unixGettimeofday(tv *Timeval) Errno { return gettimeofday(tv) }
