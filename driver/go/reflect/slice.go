package reflect

import (
	"internal/bridge"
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
	n := v.len()
	v.liveText()
	return n
}

// liveText is live, and takes a string out of its wrapper.
func (v Value) liveText() {
	if v.live(); v.Kind() == String {
		v.typ.clr.Unwrap()
	}
}

func (v Value) len() int {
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
	v.live()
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
	if misuse(); v.typ.elem.kind != Array {
		panic(message("reflect: call of reflect.Value." + method + " on ptr to non-array Value"))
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
		if kind == Slice && !bridge.FixesChecks() {
			kind = Array
		}
		panic(message("reflect: " + kind.String() + " index out of range"))
	}
	if kind == String {
		elem = typeAt(zhbox.TypeFor[byte]())
	}
	v.typ.clr.ElementType()
	v.liveText()
	sized := kind == Array && v.typ.sized && elem.kind == Array
	if sized {
		bridge.ChargeIndices(len(elem.clr.Lengths))
	}
	if f&flagAddressable == 0 {
		elem.clr.Box()
	} else if elem.clr.ChargeElementBox(); kind == Array {
		// The box of an array gives out that of an element, and boxes its header twice to do so.
		v.live()
		v.live()
	}
	return elem.described(sized).at(elem.step(h.Data, i), f)
}

func (v Value) Slice(i, j int) Value {
	if v.Kind() != String {
		return v.slice("Slice", i, j, -1)
	}
	s := v.string()
	if i < 0 || j < i || j > len(s) {
		panic(message("reflect.Value.Slice: string slice index out of bounds"))
	}
	part := new(string)
	*part = s[i:j]
	v.typ.clr.ElementType()
	v.liveText()
	text := bridge.TypeFor[string]()
	if text.Box(); v.typ.clr.IsWrapper() {
		text.Box()
		bridge.Convert(text, v.typ.clr)
	}
	return v.typ.described(false).at(unsafe.Pointer(part), v.flag.readOnly())
}

func (v Value) Slice3(i, j, k int) Value { return v.slice("Slice3", i, j, k) }

func (v Value) slice(method string, i, j, k int) Value {
	t := v.typ
	if v.Kind() != Array {
		v.mustBe(Slice, method)
	} else if t = t.elem.sliceOf(); !v.CanAddr() {
		panic(message("reflect.Value." + method + ": slice of unaddressable array"))
	}
	h := v.elements()
	if method == "Slice" {
		k = h.Cap
	}
	if i < 0 || j < i || k < j || k > h.Cap {
		panic(message("reflect.Value." + method + ": slice index out of bounds"))
	}
	if k > i {
		h.Data = t.elem.step(h.Data, i)
	}
	if !zhbox.Rule("go") {
		if v.Kind() == Array && v.typ.clr.IsWrapper() && isMissing() {
			crash("InvalidOperationException", "SliceWindow: unsupported container")
		}
		if plain := v.window(); !bridge.FixesTypes() {
			t = plain
		}
		bridge.MakeGenericType()
	}
	return t.described(false).sliceValue(header{h.Data, j - i, k - i}, v.flag.readOnly())
}

// window charges for a new header over the elements of an array or a slice. Its type has no name.
func (v Value) window() *rtype {
	plain := v.typ.elem.sliceOf()
	v.typ.clr.ElementType()
	v.live()
	v.typ.clr.View()
	plain.clr.Box()
	return plain
}

func (v Value) Bytes() []byte {
	if v.Kind() != Array {
		v.mustBe(Slice, "Bytes")
	}
	if v.typ.elem.kind != Uint8 {
		panic(message("reflect.Value.Bytes of non-byte " + v.Kind().String()))
	}
	if v.live(); v.Kind() == Slice {
		v.live()
		v.typ.clr.View()
		return *(*[]byte)(v.ptr)
	}
	if !v.CanAddr() {
		panic(message("reflect.Value.Bytes of unaddressable byte array"))
	}
	if v.typ.clr.IsWrapper() {
		failsWith("reflect.Value.Bytes of non-byte slice")
	}
	return unsafe.Slice((*byte)(v.elements().Data), v.typ.number)
}

func (v Value) SetBytes(x []byte) {
	p := unsafe.Pointer(v.settableSlice("SetBytes"))
	if v.typ.elem.kind != Uint8 {
		panic(message("reflect.Value.SetBytes of non-byte slice"))
	}
	plain := v.typ.elem.sliceOf().clr
	plain.Box()
	bridge.Marshal(plain, v.typ.clr)
	*(*[]byte)(p) = x
}

