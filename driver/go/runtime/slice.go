package runtime

import (
	"internal/zhbox"
	"unsafe"
)

type slice struct {
	data     unsafe.Pointer
	len, cap int
}

const (
	// maxBytes is the size of the largest object that gc would try to allocate.
	maxBytes = 1 << 48
	// maxElements is the length of the longest array that the CLR would.
	maxElements = 0x7fffffc7
)

// fits reports whether n is a possible number of values of this size.
func fits(n int, size uintptr) bool {
	return n >= 0 && (size == 0 || uintptr(n) <= maxBytes/size)
}

func makeslice(elem zhbox.Type, len, cap int) slice {
	if uint(len) > uint(cap) || uint(cap) > 1<<16 {
		cap = checkMake(zhbox.SizeOf(elem), len, cap)
		return slice{zhbox.New(elem, max(len, cap)), len, cap}
	}
	return slice{zhbox.New(elem, cap), len, cap}
}

// checkMake gives the capacity of the slice, which in go2cs may be less than its length.
func checkMake(size uintptr, len, cap int) int {
	if !fits(len, size) || !zhbox.Rule("fix-make-check") && len > maxElements {
		gopanic(asPanic(errorString("makeslice: len out of range")))
	}
	if !zhbox.Rule("fix-make-check") && cap <= 0 {
		return len
	}
	if !fits(cap, size) || zhbox.Rule("fix-make-check") && len > cap || !zhbox.Rule("fix-make-check") && cap > maxElements {
		gopanic(asPanic(errorString("makeslice: cap out of range")))
	}
	return cap
}

// growslice moves s to a backing that has room for newLen elements.
//
//go:noinline
func growslice(s slice, newLen int, elem zhbox.Type) slice {
	size := zhbox.SizeOf(elem)
	if uint(newLen) > 1<<16 && !fits(newLen, size) {
		gopanic(asPanic(errorString("growslice: len out of range")))
	}
	capacity := newLen
	if !zhbox.Rule("fix-append-growth") {
		capacity = golibCapacity(s, newLen)
	} else if size > 0 {
		capacity = int(roundUpSize(uintptr(gcCapacity(s.cap, newLen))*size, elem) / size)
	}
	data := zhbox.New(elem, capacity)
	zhbox.Memmove(data, s.data, uintptr(s.len)*size)
	return slice{data, s.len, capacity}
}

func golibCapacity(s slice, needed int) int {
	if s.data == nil {
		return needed
	}
	capacity := s.cap
	if capacity > 1 {
		capacity += capacity & 1
	}
	if needed > 2*capacity {
		return needed + needed&1
	}
	if s.len < 1024 {
		return 2 * capacity
	}
	for capacity < needed {
		capacity += capacity / 4
	}
	return capacity
}

func gcCapacity(capacity, needed int) int {
	if needed > 2*capacity {
		return needed
	}
	if capacity < 256 {
		return 2 * capacity
	}
	for capacity < needed {
		capacity += capacity/4 + 192
	}
	return capacity
}

// sizeClasses are the sizes in which gc allocates objects of 256 bytes to 32 KiB.
var sizeClasses = []uint16{
	288, 320, 352, 384, 416, 448, 480, 512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792,
	2048, 2304, 2688, 3072, 3200, 3456, 4096, 4864, 5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240,
	10880, 12288, 13568, 14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768,
}

// roundUpSize is the number of usable bytes in the block that gc gives to n bytes of such elements.
func roundUpSize(n uintptr, elem zhbox.Type) uintptr {
	const page, headerSize = 8192, 8
	switch {
	case n <= 32:
		return (n + 7) &^ 7
	case n <= 256:
		return (n + 15) &^ 15
	case n > 32768-headerSize:
		return (n + page - 1) &^ (page - 1)
	}
	header := uintptr(0)
	if n > 512 && zhbox.HasPointers(elem) {
		header = headerSize
	}
	class := 0
	for uintptr(sizeClasses[class]) < n+header {
		class++
	}
	return uintptr(sizeClasses[class]) - header
}

func slicecopy(dst unsafe.Pointer, dstLen int, src unsafe.Pointer, srcLen int, size uintptr) int {
	if srcLen < dstLen {
		dstLen = srcLen
	}
	zhbox.Memmove(dst, src, uintptr(dstLen)*size)
	return dstLen
}

// makeBytes gives a slice whose capacity is all of the block, where gc's would be.
func makeBytes(n int) []byte {
	if !zhbox.Rule("fix-append-growth") || !fits(n, 1) {
		return make([]byte, n)
	}
	return make([]byte, n, roundUpSize(uintptr(n), zhbox.TypeFor[byte]()))
}

func unsafeSliceCheck(p unsafe.Pointer, n int, size uintptr) {
	if int(uintptr(p)) <= 0 || uint(n) > 1<<16 {
		checkUnsafe("unsafe.Slice", p, n, size)
	}
}

func unsafeStringCheck(p unsafe.Pointer, n int) {
	if int(uintptr(p)) <= 0 || uint(n) > 1<<16 {
		checkUnsafe("unsafe.String", p, n, 1)
	}
}

func checkUnsafe(function string, p unsafe.Pointer, n int, size uintptr) {
	if p == nil && n > 0 {
		gopanic(asPanic(errorString(function + ": ptr is nil and len is not zero")))
	}
	if n < 0 || size > 0 && uintptr(n) > -uintptr(p)/size {
		gopanic(asPanic(errorString(function + ": len out of range")))
	}
}

// Conversions between strings, bytes and runes are intrinsics.

func bytesToString([]byte) string
func stringToBytes(string) []byte
func runesToString([]rune) string
func stringToRunes(string) []rune
func runeToString(int64) string
func decoderune(s string, i int) (r rune, next int)

// growInBuffer moves s to the start of a variable's buffer, with the capacity of newLen's size class.
func growInBuffer(s slice, newLen int, buffer unsafe.Pointer, elem zhbox.Type) slice {
	size, capacity := zhbox.SizeOf(elem), sizeClassCapacity(newLen, elem)
	zhbox.Memmove(buffer, s.data, uintptr(s.len)*size)
	zhbox.Memclr(unsafe.Add(buffer, uintptr(s.len)*size), uintptr(capacity-s.len)*size)
	return slice{buffer, s.len, capacity}
}

// leaveBuffer copies s to the heap if it is in a buffer of n elements.
func leaveBuffer(s slice, buffer unsafe.Pointer, n int, keepsCapacity bool, elem zhbox.Type) (moved slice, isCopied bool) {
	size := zhbox.SizeOf(elem)
	if buffer == nil || uintptr(s.data)-uintptr(buffer) >= uintptr(n)*size {
		return s, false
	}
	kept, capacity := s.cap, s.cap
	if !keepsCapacity {
		kept, capacity = s.len, sizeClassCapacity(s.len, elem)
	}
	data := zhbox.New(elem, capacity)
	zhbox.Memmove(data, s.data, uintptr(kept)*size)
	return slice{data, s.len, capacity}, capacity > 0
}

func sizeClassCapacity(n int, elem zhbox.Type) int {
	size, _ := zhbox.GoLayout(elem)
	return int(roundUpSize(uintptr(n)*size, elem) / size)
}
