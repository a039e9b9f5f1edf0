package reflect

import (
	"internal/reflectlite"
	"internal/zhbox"
	"unsafe"
)

type SliceHeader struct {
	Data uintptr
	Len  int
	Cap  int
}

type StringHeader struct {
	Data uintptr
	Len  int
}

type header = zhbox.SliceHeader

//go:linkname growslice runtime.growslice
func growslice(s header, newLen int, elem zhbox.Type) header

//go:linkname makeslice runtime.makeslice
func makeslice(elem zhbox.Type, len, cap int) header

func (v Value) header() *header { return (*header)(v.ptr) }

func (v Value) settableSlice(method string) *header {
	v.mustBeSettable(method)
	v.mustBe(Slice, method)
	return v.header()
}

// elements views an array, a slice or a string as a slice.
func (v Value) elements() header {
	switch v.Kind() {
	case Array:
		return header{zhbox.Elements(v.typ.word, v.ptr), v.typ.number, v.typ.number}
	case String:
		return header{v.header().Data, v.header().Len, v.header().Len}
	}
	return *v.header()
}

func (t *rtype) sliceValue(h header, f flag) Value {
	stored := new(header)
	*stored = h
	return t.at(unsafe.Pointer(stored), f)
}

// step is the address of element i, of type t, counting from p.
func (t *rtype) step(p unsafe.Pointer, i int) unsafe.Pointer { return unsafe.Add(p, uintptr(i)*t.size) }

func (v Value) Len() int {
	switch v.Kind() {
	case Slice, String:
		return v.header().Len
	case Map:
		return mapLen(v.word())
	case Chan:
		return chanlen(v.word())
	}
	return v.arrayLen("Len")
}

func (v Value) Cap() int {
	switch v.Kind() {
	case Slice:
		return v.header().Cap
	case Chan:
		return chancap(v.word())
	}
	return v.arrayLen("Cap")
}

func (v Value) arrayLen(method string) int {
	if v.Kind() != Pointer {
		v.mustBe(Array, method)
		return v.typ.number
	}
	if v.typ.elem.kind != Array {
		panic("reflect: call of reflect.Value." + method + " on ptr to non-array Value")
	}
	return v.typ.elem.number
}

func (v Value) Index(i int) Value {
	kind, f := v.Kind(), v.flag.readOnly()
	switch kind {
	case Slice:
		f |= flagAddressable
	case Array:
		f |= v.flag & flagAddressable
	default:
		v.mustBe(String, "Index")
	}
	h, elem := v.elements(), v.typ.elem
	if uint(i) >= uint(h.Len) {
		panic("reflect: " + kind.String() + " index out of range")
	}
	if kind == String {
		elem = typeAt(zhbox.TypeFor[byte]())
	}
	if f&flagAddressable != 0 {
		zhbox.ChargeElementBox[any]()
	}
	return elem.at(elem.step(h.Data, i), f)
}

func (v Value) Slice(i, j int) Value {
	if v.Kind() != String {
		return v.slice("Slice", i, j, -1)
	}
	s := v.String()
	if i < 0 || j < i || j > len(s) {
		panic("reflect.Value.Slice: string slice index out of bounds")
	}
	part := new(string)
	*part = s[i:j]
	return v.typ.at(unsafe.Pointer(part), v.flag.readOnly())
}

func (v Value) Slice3(i, j, k int) Value { return v.slice("Slice3", i, j, k) }

func (v Value) slice(method string, i, j, k int) Value {
	t := v.typ
	if v.Kind() != Array {
		v.mustBe(Slice, method)
	} else if t = compose(Slice, t.elem, 0, 0); !v.CanAddr() {
		panic("reflect.Value." + method + ": slice of unaddressable array")
	}
	h := v.elements()
	if method == "Slice" {
		k = h.Cap
	}
	if i < 0 || j < i || k < j || k > h.Cap {
		panic("reflect.Value." + method + ": slice index out of bounds")
	}
	if k > i {
		h.Data = t.elem.step(h.Data, i)
	}
	return t.sliceValue(header{h.Data, j - i, k - i}, v.flag.readOnly())
}

func (v Value) Bytes() []byte {
	if v.Kind() != Array {
		v.mustBe(Slice, "Bytes")
	}
	if v.typ.elem.kind != Uint8 {
		panic("reflect.Value.Bytes of non-byte " + v.Kind().String())
	}
	if v.Kind() == Slice {
		return *(*[]byte)(v.ptr)
	}
	if !v.CanAddr() {
		panic("reflect.Value.Bytes of unaddressable byte array")
	}
	return unsafe.Slice((*byte)(v.elements().Data), v.typ.number)
}

