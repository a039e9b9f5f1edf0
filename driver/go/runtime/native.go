package runtime

import "unsafe"

// native maps the start of each mapping to its end. To the CLR that is memory outside any object.
var native map[uintptr]uintptr

// setNative records a mapping, or forgets one if its length is 0.
func setNative(start, length uintptr) {
	if native == nil {
		native = map[uintptr]uintptr{}
	}
	if native[start] = start + length; length == 0 {
		delete(native, start)
	}
}

func touchesNative(a, b unsafe.Pointer) bool {
	for start, end := range native {
		if start <= uintptr(a) && uintptr(a) < end || start <= uintptr(b) && uintptr(b) < end {
			return true
		}
	}
	return false
}
