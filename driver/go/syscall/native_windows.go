package syscall

// The procedures of ntdll with which newer releases open and remove a name relative to a directory.

import "unsafe"

// A status is a Windows error with these bits set, which is how NT itself wraps one.
const wrappedError = 0xc0070000

const (
	statusNameCollision = 0xc0000035
	statusIsDirectory   = 0xc00000ba
	statusNotDirectory  = 0xc0000103

	optionDirectory     = 0x01
	optionSynchronous   = 0x20
	optionNotDirectory  = 0x40
	classMode           = 16
	classDispositionEx  = 64
	dispositionOpen     = 1
	readData, writeData = 1, 2
)

type objectAttributes struct {
	length uint32
	root   uintptr
	name   *struct {
		bytes, _ uint16
		text     *uint16
	}
}

func nativeCall(name string, a []uintptr) (status uintptr) {
	switch {
	case name == "RtlNtStatusToDosErrorNoTeb":
		return a[0] &^ wrappedError
	case name == "NtQueryInformationFile" && a[4] == classMode:
		*at[uint32](a[2]) = optionSynchronous
		return 0
	case name == "NtOpenFile":
		return openAt(at[uintptr](a[0]), uint32(a[1]), at[objectAttributes](a[2]), dispositionOpen, a[5])
	case name == "NtCreateFile":
		return openAt(at[uintptr](a[0]), uint32(a[1]), at[objectAttributes](a[2]), a[7], a[8])
	case name == "NtSetInformationFile" && a[4] == classDispositionEx:
		found, err := find(files[a[0]].path)
		if err == 0 {
			err = found.remove()
		}
		return statusOf(err)
	}
	unsupported("the Windows procedure " + name)
	return 0
}

func statusOf(err Errno) uintptr {
	switch err {
	case 0:
		return 0
	case ERROR_FILE_EXISTS:
		return statusNameCollision
	}
	return wrappedError | uintptr(err)
}

func openAt(handle *uintptr, access uint32, object *objectAttributes, disposition, options uintptr) uintptr {
	path := UTF16ToString(unsafe.Slice(object.name.text, object.name.bytes/2))
	if directory := files[object.root]; directory != nil {
		path = directory.path + `\` + path
	}
	switch found, err := find(path); {
	case err == 0 && found.isDir && options&optionNotDirectory != 0:
		return statusIsDirectory
	case err == 0 && !found.isDir && options&optionDirectory != 0:
		return statusNotDirectory
	case err == ERROR_FILE_NOT_FOUND && disposition != dispositionOpen && options&optionDirectory != 0:
		found.create(true)
		disposition = dispositionOpen
	}
	if access&readData != 0 {
		access |= GENERIC_READ
	}
	if access&writeData != 0 {
		access |= GENERIC_WRITE
	}
	dispositions := []uint32{CREATE_ALWAYS, OPEN_EXISTING, CREATE_NEW, OPEN_ALWAYS, TRUNCATE_EXISTING, CREATE_ALWAYS}
	opened, err := open(path, access, dispositions[disposition], FILE_FLAG_BACKUP_SEMANTICS)
	*handle = opened
	return statusOf(err)
}
