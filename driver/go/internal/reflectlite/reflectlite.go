// Package reflectlite replaces Go's whole, which reads gc's type descriptors. It has only what packages
// errors, sort and context call.
package reflectlite

import (
	"internal/bridge"
	"internal/zhbox"
	"unsafe"
)

type Kind = zhbox.Kind

const (
	Interface = zhbox.Interface
	Ptr       = zhbox.Pointer
)

// A Type is zero for a nil interface.
type Type struct {
	clr   *bridge.Type
	sized bool
}

// boxed charges for go2cs's Type, which is an interface that holds a struct.
func boxed(t Type) Type {
	if t.clr != nil {
		zhbox.ChargeClass("lite-type")
	}
	return t
}

func typeOf(x any) Type {
	word, data := zhbox.Split(x)
	t := bridge.TypeAt(word)
	return Type{t, t != nil && !zhbox.Rule("go") && t.TypeOf(data)}
}

func TypeOf(x any) Type { return boxed(typeOf(x)) }

func (t Type) Kind() Kind       { return t.clr.Kind }
func (t Type) String() string   { return t.clr.String(t.sized) }
func (t Type) Comparable() bool { return zhbox.Comparable(t.clr.Word) }
func (t Type) Elem() Type       { return boxed(Type{clr: t.clr.Element()}) }

func (t Type) Implements(u Type) bool {
	t.clr.Implements(u.clr)
	return zhbox.Assignable(t.clr.Word, u.clr.Word)
}

func (t Type) AssignableTo(u Type) bool {
	if !t.clr.DirectlyAssignable(u.clr) {
		t.clr.Implements(u.clr)
	}
	return zhbox.Assignable(t.clr.Word, u.clr.Word)
}

// A Value is the content of an interface.
type Value struct {
	x   any
	typ Type
}

// A pointee is what the pointer in an interface points to.
type pointee Value

func ValueOf(x any) Value {
	t := typeOf(x)
	if t.clr != nil {
		t.clr.KindOf()
	}
	return Value{x, t}
}

func (v Value) Type() Type { return boxed(v.typ) }

func (v Value) Elem() pointee {
	v.typ.clr.PointeeType()
	v.typ.clr.Elem.TypedValue(false)
	return pointee(v)
}

func (v Value) IsNil() bool {
	_, pointer := zhbox.Split(v.x)
	return (*byte)(pointer) == nil
}

func (v pointee) Set(x Value) {
	t, target := zhbox.Split(v.x)
	bridge.Marshal(x.typ.clr, v.typ.clr.Elem)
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
	swap := anySwapper(s, elem)
	zhbox.ChargeClass("closure")
	if zhbox.Rule("go") || s.Len < 2 {
		return swap
	}
	// go2cs swaps the elements as objects.
	zhbox.ChargeDelegate()
	return func(i, j int) {
		swap(i, j)
		zhbox.ChargeBoxed(elem)
		zhbox.ChargeBoxed(elem)
	}
}

func anySwapper(s *zhbox.SliceHeader, elem zhbox.Type) func(i, j int) {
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
