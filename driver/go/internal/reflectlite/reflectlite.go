// Package reflectlite replaces Go's whole, which reads gc's type descriptors. It has only what packages
// errors, sort and context call.
package reflectlite

import (
	"internal/zhbox"
	"unsafe"
)

type Kind = zhbox.Kind

const (
	Interface = zhbox.Interface
	Ptr       = zhbox.Pointer
)

// Type is a type word. That of a nil interface is 0.
type Type zhbox.Type

func TypeOf(x any) Type {
	zhbox.ChargeOpaque("reflection")
	t, _ := zhbox.Split(x)
	return Type(t)
}

func (t Type) Kind() Kind               { return zhbox.KindOf(zhbox.Type(t)) }
func (t Type) String() string           { return zhbox.StringOf(zhbox.Type(t)) }
func (t Type) Comparable() bool         { return zhbox.Comparable(zhbox.Type(t)) }
func (t Type) AssignableTo(u Type) bool { return zhbox.Assignable(zhbox.Type(t), zhbox.Type(u)) }
func (t Type) Implements(u Type) bool   { return t.AssignableTo(u) }

func (t Type) Elem() Type {
	elem, _, _ := zhbox.Shape(zhbox.Type(t))
	return Type(elem)
}

// A Value is the content of an interface.
type Value struct {
	x any
}

// A pointee is what the pointer in an interface points to.
type pointee Value

func ValueOf(x any) Value {
	zhbox.ChargeOpaque("reflection")
	return Value{x}
}

func (v Value) Type() Type    { return TypeOf(v.x) }
func (v Value) Elem() pointee { return pointee(v) }

func (v Value) IsNil() bool {
	_, pointer := zhbox.Split(v.x)
	return (*byte)(pointer) == nil
}

func (v pointee) Set(x Value) {
	t, target := zhbox.Split(v.x)
	if elem, _, _ := zhbox.Shape(t); zhbox.KindOf(elem) == Interface {
		*(*any)(target) = x.x
	} else {
		zhbox.Unpack(x.x, target)
		zhbox.Detach(elem, target, 1)
	}
}

func (v Value) Len() int {
	s, _ := sliceIn(v.x, "reflect.Value.Len")
	return s.Len
}

func sliceIn(x any, caller string) (s *zhbox.SliceHeader, elem zhbox.Type) {
	t, data := zhbox.Split(x)
	if t == 0 || zhbox.KindOf(t) != zhbox.Slice {
		panic("reflect: call of " + caller + " on a Value that is no slice")
	}
	elem, _, _ = zhbox.Shape(t)
	return (*zhbox.SliceHeader)(data), elem
}

func Swapper(slice any) func(i, j int) {
	s, elem := sliceIn(slice, "Swapper")
	size := zhbox.SizeOf(elem)
	switch size {
	case 8:
		return swapper(*(*[]unsafe.Pointer)(unsafe.Pointer(s)))
	case 16:
		return swapper(*(*[]zhbox.Words)(unsafe.Pointer(s)))
	}
	spare := zhbox.New(elem, 1)
	return func(i, j int) {
		if uint(i) >= uint(s.Len) || uint(j) >= uint(s.Len) {
			panic("reflect: slice index out of range")
		}
		a, b := unsafe.Add(s.Data, uintptr(i)*size), unsafe.Add(s.Data, uintptr(j)*size)
		zhbox.Memmove(spare, a, size)
		zhbox.Memmove(a, b, size)
		zhbox.Memmove(b, spare, size)
	}
}

func swapper[T any](s []T) func(i, j int) {
	return func(i, j int) { s[i], s[j] = s[j], s[i] }
}
