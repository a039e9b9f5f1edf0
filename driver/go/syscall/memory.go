//go:build linux

package syscall

// Mapped memory. It is part of the heap, and nothing protects it.

import (
	"internal/zhbox"
	"unsafe"
)

const pageSize = 4096

// A mapping's block keeps it from the collector.
type mapping struct {
	block  unsafe.Pointer
	length uintptr
}

var mappings = map[uintptr]mapping{}

func wholePages(n uintptr) uintptr { return (n + pageSize - 1) &^ (pageSize - 1) }

func mapMemory(length, protection, flags int, fd uintptr, offset int) (int, Errno) {
	shared, writable := flags&MAP_SHARED != 0, protection&PROT_WRITE != 0
	if length <= 0 || offset < 0 || offset%pageSize != 0 || flags&(MAP_SHARED|MAP_PRIVATE) == 0 {
		return 0, EINVAL
	}
	if flags&MAP_FIXED != 0 {
		unsupported("mapping memory at a fixed address")
	}
	var file *hostFile
	if flags&MAP_ANON == 0 {
		switch f := fileAt(fd); {
		case f == nil:
			return 0, EBADF
		case f.access() == O_WRONLY, shared && writable && f.access() != O_RDWR:
			return 0, EACCES
		default:
			if file, _ = f.object.(*hostFile); file == nil || file.kind != S_IFREG {
				return 0, ENODEV
			}
		}
	}
	size := wholePages(uintptr(length))
	block := zhbox.RawBytes(int(size) + pageSize)
	start := wholePages(uintptr(block))
	if file != nil {
		if err := hostMap(file.handle, bytesAt(start, size), offset, shared, writable); err != 0 {
			return 0, err
		}
	}
	mappings[start] = mapping{block, size}
	setNative(start, size)
	return int(start), 0
}

// unmapMemory frees only a whole mapping. Part of one stays as it is.
func unmapMemory(start, length uintptr) Errno {
	if start%pageSize != 0 || length == 0 {
		return EINVAL
	}
	if wholePages(length) < mappings[start].length {
		return 0
	}
	err := hostUnmap(start)
	delete(mappings, start)
	setNative(start, 0)
	return err
}
