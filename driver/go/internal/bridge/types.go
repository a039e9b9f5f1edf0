// Package bridge stands for the C# that go2cs puts under reflect and reflectlite: golib's GoReflect, and the
// hand-written part of internal/abi. A function here charges what its namesake there allocates. Go has no such
// package.
//
// That C# holds a Go value as a .NET object, and a Go type as a System.Type. The latter lacks the lengths of
// arrays, which a descriptor carries only if they could be read off a value or a field. Such a descriptor is
// called sized.
package bridge

import (
	"internal/abi"
	"internal/zhbox"
	"unsafe"
)

// A Type is the System.Type of a Go type.
type Type struct {
	Word      zhbox.Type
	Kind      zhbox.Kind
	Elem, Key *Type
	Number    int // as zhbox.Shape gives it

	// Lengths are those that a sized descriptor carries, outermost first.
	Lengths []int

	name, pkg   string
	isNamed     bool // in C#, where a func type without methods loses its name
	isReference bool

	// These are filled on first use.
	text       string
	fields     []Field
	methods    []Method
	tuple      *Type // of a map's entry, or of a func's results
	interfaces int   // one more than numInterfaces
	wrapped    *Type
	lastFunc   uintptr
}

var types []*Type

// TypeAt is nil for the word 0.
func TypeAt(word zhbox.Type) *Type {
	if int(word) < len(types) && types[word] != nil {
		return types[word]
	}
	return describe(word)
}

func TypeFor[T any]() *Type { return TypeAt(zhbox.TypeFor[T]()) }

func describe(word zhbox.Type) *Type {
	if word == 0 {
		return nil
	}
	for int(word) >= len(types) {
		types = append(types, nil)
	}
	t := &Type{Word: word, Kind: zhbox.KindOf(word)}
	types[word] = t
	t.name, t.pkg = zhbox.NameOf(word)
	t.isNamed = t.name != "" && (t.Kind != zhbox.Func || len(t.Methods()) > 0)
	t.isReference = t.Kind == zhbox.Pointer || t.Kind == zhbox.Func || t.Kind == zhbox.Interface
	elem, key, number := zhbox.Shape(word)
	t.Number = number
	for array := word; zhbox.KindOf(array) == zhbox.Array; {
		array, _, number = zhbox.Shape(array)
		t.Lengths = append(t.Lengths, number)
	}
	t.Elem, t.Key = TypeAt(elem), TypeAt(key)
	if !t.isNamed && (t.Kind == zhbox.Pointer || t.Kind == zhbox.Map) {
		t.Lengths = t.Elem.Lengths
	}
	return t
}

// IsStamped reports whether the descriptor of a field of this type is sized. The converter writes the lengths
// behind a pointer or in a map into an attribute, unless the array is named.
func (t *Type) IsStamped() bool {
	inner := t
	for !inner.isNamed && (inner.Kind == zhbox.Pointer || inner.Kind == zhbox.Map) {
		inner = inner.Elem
	}
	return inner == t || !inner.isNamed
}

// IsWrapper reports whether C# has t as a generated type whose one field, m_value, holds what it is defined as.
func (t *Type) IsWrapper() bool { return t.inner() != t }

// inner is the type of a wrapper's field, or else t.
func (t *Type) inner() *Type {
	if t.wrapped == nil {
		t.wrapped = t
		switch {
		case t.pkg == "" || t.Kind == zhbox.Func || t.Kind == zhbox.Interface:
		case t.Kind != zhbox.Struct:
			t.wrapped = TypeAt(zhbox.Underlying(t.Word))
		case zhbox.DefinedAs(t.Word) != 0:
			t.wrapped = TypeAt(zhbox.DefinedAs(t.Word))
		}
	}
	return t.wrapped
}

func (t *Type) isNumber() bool { return t.Kind >= zhbox.Int && t.Kind <= zhbox.Complex128 }

// isBare reports whether t is of this kind and has no name, so that it is an instance of one of golib's generic types.
func (t *Type) isBare(kind zhbox.Kind) bool { return t.Kind == kind && !t.isNamed }

// KindOf cuts the name of a named number's underlying type out of an attribute, each time.
func (t *Type) KindOf() {
	if t.pkg != "" && t.isNumber() {
		chargeString(len(t.inner().name))
	}
}

// The numbers of interfaces that golib's string and the generated wrappers implement.
const (
	stringInterfaces  = 17
	mapInterfaces     = 7
	sliceInterfaces   = 9
	arrayInterfaces   = 6
	chanInterfaces    = 4
	pointerInterfaces = 2
)

// ElementType reads a generic type's arguments. Of any other it lists the interfaces anew for each that it tries:
// IMap, ISlice, IArray, IChannel and, of a class, IPointer.
func (t *Type) ElementType() {
	switch {
	case t.Kind == zhbox.String && t.pkg == "":
		t.listInterfaces(stringInterfaces, 4)
		return
	case !t.isNamed:
	case t.Kind == zhbox.Map:
		t.listInterfaces(mapInterfaces, 1)
	case t.Kind == zhbox.Slice:
		t.listInterfaces(sliceInterfaces, 2)
	case t.Kind == zhbox.Array:
		t.listInterfaces(arrayInterfaces, 3)
	case t.Kind == zhbox.Chan:
		t.listInterfaces(chanInterfaces, 4)
	case t.Kind == zhbox.Pointer:
		t.listInterfaces(pointerInterfaces, 5)
	default:
		t.listInterfaces(0, 4)
		return
	}
	if t.isNamed {
		t.typeArguments()
	}
	t.partTypes()
}

// KeyType finds a map's key as ElementType finds its element.
func (t *Type) KeyType() {
	if t.isNamed {
		t.listInterfaces(mapInterfaces, 1)
	}
	t.partTypes()
}

