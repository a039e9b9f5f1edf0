package rules

import (
	"syscall"
	"unsafe"
)

// getpid ignores its arguments, so it can stand for any system call.

var (
	buffer   = []byte("abc")
	keptByte *byte
)

func ProbePinElement() int {
	syscall.RawSyscall(syscall.SYS_GETPID, uintptr(unsafe.Pointer(&buffer[0])), 0, 0)
	return 1
}

func ProbePinKeptElement() int {
	p := &buffer[0]
	syscall.RawSyscall(syscall.SYS_GETPID, uintptr(unsafe.Pointer(p)), 0, 0)
	keptByte = p
	return 1
}

func fillNumber(out *uint32) {
	syscall.RawSyscall(syscall.SYS_GETPID, uintptr(unsafe.Pointer(out)), uintptr(unsafe.Pointer(out)), 0)
}

func fillPair(out *pair) { syscall.RawSyscall(syscall.SYS_GETPID, uintptr(unsafe.Pointer(out)), 0, 0) }

func ProbeOutNumber() int { var n uint32; fillNumber(&n); return int(n) }
func ProbeOutStruct() int { var p pair; fillPair(&p); return p.a }