func (v Value) SetBytes(x []byte) {
	p := unsafe.Pointer(v.settableSlice("SetBytes"))
	if v.typ.elem.kind != Uint8 {
		panic("reflect.Value.SetBytes of non-byte slice")
	}
	*(*[]byte)(p) = x
}

func (v Value) SetLen(n int) {
	h := v.settableSlice("SetLen")
	if uint(n) > uint(h.Cap) {
		panic("reflect: slice length out of range in SetLen")
	}
	h.Len = n
}

func (v Value) SetCap(n int) {
	h := v.settableSlice("SetCap")
	if n < h.Len || n > h.Cap {
		panic("reflect: slice capacity out of range in SetCap")
	}
	h.Cap = n
}

func (v Value) Grow(n int) {
	v.settableSlice("Grow")
	v.grow(n)
}

func (v Value) grow(n int) {
	h, elem := v.header(), v.typ.elem
	switch {
	case n < 0:
		panic("reflect.Value.Grow: negative len")
	case h.Len+n < 0:
		panic("reflect.Value.Grow: slice overflow")
	case h.Len+n > h.Cap:
		grown := growslice(header{h.Data, h.Cap, h.Cap}, h.Len+n, elem.word)
		elem.prepare(grown)
		h.Data, h.Cap = grown.Data, grown.Cap
	}
}

// prepare charges for a new backing, and makes the arrays in it.
func (t *rtype) prepare(h header) {
	if !zhbox.Rule("go") {
		zhbox.ChargeBacking[byte](h.Cap*zhbox.ElementBytes(t.word), true)
		zhbox.Detach(t.word, h.Data, h.Cap)
	}
}

// lengthened is a copy of the slice with n more elements.
func (v Value) lengthened(n int, method string) Value {
	v.mustBe(Slice, method)
	v.mustBeExported(method)
	longer := v.typ.sliceValue(*v.header(), 0)
	longer.grow(n)
	longer.header().Len += n
	return longer
}

func Append(s Value, x ...Value) Value {
	longer := s.lengthened(len(x), "Append")
	elem := s.typ.elem
	for i, each := range x {
		elem.at(elem.step(longer.header().Data, s.header().Len+i), flagAddressable).Set(each)
	}
	return longer
}

func AppendSlice(s, t Value) Value {
	t.mustBe(Slice, "AppendSlice")
	longer := s.lengthened(t.Len(), "AppendSlice")
	mustMatch("reflect.AppendSlice", s.typ.elem, t.typ.elem)
	Copy(longer.Slice(s.Len(), longer.Len()), t)
	return longer
}

func mustMatch(context string, a, b *rtype) {
	if a != b {
		panic(context + ": " + a.String() + " != " + b.String())
	}
}

func Copy(dst, src Value) int {
	if dst.Kind() == Array {
		dst.mustBeSettable("Copy")
	} else if dst.Kind() != Slice {
		panic(&ValueError{"reflect.Copy", dst.Kind()})
	}
	dst.mustBeExported("Copy")
	elem := dst.typ.elem
	if src.Kind() == Array || src.Kind() == Slice {
		mustMatch("reflect.Copy", elem, src.typ.elem)
	} else if src.Kind() != String || elem.kind != Uint8 {
		panic(&ValueError{"reflect.Copy", src.Kind()})
	}
	src.mustBeExported("Copy")
	to, from := dst.elements(), src.elements()
	n := min(to.Len, from.Len)
	zhbox.Memmove(to.Data, from.Data, uintptr(n)*elem.size)
	zhbox.Detach(elem.word, to.Data, n)
	return n
}

func MakeSlice(typ Type, len, cap int) Value {
	t := typ.common()
	switch {
	case t.kind != Slice:
		panic("reflect.MakeSlice of non-slice type")
	case len < 0:
		panic("reflect.MakeSlice: negative len")
	case cap < 0:
		panic("reflect.MakeSlice: negative cap")
	case len > cap:
		panic("reflect.MakeSlice: len > cap")
	}
	h := makeslice(t.elem.word, len, cap)
	t.elem.prepare(h)
	return t.sliceValue(h, 0)
}

func SliceAt(typ Type, p unsafe.Pointer, n int) Value {
	_ = unsafe.Slice((*byte)(p), n)
	return compose(Slice, typ.common(), 0, 0).sliceValue(header{p, n, n}, 0)
}

func Swapper(slice any) func(i, j int) {
	if kind := ValueOf(slice).Kind(); kind != Slice {
		panic(&ValueError{"Swapper", kind})
	}
	return reflectlite.Swapper(slice)
}

func (v Value) Clear() {
	if v.Kind() == Map {
		zhbox.MapClear(v.word())
		return
	}
	v.mustBe(Slice, "Clear")
	v.typ.elem.clear(v.header().Data, v.header().Len)
}
