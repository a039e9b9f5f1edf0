package atomic

// These are assembly in Go. A replacement is never preempted, so plain operations are atomic.

import "unsafe"

func LoadInt32(p *int32) int32             { return *p }
func StoreInt32(p *int32, v int32)         { *p = v }
func SwapInt32(p *int32, v int32) int32    { return swap(p, v) }
func AddInt32(p *int32, delta int32) int32 { *p += delta; return *p }
func AndInt32(p *int32, mask int32) int32  { return swap(p, *p&mask) }
func OrInt32(p *int32, mask int32) int32   { return swap(p, *p|mask) }

func CompareAndSwapInt32(p *int32, old, new int32) bool { return swapIf(p, old, new) }

func LoadInt64(p *int64) int64             { return *p }
func StoreInt64(p *int64, v int64)         { *p = v }
func SwapInt64(p *int64, v int64) int64    { return swap(p, v) }
func AddInt64(p *int64, delta int64) int64 { *p += delta; return *p }
func AndInt64(p *int64, mask int64) int64  { return swap(p, *p&mask) }
func OrInt64(p *int64, mask int64) int64   { return swap(p, *p|mask) }

func CompareAndSwapInt64(p *int64, old, new int64) bool { return swapIf(p, old, new) }

func LoadUint32(p *uint32) uint32              { return *p }
func StoreUint32(p *uint32, v uint32)          { *p = v }
func SwapUint32(p *uint32, v uint32) uint32    { return swap(p, v) }
func AddUint32(p *uint32, delta uint32) uint32 { *p += delta; return *p }
func AndUint32(p *uint32, mask uint32) uint32  { return swap(p, *p&mask) }
func OrUint32(p *uint32, mask uint32) uint32   { return swap(p, *p|mask) }

func CompareAndSwapUint32(p *uint32, old, new uint32) bool { return swapIf(p, old, new) }

func LoadUint64(p *uint64) uint64              { return *p }
func StoreUint64(p *uint64, v uint64)          { *p = v }
func SwapUint64(p *uint64, v uint64) uint64    { return swap(p, v) }
func AddUint64(p *uint64, delta uint64) uint64 { *p += delta; return *p }
func AndUint64(p *uint64, mask uint64) uint64  { return swap(p, *p&mask) }
func OrUint64(p *uint64, mask uint64) uint64   { return swap(p, *p|mask) }

func CompareAndSwapUint64(p *uint64, old, new uint64) bool { return swapIf(p, old, new) }

func LoadUintptr(p *uintptr) uintptr               { return *p }
func StoreUintptr(p *uintptr, v uintptr)           { *p = v }
func SwapUintptr(p *uintptr, v uintptr) uintptr    { return swap(p, v) }
func AddUintptr(p *uintptr, delta uintptr) uintptr { *p += delta; return *p }
func AndUintptr(p *uintptr, mask uintptr) uintptr  { return swap(p, *p&mask) }
func OrUintptr(p *uintptr, mask uintptr) uintptr   { return swap(p, *p|mask) }

func CompareAndSwapUintptr(p *uintptr, old, new uintptr) bool { return swapIf(p, old, new) }

func LoadPointer(p *unsafe.Pointer) unsafe.Pointer                   { return *p }
func StorePointer(p *unsafe.Pointer, v unsafe.Pointer)               { *p = v }
func SwapPointer(p *unsafe.Pointer, v unsafe.Pointer) unsafe.Pointer { return swap(p, v) }

func CompareAndSwapPointer(p *unsafe.Pointer, old, new unsafe.Pointer) bool {
	return swapIf(p, old, new)
}

func swap[T any](p *T, v T) T {
	old := *p
	*p = v
	return old
}

func swapIf[T comparable](p *T, old, new T) bool {
	if *p != old {
		return false
	}
	*p = new
	return true
}
