package syscall

// The emulated Windows has one volume, C:, which is in memory and starts with only a temporary directory.
// So a run is the same on every host, and sees none of the host's files.

import (
	"internal/zhbox"
	"unsafe"
)

const temporaryDirectory = `C:\Temp`

// A node is a file or a directory.
type node struct {
	name     string
	index    uint32
	isDir    bool
	data     []byte
	children []*node
	written  Filetime
}

type openFile struct {
	*node
	path     string
	position int
	access   uint32
	listed   int
}

// Handles 1 to 3 are the standard streams.
const streams = 3

var (
	root             = &node{isDir: true, children: []*node{{name: "Temp", index: 1, isDir: true}}}
	lastIndex        = uint32(1)
	workingDirectory = temporaryDirectory
	files            = map[uintptr]*openFile{}
	lastHandle       = uintptr(streams)
)

// elements splits a path, from the root of the volume.
func elements(path string) (names []string) {
	if len(path) >= 4 && path[:4] == `\\?\` {
		path = path[4:]
	}
	if len(path) >= 2 && path[1] == ':' {
		path = path[2:]
	}
	if path == "" || path[0] != '\\' && path[0] != '/' {
		path = workingDirectory[2:] + `\` + path
	}
	start := 0
	for i := 0; i <= len(path); i++ {
		if i < len(path) && path[i] != '\\' && path[i] != '/' {
			continue
		}
		switch name := path[start:i]; name {
		case "", ".":
		case "..":
			names = names[:max(len(names)-1, 0)]
		default:
			names = append(names, name)
		}
		start = i + 1
	}
	return names
}

func fullPath(path string) string {
	full := ""
	for _, name := range elements(path) {
		full += `\` + name
	}
	return "C:" + max(full, `\`)
}

// An entry is a name in a directory, and what it names, if anything.
type entry struct {
	parent *node
	name   string
	*node
}

func find(path string) (entry, Errno) {
	found := entry{node: root}
	for _, name := range elements(path) {
		if found.node == nil || !found.isDir {
			return entry{}, ERROR_PATH_NOT_FOUND
		}
		found = entry{parent: found.node, name: name}
		for _, child := range found.parent.children {
			if folded(child.name) == folded(name) {
				found.node = child
			}
		}
	}
	if found.node == nil {
		return found, ERROR_FILE_NOT_FOUND
	}
	return found, 0
}

func (e entry) create(isDir bool) *node {
	lastIndex++
	made := &node{name: e.name, index: lastIndex, isDir: isDir}
	made.touch()
	e.parent.children = append(e.parent.children, made)
	return made
}

func (e entry) remove() Errno {
	if e.node == root || len(e.children) > 0 {
		return ERROR_DIR_NOT_EMPTY
	}
	e.unlink()
	return 0
}

func (e entry) unlink() {
	var others []*node
	for _, child := range e.parent.children {
		if child != e.node {
			others = append(others, child)
		}
	}
	e.parent.children = others
}

func (n *node) touch() {
	sec, nsec, _ := wallClock()
	n.written = NsecToFiletime(sec*1e9 + int64(nsec))
}

func (n *node) attributes() uint32 {
	if n.isDir {
		return FILE_ATTRIBUTE_DIRECTORY
	}
	return FILE_ATTRIBUTE_NORMAL
}

func (n *node) resize(size int) {
	n.data = append(n.data[:min(size, len(n.data))], make([]byte, max(size-len(n.data), 0))...)
	n.touch()
}

// fileCall is any procedure on a path or a handle.
func fileCall(name string, a []uintptr) (uintptr, Errno) {
	switch name {
	case "GetStdHandle":
		return uintptr(STD_INPUT_HANDLE - int32(a[0]) + 1), 0
	case "CreateFileW":
		if handle, err := open(textAt(a[0]), uint32(a[1]), uint32(a[4]), uint32(a[5])); err != 0 {
			return uintptr(InvalidHandle), err
		} else {
			return handle, 0
		}
	case "GetFileAttributesW":
		if found, err := find(textAt(a[0])); err != 0 {
			return INVALID_FILE_ATTRIBUTES, err
		} else {
			return uintptr(found.attributes()), 0
		}
	case "GetFileType":
		if a[0] <= streams {
			return FILE_TYPE_CHAR, 0
		}
		return FILE_TYPE_DISK, 0
	case "CreateDirectoryW", "DeleteFileW", "RemoveDirectoryW", "GetFileAttributesExW", "SetCurrentDirectoryW", "MoveFileExW":
		return succeeded(pathCall(name, a))
	case "ReadFile", "WriteFile", "SetFilePointerEx", "SetEndOfFile", "FlushFileBuffers", "CloseHandle",
		"GetFileInformationByHandle", "GetFileInformationByHandleEx":
		return succeeded(handleCall(name, a))
	}
	return nativeCall(name, a), 0
}

func open(path string, access, disposition, flags uint32) (uintptr, Errno) {
	found, err := find(path)
	switch {
	case err == ERROR_FILE_NOT_FOUND && disposition != OPEN_EXISTING && disposition != TRUNCATE_EXISTING:
		found.node = found.create(false)
	case err != 0:
		return 0, err
	case disposition == CREATE_NEW:
		return 0, ERROR_FILE_EXISTS
	case found.isDir && (flags&FILE_FLAG_BACKUP_SEMANTICS == 0 || access&GENERIC_WRITE != 0):
		return 0, ERROR_ACCESS_DENIED
	case disposition == CREATE_ALWAYS || disposition == TRUNCATE_EXISTING:
		found.resize(0)
	}
	lastHandle++
	files[lastHandle] = &openFile{node: found.node, path: fullPath(path), access: access}
	return lastHandle, 0
}

func pathCall(name string, a []uintptr) Errno {
	found, err := find(textAt(a[0]))
	switch {
	case name == "CreateDirectoryW" && err == ERROR_FILE_NOT_FOUND:
		found.create(true)
	case err != 0:
		return err
	case name == "CreateDirectoryW":
		return ERROR_ALREADY_EXISTS
	case name == "GetFileAttributesExW":
		time, size := found.written, len(found.data)
		*at[Win32FileAttributeData](a[2]) = Win32FileAttributeData{found.attributes(), time, time, time, uint32(size >> 32), uint32(size)}
	case !found.isDir && (name == "RemoveDirectoryW" || name == "SetCurrentDirectoryW"):
		return errNotDirectory
	case name == "SetCurrentDirectoryW":
		workingDirectory = fullPath(textAt(a[0]))
	case found.node == root || found.isDir && name == "DeleteFileW":
		return ERROR_ACCESS_DENIED
	case name == "MoveFileExW":
		return move(found, textAt(a[1]))
	default:
		return found.remove()
	}
	return 0
}

func move(from entry, path string) Errno {
	to, err := find(path)
	switch {
	case err == ERROR_PATH_NOT_FOUND:
		return err
	case err == 0 && to.isDir:
		return ERROR_ACCESS_DENIED
	}
	to.unlink()
	from.unlink()
	from.node.name = to.name
	to.parent.children = append(to.parent.children, from.node)
	return 0
}

func handleCall(name string, a []uintptr) Errno {
	f := files[a[0]]
	switch {
	case 1 <= a[0] && a[0] <= streams:
		return streamCall(name, a)
	case f == nil:
		return errInvalidHandle
	}
	switch name {
	case "ReadFile", "WriteFile":
		if overlapped := at[Overlapped](a[4]); overlapped != nil {
			f.position = int(overlapped.OffsetHigh)<<32 | int(overlapped.Offset)
		}
		return f.transfer(unsafe.Slice(at[byte](a[1]), uint32(a[2])), name == "WriteFile", at[uint32](a[3]))
	case "SetFilePointerEx":
		position := int(a[1]) + []int{FILE_BEGIN: 0, FILE_CURRENT: f.position, FILE_END: len(f.data)}[a[3]]
		if position < 0 {
			return errNegativeSeek
		}
		if f.position = position; a[2] != 0 {
			*at[int64](a[2]) = int64(position)
		}
	case "SetEndOfFile":
		f.resize(f.position)
	case "CloseHandle":
		delete(files, a[0])
	case "GetFileInformationByHandle":
		time, size := f.written, len(f.data)
		*at[ByHandleFileInformation](a[1]) = ByHandleFileInformation{f.attributes(), time, time, time, 1, uint32(size >> 32), uint32(size), 1, 0, f.index}
	case "GetFileInformationByHandleEx":
		// Go falls back on what it can do without.
		return errInvalidParameter
	}
	return 0
}

func streamCall(name string, a []uintptr) Errno {
	switch name {
	case "WriteFile":
		zhbox.Write(int(a[0]-1), unsafe.Pointer(a[1]), int(a[2]))
		*at[uint32](a[3]) = uint32(a[2])
	case "ReadFile":
		unsupported("standard input on Windows")
	case "CloseHandle", "FlushFileBuffers":
	default:
		return errInvalidParameter
	}
	return 0
}

func (f *openFile) transfer(buffer []byte, isWrite bool, done *uint32) Errno {
	wanted := uint32(GENERIC_READ)
	if isWrite {
		wanted = GENERIC_WRITE | FILE_APPEND_DATA
	}
	if f.access&wanted == 0 || f.isDir {
		return ERROR_ACCESS_DENIED
	}
	if !isWrite {
		*done = uint32(copy(buffer, f.data[min(f.position, len(f.data)):]))
	} else {
		if f.access&GENERIC_WRITE == 0 {
			f.position = len(f.data)
		}
		f.resize(max(f.position+len(buffer), len(f.data)))
		*done = uint32(copy(f.data[f.position:], buffer))
	}
	f.position += int(*done)
	return 0
}

// nextName is the next entry of an open directory, for package os.
func nextName(handle Handle) (name string, ok bool) {
	f := files[uintptr(handle)]
	if f == nil || f.listed >= len(f.children) {
		return "", false
	}
	f.listed++
	return f.children[f.listed-1].name, true
}
