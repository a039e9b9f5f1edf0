package reflect

import (
	"internal/bridge"
	"internal/zhbox"
	"unsafe"
)

// A Value's ptr is the address of the value, unless that is one address itself and is not indirect.
// Only addressable values ever change.
type Value struct {
	typ  *rtype
	ptr  unsafe.Pointer
	flag flag
}

// A flag is a Kind and these bits.
type flag uintptr

const (
	flagKind        flag = 31
	flagUnexported  flag = 32  // reached through a field that is not exported
	flagEmbedded    flag = 64  // is such a field, but embedded, so its own exported fields are free
	flagIndirect    flag = 128 // ptr is the address of a one-word value
	flagAddressable flag = 256

	flagReadOnly = flagUnexported | flagEmbedded
)

// readOnly is what the parts of a value inherit.
func (f flag) readOnly() flag {
	if f&flagReadOnly != 0 {
		return flagUnexported
	}
	return 0
}

type ValueError struct {
	Method string
	Kind   Kind
}

func (e *ValueError) Error() string {
	if e.Kind == Invalid {
		return "reflect: call of " + e.Method + " on zero Value"
	}
	return "reflect: call of " + e.Method + " on " + e.Kind.String() + " Value"
}

func (v Value) wrongKind(method string) *ValueError {
	misuse()
	return &ValueError{"reflect.Value." + method, v.Kind()}
}

func (v Value) mustBe(kind Kind, method string) {
	if Kind(v.flag&flagKind) != kind {
		panic(v.wrongKind(method))
	}
}

func (v Value) mustBeValid(method string) {
	if v.flag == 0 {
		panic(v.wrongKind(method))
	}
}

func (v Value) mustBeExported(method string) {
	v.mustBeValid(method)
	if v.flag&flagReadOnly != 0 {
		misuse()
		panic(message("reflect: reflect.Value." + method + " using value obtained using unexported field"))
	}
}

func (v Value) mustBeSettable(method string) {
	if !v.CanSet() {
		v.mustBeExported(method)
		misuse()
		panic(message("reflect: reflect.Value." + method + " using unaddressable value"))
	}
}

// at is the value of type t that is stored at p.
func (t *rtype) at(p unsafe.Pointer, f flag) Value {
	return Value{t, p, f | flagIndirect | flag(t.kind)}
}

// of is the value of a one-word type.
func (t *rtype) of(word unsafe.Pointer, f flag) Value { return Value{t, word, f | flag(t.kind)} }

// copyOf is the value that is at p now.
func (t *rtype) copyOf(p unsafe.Pointer, f flag) Value {
	if t.kind.isWord() {
		return t.of(*(*unsafe.Pointer)(p), f)
	}
	v := t.at(zhbox.New(t.word, 1), f)
	t.at(p, 0).storeAt(v.ptr)
	return v
}

// word is the value, which is one address. Both spellings of nil give nil.
func (v Value) word() unsafe.Pointer {
	p := v.ptr
	if v.flag&flagIndirect != 0 {
		p = *(*unsafe.Pointer)(p)
	}
	if (*byte)(p) == nil {
		return nil
	}
	return p
}

// storeAt copies the value to p.
func (v Value) storeAt(p unsafe.Pointer) {
	if v.flag&flagIndirect == 0 {
		*(*unsafe.Pointer)(p) = v.ptr
		return
	}
	zhbox.Memmove(p, v.ptr, v.typ.size)
	if !zhbox.Rule("inline-arrays") {
		zhbox.Detach(v.typ.word, p, 1)
	}
}

// address is where the value or a copy of it can be read.
func (v Value) address() unsafe.Pointer {
	if v.flag&flagIndirect != 0 {
		return v.ptr
	}
	p := zhbox.New(v.typ.word, 1)
	v.storeAt(p)
	return p
}

func ValueOf(i any) Value {
	t := typeOf(i)
	if t == nil {
		return Value{}
	}
	t.clr.KindOf()
	return t.unpack(i)
}

// unpack is the value in an interface, which has this type.
func (t *rtype) unpack(i any) Value {
	word, data := zhbox.Split(i)
	if t.kind.isWord() {
		return t.of(data, 0)
	}
	if t.size <= 8 {
		data = zhbox.New(word, 1)
		zhbox.Unpack(i, data)
	}
	return t.at(data, 0)
}

func (v Value) Interface() (i any) {
	v.mustBeValid("Interface")
	if v.flag&flagReadOnly != 0 && bridge.FixesChecks() {
		panic(message("reflect.Value.Interface: cannot return value obtained from unexported field or method"))
	}
	v.live()
	return v.pack()
}

func (v Value) pack() any {
	switch {
	case v.flag&flagIndirect == 0:
		return zhbox.Join(v.typ.word, v.ptr)
	case v.typ.kind == Interface:
		return *(*any)(v.ptr)
	case !zhbox.Rule("inline-arrays") && v.typ.kind >= Array:
		return zhbox.Pack(v.typ.word, v.typ.copyOf(v.ptr, 0).address())
	}
	return zhbox.Pack(v.typ.word, v.ptr)
}

func (v Value) InterfaceData() [2]uintptr {
	v.mustBe(Interface, "InterfaceData")
	words := (*zhbox.Words)(v.ptr)
	return [2]uintptr{uintptr(words.Type), uintptr(words.Data)}
}