// PointeeType is TryPointerBoxElement.
func (t *Type) PointeeType() {
	if t.isNamed {
		t.listInterfaces(pointerInterfaces, 1)
	}
	t.partTypes()
}

// partTypes is GetGenericArguments on the golib type or interface that t is.
func (t *Type) partTypes() {
	if t.Key != nil {
		chargeTypes(2)
	} else if t.Elem != nil {
		chargeTypes(1)
	}
}

// typeArguments is GetGenericArguments on a named type, if it is generic.
func (t *Type) typeArguments() {
	if n := t.numTypeArguments(); n > 0 {
		chargeTypes(n)
	}
}

func (t *Type) numTypeArguments() (n int) {
	for t.isGeneric() && zhbox.TypeArgument(t.Word, n) != 0 {
		n++
	}
	return n
}

func (t *Type) isGeneric() bool { return t.name != "" && t.name[len(t.name)-1] == ']' }

// listInterfaces is GetInterfaces, which adds those that the converter made the type implement by name.
func (t *Type) listInterfaces(inherent, times int) {
	if zhbox.Rule("go") {
		return
	}
	if n := inherent + t.numInterfaces(); n > 0 {
		for range times {
			chargeTypes(n)
		}
	}
}

func (t *Type) numInterfaces() int {
	if t.interfaces == 0 {
		t.interfaces = 1 + zhbox.NumInterfaces(t.Word)
	}
	return t.interfaces - 1
}

// inherits reports whether C# knows that t implements the interface.
func (t *Type) inherits(iface *Type) bool {
	return zhbox.Inherits(t.Word, iface.Word)
}

// MakeGenericType makes the type of a pointer or of a slice: it copies its params array to one of RuntimeType.
func MakeGenericType() {
	chargeTypes(1)
	chargeTypes(1)
}

// SynthType finds a descriptor in a table, and gives the table a lambda for making a missing one.
func (t *Type) SynthType(sized bool) {
	if !isModelled {
		zhbox.ChargeOpaque("reflection, as a later go2cs does it")
	}
	if !zhbox.Rule("reflect-tables") {
		zhbox.ChargeClass("descriptor-lookup")
	}
	t.descriptorKey(sized)
}

// CanonType finds a descriptor's reflect.Type in the same way.
func (t *Type) CanonType(sized bool) {
	zhbox.ChargeClass("type-lookup")
	t.descriptorKey(sized)
}

// cachedNumbers is how many numbers, from 0, .NET keeps a string for.
const cachedNumbers = 300

// descriptorKey spells out what a descriptor carries beside its System.Type.
func (t *Type) descriptorKey(sized bool) {
	if sized && t.Lengths != nil {
		zhbox.ChargeClass("lengths-enumerator")
		if len(t.Lengths) > 1 || t.Lengths[0] >= cachedNumbers {
			chars := len(t.Lengths) - len(",")
			for _, length := range t.Lengths {
				chars += len(decimal(length))
			}
			chargeString(chars)
		}
	}
	if t.Kind == zhbox.Chan && t.Number != bothDirections || t.Key != nil && t.Key.Lengths != nil {
		zhbox.ChargeOpaque("a type's direction or key length, which only some values carry")
	}
}

// bothDirections is reflect.BothDir.
const bothDirections = 3

// TypedValue is makeTypedValue.
func (t *Type) TypedValue(sized bool) {
	t.SynthType(sized)
	t.KindOf()
}

// TypeOf is abi.TypeOf, for the value that has these words in an interface. It reports whether the descriptor
// is sized.
func (t *Type) TypeOf(data unsafe.Pointer) (sized bool) {
	t.KindOf()
	switch t.Kind {
	case zhbox.Array:
		sized = t.LengthsOfValue()
	case zhbox.Func:
		t.funcParamDims(uintptr(data))
	case zhbox.Pointer:
		if uintptr(data) > nilBox {
			// PointeeArrayDims and PointeeChanDir each find the pointee's type.
			t.PointeeType()
			t.PointeeType()
			sized = t.Elem.Inspect(data)
		}
	}
	t.SynthType(sized)
	return sized
}

// nilBox is the address that stands for go2cs's NilBox.
const nilBox = 1

// Inspect looks behind a pointer for an array's lengths, and then for a channel's direction.
func (t *Type) Inspect(p unsafe.Pointer) (sized bool) {
	t.KindOf()
	t.KindOf()
	if t.Kind == zhbox.Array || t.Kind == zhbox.Chan {
		t.Box()
	}
	if t.Kind != zhbox.Array {
		return false
	}
	// To tell its length, a named array makes its backing. That goes to the boxed copy.
	if t.isNamed && !zhbox.Rule("inline-arrays") && *(*uintptr)(p) == 0 {
		t.Elem.ChargeBacking(t.Number, true)
	}
	return t.LengthsOfValue()
}

// LengthsOfValue is ArrayDimsOfValue, which finds none for an empty array of arrays.
func (t *Type) LengthsOfValue() (sized bool) {
	t.ElementType()
	t.Elem.KindOf()
	if t.Elem.Kind == zhbox.Array {
		if t.Number == 0 {
			return false
		}
		makeGenericMethod()
		ChargeObjects(1)
		t.Elem.Box()
		if !t.Elem.LengthsOfValue() {
			return false
		}
	}
	ChargeIndices(len(t.Lengths))
	return true
}

// Common is rtype.common or toRType, which view a descriptor through a new box.
func Common() { zhbox.ChargeFieldBox[abi.Type]() }

// SameType is == on two reflect.Types.
func SameType() {
	zhbox.ChargeClass("equality-lookup")
	zhbox.ChargeClass("equality-call")
}
