package bridge

// Making, storing and converting values: GoReflect.ValueMarshalling.cs.

import "internal/zhbox"

// Box makes an object of a value, which is free if it is a reference.
func (t *Type) Box() {
	if !t.isReference {
		zhbox.ChargeBoxed(t.Word)
	}
}

// Unwrap is TryUnwrapWrapperValue.
func (t *Type) Unwrap() {
	if t.IsWrapper() {
		t.inner().Box()
	}
}

// NumericValue takes a number out of its wrapper, as the first of its fields.
func (t *Type) NumericValue() {
	if t.pkg != "" {
		chargeMembers(1)
		t.Unwrap()
	}
}

// IsNil is IsNilGoValue, which calls the == operator of a slice or a channel by reflection.
func (t *Type) IsNil() {
	if t.Kind == zhbox.Slice || t.Kind == zhbox.Chan {
		zhbox.ChargeClass("equality-call")
	}
}

// SliceData reads a slice's backing and, unless it is nil, its offset.
func (t *Type) SliceData(isNil bool) {
	t.Unwrap()
	if !isNil {
		TypeFor[int]().Box()
	}
}

// View makes a plain slice of a named one, through the ISlice that it is.
func (t *Type) View() {
	if t.Kind == zhbox.Slice {
		t.Unwrap()
	}
}

// ZeroValue is ZeroValueOf.
func (t *Type) ZeroValue(sized bool) {
	if zhbox.Rule("go") {
		return
	}
	t.KindOf()
	t.Box()
	switch {
	case t.isBare(zhbox.Array) && sized:
		t.makeSizedArray()
	case t.Kind == zhbox.Struct && !t.IsWrapper():
		t.construct()
	default:
		t.LeaveUnconstructed()
	}
}

// LeaveUnconstructed is for a value that C# makes as default(T), so that any array in it has no elements.
func (t *Type) LeaveUnconstructed() {
	if t.needsConstructing() && !FixesTypes() {
		zhbox.Distrust("go2cs's reflection makes this value without its arrays")
	}
}

func (t *Type) needsConstructing() bool {
	if t.Kind == zhbox.Struct {
		for _, f := range t.Fields() {
			if f.Type.needsConstructing() {
				return true
			}
		}
	}
	return t.isBare(zhbox.Array) && t.Number > 0
}

// construct is what the parameterless constructor of a struct does, or the initialiser of a field.
func (t *Type) construct() {
	switch {
	case t.isBare(zhbox.Array):
		t.Elem.ChargeBacking(t.Number, true)
		if t.Elem.isBare(zhbox.Array) || t.Elem.Kind == zhbox.Struct {
			for range t.Number {
				t.Elem.construct()
			}
		}
	case t.Kind == zhbox.Struct && !t.IsWrapper():
		for _, f := range t.Fields() {
			if f.Embedded && f.Type.Kind == zhbox.Pointer {
				zhbox.ChargeClassFor("nil-box", f.Type.Elem.Word)
			}
			f.Type.construct()
		}
	}
}

// What Activator.CreateInstance goes through to choose the constructor of an array<T> that takes a length.
const (
	arrayConstructors = 14 // all
	withParameters    = 13
	withOneArgument   = 8
)

// makeSizedArray is MakeSizedArray, less the boxed header.
func (t *Type) makeSizedArray() {
	t.ElementType()
	t.Elem.ChargeBacking(t.Number, true)
	if t.Elem.Kind == zhbox.Array {
		zhbox.ChargeOpaque("choosing a constructor by reflection")
		for range t.Number {
			t.Elem.Box()
			t.Elem.makeSizedArray()
		}
		return
	}
	t.Elem.LeaveUnconstructed()
	ChargeObjects(1)
	TypeFor[int]().Box()
	chargeMembers(arrayConstructors)
	chargeMembers(withParameters)
	// The binder has the arguments' types twice. It has the candidates twice, the order of each one's
	// parameters, and a type for each one's params array.
	chargeTypes(1)
	chargeTypes(1)
	for range 4 {
		chargeMembers(withOneArgument)
	}
	for range withOneArgument {
		zhbox.ChargeBacking[int32](1, false)
	}
}

// hasConstructor reports whether wrapperConstructorOf finds one with a single parameter.
func (t *Type) hasConstructor() bool { return t.IsWrapper() || t.Kind == zhbox.Struct && t.Number == 1 }

// wrap calls that constructor by reflection.
func (t *Type) wrap() {
	ChargeObjects(1)
	t.Box()
}

// Marshal is TryMarshalAssignable, for an object of the type from. That is nil for a nil interface.
func Marshal(from, to *Type) bool {
	if from == nil || from == to || to.isAny() {
		return true
	}
	if to.hasConstructor() {
		chargeMembers(1)
		if to.inner() == from {
			to.wrap()
			return true
		}
	}
	from.Unwrap()
	if to.Kind != zhbox.Interface {
		return from.inner() == to || from.isErasedTo(to)
	}
	if !zhbox.Rule("go") && !from.inherits(to) {
		zhbox.ChargeOpaque("an adapter, unless the value has one")
	}
	return zhbox.Assignable(from.Word, to.Word)
}

func (t *Type) isAny() bool { return t.isBare(zhbox.Interface) && len(t.Methods()) == 0 }

// isErasedTo reports whether C# has one type for the two, which differ in a name or a direction that it drops.
func (t *Type) isErasedTo(u *Type) bool {
	return !t.isNamed && !u.isNamed && (t.Kind == zhbox.Func || t.Kind == zhbox.Chan) && zhbox.Convertible(t.Word, u.Word)
}

// Convert is TryConvertTo, which goes in and out of wrappers and converts numbers. It knows no other conversion.
func Convert(from, to *Type) bool {
	if Marshal(from, to) {
		return true
	}
	if from.Unwrap(); from.IsWrapper() && Convert(from.inner(), to) {
		return true
	}
	if to.IsWrapper() {
		chargeMembers(1)
		if !Convert(from, to.inner()) {
			return false
		}
		to.wrap()
		return true
	}
	if !from.isNumber() || !to.isNumber() {
		return false
	}
	to.Box()
	return true
}