// assignTo gives the value as a t.
func (v Value) assignTo(t *rtype, context string) Value {
	switch {
	case v.typ.word == t.word:
		return v
	case !zhbox.Assignable(v.typ.word, t.word):
		panic(message(context + ": value of type " + v.typ.String() + " is not assignable to type " + t.String()))
	case t.kind == Interface:
		held := new(any)
		*held = v.pack()
		return t.at(unsafe.Pointer(held), v.flag.readOnly())
	}
	v.typ = t
	return v
}

func (v Value) Kind() Kind    { return Kind(v.flag & flagKind) }
func (v Value) IsValid() bool { return v.flag != 0 }
func (v Value) CanAddr() bool { return v.flag&flagAddressable != 0 }
func (v Value) CanSet() bool  { return v.flag&(flagAddressable|flagReadOnly) == flagAddressable }

func (v Value) CanInterface() bool {
	v.mustBeValid("CanInterface")
	return v.flag&flagReadOnly == 0
}

func (v Value) Type() Type {
	v.mustBeValid("Type")
	return v.typ.canonical()
}

func (v Value) Addr() Value {
	if !v.CanAddr() {
		panic(message("reflect.Value.Addr of unaddressable value"))
	}
	t := v.typ.pointerTo()
	return t.carrying(t.clr.TypeOf(v.ptr)).of(v.ptr, v.flag&flagReadOnly)
}

func (v Value) UnsafeAddr() uintptr {
	v.mustBeValid("UnsafeAddr")
	if !v.CanAddr() {
		panic(message("reflect.Value.UnsafeAddr of unaddressable value"))
	}
	if isMissing() {
		return 0
	}
	return uintptr(v.ptr)
}

func (v Value) Elem() Value {
	switch v.Kind() {
	case Interface:
		inner := ValueOf(*(*any)(v.ptr))
		if inner.flag != 0 && bridge.FixesChecks() {
			inner.flag |= v.flag.readOnly()
		}
		return inner
	case Pointer:
		if p := v.word(); p != nil {
			v.typ.clr.PointeeType()
			sized := v.typ.carriesLengths() || v.typ.elem.clr.Inspect(p)
			return v.typ.elem.described(sized).at(p, v.flag&flagReadOnly|flagAddressable)
		}
		return Value{}
	}
	panic(v.wrongKind("Elem"))
}

func Indirect(v Value) Value {
	if v.Kind() == Pointer {
		return v.Elem()
	}
	return v
}

func (v Value) IsNil() bool {
	isNil := v.isNil()
	v.live()
	v.typ.clr.IsNil()
	return isNil
}

func (v Value) isNil() bool {
	switch kind := v.Kind(); {
	case kind.isWord():
		return v.word() == nil
	case kind == Interface || kind == Slice:
		return *(*uintptr)(v.ptr) == 0
	}
	panic(v.wrongKind("IsNil"))
}

func (v Value) Pointer() uintptr { return uintptr(v.token("Pointer")) }

func (v Value) UnsafePointer() unsafe.Pointer {
	zhbox.ChargeClass("unsafe-pointer")
	return v.token("UnsafePointer")
}

// token is target. go2cs has a number for the object instead, which it enters in a table of weak references.
func (v Value) token(method string) unsafe.Pointer {
	p := v.target(method)
	v.live()
	if v.Kind() == Slice {
		v.typ.clr.SliceData(p == nil)
	} else if v.Kind() == Map {
		v.typ.clr.Unwrap()
	}
	if p != nil {
		zhbox.ChargeOpaque("the table of pointers that reflection has numbered")
	}
	return p
}

func (v Value) target(method string) unsafe.Pointer {
	switch kind := v.Kind(); {
	case kind == Func && v.word() != nil:
		return unsafe.Pointer(zhbox.FuncPC(v.word()))
	case kind.isWord():
		return v.word()
	case kind == Slice || kind == String:
		return *(*unsafe.Pointer)(v.ptr)
	}
	panic(v.wrongKind(method))
}

func (v Value) Set(x Value) {
	v.mustBeSettable("Set")
	x.mustBeExported("Set")
	x.marshalTo(v.typ, "reflect.Set").storeAt(v.ptr)
}

func (v Value) SetZero() {
	v.mustBeSettable("SetZero")
	v.typ.clr.ZeroValue(v.typ.sized)
	v.typ.clear(v.ptr, 1)
}

func (t *rtype) clear(p unsafe.Pointer, n int) {
	zhbox.Memclr(p, uintptr(n)*t.size)
	zhbox.Detach(t.word, p, n)
}

func Zero(typ Type) Value {
	if typ == nil {
		panic(message("reflect: Zero(nil)"))
	}
	t := typ.common()
	t.clr.ZeroValue(t.sized)
	return t.described(t.sized).zero(0)
}

func (t *rtype) zero(f flag) Value {
	if t.kind.isWord() {
		return t.of(nil, f)
	}
	return t.at(zhbox.NewZero(t.word, 1), f)
}

func New(typ Type) Value {
	if typ == nil {
		panic(message("reflect: New(nil)"))
	}
	t := typ.common()
	t.clr.ZeroValue(t.sized)
	t.clr.ChargeBox()
	bridge.MakeGenericType()
	return t.pointerTo().described(false).of(zhbox.NewZero(t.word, 1), 0)
}

func NewAt(typ Type, p unsafe.Pointer) Value {
	notImplemented("typelinks")
	return typ.common().pointerTo().of(p, 0)
}
