package reflect

import (
	"internal/bridge"
	"internal/zhbox"
	"unsafe"
)

func (v Value) CanInt() bool     { return v.Kind().isInt() }
func (v Value) CanUint() bool    { return v.Kind().isUint() }
func (v Value) CanFloat() bool   { return v.Kind().isFloat() }
func (v Value) CanComplex() bool { return v.Kind().isComplex() }

func (v Value) Bool() bool {
	v.mustBe(Bool, "Bool")
	v.live()
	v.typ.clr.Unwrap()
	return *(*bool)(v.ptr)
}

// numeric charges for reading a number.
func (v Value) numeric() {
	v.live()
	v.typ.clr.NumericValue()
}

func (v Value) Int() int64 {
	n := v.int()
	v.numeric()
	return n
}

func (v Value) Uint() uint64 {
	n := v.uint()
	v.numeric()
	return n
}

func (v Value) Float() float64 {
	n := v.float()
	v.numeric()
	return n
}

func (v Value) Complex() complex128 {
	n := v.complex()
	v.live()
	v.typ.clr.Unwrap()
	return n
}

func (v Value) int() int64 {
	switch v.Kind() {
	case Int, Int64:
		return *(*int64)(v.ptr)
	case Int32:
		return int64(*(*int32)(v.ptr))
	case Int16:
		return int64(*(*int16)(v.ptr))
	case Int8:
		return int64(*(*int8)(v.ptr))
	}
	panic(v.wrongKind("Int"))
}

func (v Value) uint() uint64 {
	switch v.Kind() {
	case Uint, Uint64, Uintptr:
		return *(*uint64)(v.ptr)
	case Uint32:
		return uint64(*(*uint32)(v.ptr))
	case Uint16:
		return uint64(*(*uint16)(v.ptr))
	case Uint8:
		return uint64(*(*uint8)(v.ptr))
	}
	panic(v.wrongKind("Uint"))
}

func (v Value) float() float64 {
	if v.Kind() == Float32 {
		return float64(*(*float32)(v.ptr))
	}
	v.mustBe(Float64, "Float")
	return *(*float64)(v.ptr)
}

func (v Value) complex() complex128 {
	if v.Kind() == Complex64 {
		return complex128(*(*complex64)(v.ptr))
	}
	v.mustBe(Complex128, "Complex")
	return *(*complex128)(v.ptr)
}

// String reads the value once for each thing that it may be: a string, a wrapper, in a wrapper, or nil.
func (v Value) String() string {
	if !v.IsValid() {
		return "<invalid Value>"
	}
	v.live()
	if v.Kind() == String && !v.typ.clr.IsWrapper() {
		return v.string()
	}
	v.live()
	v.live()
	v.typ.clr.Unwrap()
	if v.Kind() == String {
		return v.string()
	}
	v.live()
	if kind := v.Kind(); (kind == Interface || kind == Func || kind == Pointer) && v.isNil() {
		misuse()
	}
	name := v.Type().String()
	bridge.ToString(name)
	return bridge.GoString(bridge.Joined("<" + name + " Value>"))
}

func (v Value) string() string { return *(*string)(v.ptr) }

// settable panics unless the method can set the value, and gives its address.
func (v Value) settable(rightKind bool, method string) unsafe.Pointer {
	v.mustBeSettable(method)
	if !rightKind {
		panic(v.wrongKind(method))
	}
	return v.ptr
}

// setting is settable for go2cs's setKinded, which is given a Wide as an object, and the method's name.
func setting[Wide any](v Value, rightKind bool, method string) unsafe.Pointer {
	p := v.settable(rightKind, method)
	if !zhbox.Rule("go") {
		wide := bridge.TypeFor[Wide]()
		wide.Box()
		bridge.GoString(method)
		bridge.Convert(wide, v.typ.clr)
	}
	return p
}

func (v Value) SetBool(x bool) { *(*bool)(setting[bool](v, v.Kind() == Bool, "SetBool")) = x }

func (v Value) SetString(x string) {
	*(*string)(setting[string](v, v.Kind() == String, "SetString")) = x
}

func (v Value) SetInt(x int64)     { v.typ.putInteger(setting[int64](v, v.CanInt(), "SetInt"), uint64(x)) }
func (v Value) SetUint(x uint64)   { v.typ.putInteger(setting[uint64](v, v.CanUint(), "SetUint"), x) }
func (v Value) SetFloat(x float64) { v.typ.putFloat(setting[float64](v, v.CanFloat(), "SetFloat"), x) }

func (v Value) SetComplex(x complex128) {
	v.typ.putComplex(setting[complex128](v, v.CanComplex(), "SetComplex"), x)
}

func (v Value) SetPointer(x unsafe.Pointer) {
	p := v.settable(v.Kind() == UnsafePointer, "SetPointer")
	failsOnNil()
	*(*unsafe.Pointer)(p) = x
}

func (t *rtype) putInteger(p unsafe.Pointer, x uint64) {
	switch t.size {
	case 8:
		*(*uint64)(p) = x
	case 4:
		*(*uint32)(p) = uint32(x)
	case 2:
		*(*uint16)(p) = uint16(x)
	default:
		*(*uint8)(p) = uint8(x)
	}
}

func (t *rtype) putFloat(p unsafe.Pointer, x float64) {
	if t.kind == Float32 {
		*(*float32)(p) = float32(x)
	} else {
		*(*float64)(p) = x
	}
}

func (t *rtype) putComplex(p unsafe.Pointer, x complex128) {
	if t.kind == Complex64 {
		*(*complex64)(p) = complex64(x)
	} else {
		*(*complex128)(p) = x
	}
}

// typeIf gives the value's type, or panics that it is of the wrong kind.
func (v Value) typeIf(rightKind bool, method string) *rtype {
	if !rightKind {
		panic(v.wrongKind(method))
	}
	return v.typ
}

func (v Value) OverflowInt(x int64) bool { return v.typeIf(v.CanInt(), "OverflowInt").OverflowInt(x) }
func (v Value) OverflowUint(x uint64) bool {
	return v.typeIf(v.CanUint(), "OverflowUint").OverflowUint(x)
}

func (v Value) OverflowFloat(x float64) bool {
	return v.typeIf(v.CanFloat(), "OverflowFloat").OverflowFloat(x)
}

func (v Value) OverflowComplex(x complex128) bool {
	return v.typeIf(v.CanComplex(), "OverflowComplex").OverflowComplex(x)
}