func (v Value) SetLen(n int) {
	h := v.settableSlice("SetLen")
	if uint(n) > uint(h.Cap) {
		panic(message("reflect: slice length out of range in SetLen"))
	}
	bridge.Convert(v.window().clr, v.typ.clr)
	h.Len = n
}

func (v Value) SetCap(n int) {
	h := v.settableSlice("SetCap")
	failsOnNil()
	if n < h.Len || n > h.Cap {
		panic(message("reflect: slice capacity out of range in SetCap"))
	}
	h.Cap = n
}

func (v Value) Grow(n int) {
	v.settableSlice("Grow")
	v.typ.clr.ElementType()
	v.live()
	v.typ.clr.View()
	v.grow(n)
}

func (v Value) grow(n int) {
	h := v.header()
	switch {
	case n < 0:
		panic(message("reflect.Value.Grow: negative len"))
	case h.Len+n < 0:
		panic(message("reflect.Value.Grow: slice overflow"))
	case h.Len+n > h.Cap:
		grown := v.grown(h.Len + n)
		h.Data, h.Cap = grown.Data, grown.Cap
	}
}

// grown is a copy of the slice that has room for n elements. go2cs doubles the capacity until it is enough.
func (v Value) grown(n int) header {
	h, elem := *v.header(), v.typ.elem
	if zhbox.Rule("go") {
		return growslice(header{h.Data, h.Cap, h.Cap}, n, elem.word)
	}
	capacity := h.Cap
	for capacity > 0 && capacity < n {
		capacity *= 2
	}
	grown := makeslice(elem.word, h.Len, max(capacity, n))
	zhbox.Memmove(grown.Data, h.Data, uintptr(h.Len)*elem.size)
	elem.prepare(grown)
	plain := elem.sliceOf().clr
	elem.clr.ChargeBacking(grown.Cap, false)
	plain.Box()
	bridge.Convert(plain, v.typ.clr)
	return grown
}

// prepare makes the arrays in a new backing.
func (t *rtype) prepare(h header) {
	if !zhbox.Rule("go") {
		t.clr.LeaveUnconstructed()
		zhbox.Detach(t.word, h.Data, h.Cap)
	}
}

// lengthened is a copy of the slice with n more elements.
func (v Value) lengthened(n int, method string) Value {
	v.mustBe(Slice, method)
	v.mustBeExported(method)
	failsOnNil()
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
		panic(message(context + ": " + a.String() + " != " + b.String()))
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
	if !zhbox.Rule("go") {
		if dst.typ.clr.ElementType(); src.Kind() != String {
			src.typ.clr.ElementType()
		}
		dst.live()
		src.live()
		for range n {
			elem.clr.Box()
		}
	}
	zhbox.Memmove(to.Data, from.Data, uintptr(n)*elem.size)
	zhbox.Detach(elem.word, to.Data, n)
	return n
}

func MakeSlice(typ Type, len, cap int) Value {
	t := typ.common()
	switch {
	case t.kind != Slice:
		panic(message("reflect.MakeSlice of non-slice type"))
	case len < 0:
		panic(message("reflect.MakeSlice: negative len"))
	case cap < 0:
		panic(message("reflect.MakeSlice: negative cap"))
	case len > cap:
		panic(message("reflect.MakeSlice: len > cap"))
	}
	t.clr.Box()
	t.elem.clr.ChargeBacking(cap, true)
	return t.described(false).newSlice(len, cap)
}

func (t *rtype) newSlice(len, cap int) Value {
	h := makeslice(t.elem.word, len, cap)
	t.elem.prepare(h)
	return t.sliceValue(h, 0)
}

func SliceAt(typ Type, p unsafe.Pointer, n int) Value {
	notImplemented("unsafeslice")
	_ = unsafe.Slice((*byte)(p), n)
	return typ.common().sliceOf().sliceValue(header{p, n, n}, 0)
}

func Swapper(slice any) func(i, j int) {
	v := ValueOf(slice)
	if v.Kind() != Slice {
		panic(&ValueError{"Swapper", v.Kind()})
	}
	if v.len() > 1 {
		failsOnNil()
	}
	return reflectlite.Swapper(slice)
}

func (v Value) Clear() {
	if v.Kind() == Map {
		failsWith("can't call pointer on a non-pointer Value")
		zhbox.MapClear(v.word())
		return
	}
	v.mustBe(Slice, "Clear")
	failsOnNil()
	v.typ.elem.clear(v.header().Data, v.header().Len)
}
