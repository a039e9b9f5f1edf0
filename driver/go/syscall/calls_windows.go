package syscall

// This stands for Windows, on any host. A procedure's address is its place in a table of names, and
// calling one that is not emulated is an unsupported feature.

import (
	"internal/zhbox"
	"unsafe"
)

//go:linkname unsupported runtime.unsupported
func unsupported(feature string)

//go:linkname fillRandom runtime.fillRandom
func fillRandom(buffer []byte)

//go:linkname processID runtime.processID
func processID() int

//go:linkname wallClock runtime.now
func wallClock() (sec int64, nsec int32, mono int64)

const anyModule = 1

// The errors that this package has no names for.
const (
	errInvalidHandle    Errno = 6
	errInvalidParameter Errno = 87
	errNegativeSeek     Errno = 131
	errNotDirectory     Errno = 267
)

var procedures []string

func loadlibrary(*uint16) (uintptr, Errno)       { return anyModule, 0 }
func loadsystemlibrary(*uint16) (uintptr, Errno) { return anyModule, 0 }

func getprocaddress(_ uintptr, name *uint8) (uintptr, Errno) {
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(name), n)) != 0 {
		n++
	}
	procedures = append(procedures, string(unsafe.Slice(name, n)))
	return uintptr(len(procedures)), 0
}

// compileCallback gives an address that nothing emulated ever calls.
func compileCallback(any, bool) uintptr { return anyModule }

func Syscall(trap, _, a1, a2, a3 uintptr) (r1, r2 uintptr, err Errno) {
	return SyscallN(trap, a1, a2, a3)
}

func Syscall6(trap, _, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err Errno) {
	return SyscallN(trap, a1, a2, a3, a4, a5, a6)
}

func Syscall9(trap, _, a1, a2, a3, a4, a5, a6, a7, a8, a9 uintptr) (r1, r2 uintptr, err Errno) {
	return SyscallN(trap, a1, a2, a3, a4, a5, a6, a7, a8, a9)
}

// No emulated procedure reads more than nine arguments.

func Syscall12(trap, _, a1, a2, a3, a4, a5, a6, a7, a8, a9, _, _, _ uintptr) (r1, r2 uintptr, err Errno) {
	return SyscallN(trap, a1, a2, a3, a4, a5, a6, a7, a8, a9)
}

func Syscall15(trap, _, a1, a2, a3, a4, a5, a6, a7, a8, a9, _, _, _, _, _, _ uintptr) (r1, r2 uintptr, err Errno) {
	return SyscallN(trap, a1, a2, a3, a4, a5, a6, a7, a8, a9)
}

func SyscallN(trap uintptr, args ...uintptr) (r1, r2 uintptr, err Errno) {
	a := make([]uintptr, 9)
	copy(a, args)
	r1, err = systemCall(procedures[trap-1], a)
	return r1, 0, err
}

func StartProcess(string, []string, *ProcAttr) (pid int, handle uintptr, err error) {
	unsupported("processes")
	return
}

// go2cs writes this by hand. The zone is UTC.
func GetTimeZoneInformation(zone *Timezoneinformation) (rc uint32, err error) {
	// Package time would look any other name up in the registry.
	copy(zone.StandardName[:], []uint16{'U', 'T', 'C'})
	return 0, nil
}

func systemCall(name string, a []uintptr) (uintptr, Errno) {
	switch name {
	case "GetCurrentProcessId":
		return uintptr(processID()), 0
	case "ExitProcess":
		zhbox.Exit(int(a[0]))
	case "GetCommandLineW":
		return keep(commandLine()), 0
	case "GetEnvironmentStringsW":
		return keep(environmentBlock()), 0
	case "FreeEnvironmentStringsW":
		delete(kept, a[0])
		return succeeded(0)
	case "GetEnvironmentVariableW":
		if i := findVariable(textAt(a[0])); i >= 0 {
			return putText(environment[i].value, a[1], a[2]), 0
		}
		return 0, ERROR_ENVVAR_NOT_FOUND
	case "SetEnvironmentVariableW":
		setVariable(textAt(a[0]), textAt(a[1]), a[1] != 0)
		return succeeded(0)
	case "GetTempPathW", "GetTempPath2W":
		return putText(temporaryDirectory+`\`, a[1], a[0]), 0
	case "GetCurrentDirectoryW":
		return putText(workingDirectory, a[1], a[0]), 0
	case "GetFullPathNameW":
		return putText(fullPath(textAt(a[0])), a[2], a[1]), 0
	case "ProcessPrng", "SystemFunction036":
		fillRandom(unsafe.Slice(at[byte](a[0]), a[1]))
		return succeeded(0)
	case "GetConsoleMode":
		return 0, errInvalidHandle
	case "FormatMessageW":
		// There are no messages, so Go prints an error's number.
		return 0, errInvalidParameter
	case "WSAStartup", "WSAEnumProtocolsW":
		// Package net calls these as it starts. It finds no protocols.
		return 0, 0
	case "WSASocketW", "socket":
		unsupported("sockets")
	}
	return fileCall(name, a)
}

// succeeded is the result of a procedure that returns a BOOL.
func succeeded(err Errno) (uintptr, Errno) {
	if err != 0 {
		return 0, err
	}
	return 1, 0
}

func at[T any](address uintptr) *T { return (*T)(unsafe.Pointer(address)) }

func textAt(address uintptr) string {
	n := uintptr(0)
	for address != 0 && *at[uint16](address + 2*n) != 0 {
		n++
	}
	return UTF16ToString(unsafe.Slice(at[uint16](address), n))
}

// putText fills a buffer and gives the text's length, or else gives the size that the buffer needs.
func putText(text string, address, size uintptr) uintptr {
	wide := encodeWTF16(text+"\x00", nil)
	if uintptr(len(wide)) > uintptr(uint32(size)) {
		return uintptr(len(wide))
	}
	return uintptr(copy(unsafe.Slice(at[uint16](address), len(wide)), wide) - 1)
}

// kept holds the memory that the system has handed out, which the collector cannot see.
var kept = map[uintptr][]uint16{}

func keep(text string) uintptr {
	wide := encodeWTF16(text+"\x00", nil)
	address := uintptr(unsafe.Pointer(&wide[0]))
	kept[address] = wide
	return address
}
