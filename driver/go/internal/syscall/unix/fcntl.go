//go:build linux

package unix

import "syscall"

// fcntl is in gc's runtime, which makes system calls of its own.
func fcntl(fd int32, cmd int32, arg int32) (int32, int32) {
	result, _, errno := syscall.RawSyscall(syscall.SYS_FCNTL, uintptr(fd), uintptr(cmd), uintptr(arg))
	return int32(result), int32(errno)
}
