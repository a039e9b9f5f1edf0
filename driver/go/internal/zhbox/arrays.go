package zhbox

import "unsafe"

// Unless arrays are inline, an array value is one word: the address of its backing, or nil until it
// has one. These functions let code that has only a type word treat both layouts alike.

// Elements is the address of the first element of the array at p. It makes the backing if need be.
func Elements(t Type, p unsafe.Pointer) unsafe.Pointer {
	if Rule("inline-arrays") {
		return p
	}
	backing := (*unsafe.Pointer)(p)
	if *backing == nil {
		elem, _, n := Shape(t)
		*backing = NewZero(elem, n)
	}
	return *backing
}

// NewZero is New, for values whose arrays are to be usable at once.
func NewZero(t Type, n int) unsafe.Pointer {
	p := New(t, n)
	if !Rule("inline-arrays") {
		Detach(t, p, n)
	}
	return p
}

// Detach gives each array in the n values at p a backing of its own, as a copy in Go would have.
// A named array that has none keeps waiting for it.
func Detach(t Type, p unsafe.Pointer, n int) {
	if Rule("inline-arrays") || !holdsArray(t) {
		return
	}
	elem, _, number := Shape(t)
	for size := SizeOf(t); n > 0; n, p = n-1, unsafe.Add(p, size) {
		if KindOf(t) == Struct {
			for i := range number {
				_, _, _, field, offset, _, _ := FieldOf(t, i)
				Detach(field, unsafe.Add(p, offset), 1)
			}
			continue
		}
		old := *(*unsafe.Pointer)(p)
		if old == nil && Underlying(t) != t {
			continue
		}
		backing := New(elem, number)
		if old != nil {
			Memmove(backing, old, uintptr(number)*SizeOf(elem))
		}
		Detach(elem, backing, number)
		*(*unsafe.Pointer)(p) = backing
	}
}

// holdsArray reports whether t is an array, or a struct with one in it.
func holdsArray(t Type) bool
