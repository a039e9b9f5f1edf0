package reflect

import (
	"internal/bridge"
	"internal/zhbox"
	"strconv"
	"unsafe"
)

func (v Value) CanConvert(t Type) bool {
	if !v.Type().ConvertibleTo(t) {
		return false
	}
	array := v.arrayWanted(t.common())
	return array == nil || array.number <= v.len()
}

// arrayWanted is the array type, if the conversion is from a slice to an array or to a pointer to one.
func (v Value) arrayWanted(t *rtype) *rtype {
	if t.kind == Pointer {
		t = t.elem
	}
	if v.Kind() == Slice && t.kind == Array {
		return t
	}
	return nil
}

func (v Value) Convert(t Type) Value {
	to := t.common()
	v.mustBeValid("Type")
	if !v.typ.convertsTo(to) || !zhbox.Rule("go") && !bridge.Convert(v.object(), to.clr) && isMissing() {
		panic(message("reflect.Value.Convert: value of type " + v.typ.String() + " cannot be converted to type " + to.String()))
	}
	return v.convert(to.described(to.sized))
}

func (v Value) convert(to *rtype) Value {
	f := v.flag.readOnly()
	switch array := v.arrayWanted(to); {
	case array != nil:
		return v.sliceToArray(array, to)
	case to.kind == Interface:
		return v.assignTo(to, "reflect.Value.Convert")
	case to.kind.isWord():
		return to.of(v.word(), f)
	case to.kind == v.Kind():
		return to.copyOf(v.ptr, f)
	}
	p := zhbox.New(to.word, 1)
	switch {
	case to.kind == String:
		*(*string)(p) = v.toString()
	case to.kind == Slice && to.elem.kind == Uint8:
		*(*[]byte)(p) = []byte(v.string())
	case to.kind == Slice:
		*(*[]rune)(p) = []rune(v.string())
	case to.kind.isComplex():
		to.putComplex(p, v.complex())
	case to.kind.isFloat():
		to.putFloat(p, toNumber[float64](v))
	case to.kind.isInt():
		to.putInteger(p, uint64(toNumber[int64](v)))
	default:
		to.putInteger(p, toNumber[uint64](v))
	}
	return to.at(p, f)
}

func toNumber[N int64 | uint64 | float64](v Value) N {
	switch {
	case v.CanInt():
		return N(v.int())
	case v.CanUint():
		return N(v.uint())
	}
	return N(v.float())
}

func (v Value) toString() string {
	switch {
	case v.Kind() != Slice:
		return string(rune(min(toNumber[uint64](v), 1<<30)))
	case v.typ.elem.kind == Uint8:
		return string(*(*[]byte)(v.ptr))
	}
	return string(*(*[]rune)(v.ptr))
}

func (v Value) sliceToArray(array, to *rtype) Value {
	h := v.header()
	if array.number > h.Len {
		what := "array"
		if to.kind == Pointer {
			what = "pointer to array"
		}
		panic(message("reflect: cannot convert slice with length " + strconv.Itoa(h.Len) + " to " + what +
			" with length " + strconv.Itoa(array.number)))
	}
	p := h.Data
	if !zhbox.Rule("inline-arrays") && (p != nil || to == array) {
		p = zhbox.New(array.word, 1)
		*(*unsafe.Pointer)(p) = h.Data
	}
	if to == array {
		return array.copyOf(p, v.flag.readOnly())
	}
	return to.of(p, v.flag.readOnly())
}

func TypeAssert[T any](v Value) (T, bool) {
	x, ok := v.Interface().(T)
	return x, ok
}
