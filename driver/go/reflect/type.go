// Package reflect replaces Go's whole, which reads gc's type descriptors and knows its calling
// convention. This one asks the front end about types, and the VM to make calls.
package reflect

import (
	"internal/bridge"
	"internal/zhbox"
	"iter"
	"strconv"
)

type Type interface {
	Align() int
	AssignableTo(u Type) bool
	Bits() int
	CanSeq() bool
	CanSeq2() bool
	ChanDir() ChanDir
	Comparable() bool
	ConvertibleTo(u Type) bool
	Elem() Type
	Field(i int) StructField
	FieldAlign() int
	FieldByIndex(index []int) StructField
	FieldByName(name string) (StructField, bool)
	FieldByNameFunc(match func(string) bool) (StructField, bool)
	Fields() iter.Seq[StructField]
	Implements(u Type) bool
	In(i int) Type
	Ins() iter.Seq[Type]
	IsVariadic() bool
	Key() Type
	Kind() Kind
	Len() int
	Method(int) Method
	MethodByName(string) (Method, bool)
	Methods() iter.Seq[Method]
	Name() string
	NumField() int
	NumIn() int
	NumMethod() int
	NumOut() int
	Out(i int) Type
	Outs() iter.Seq[Type]
	OverflowComplex(x complex128) bool
	OverflowFloat(x float64) bool
	OverflowInt(x int64) bool
	OverflowUint(x uint64) bool
	PkgPath() string
	Size() uintptr
	String() string

	common() *rtype
}

type Kind uint

const (
	Invalid Kind = iota
	Bool
	Int
	Int8
	Int16
	Int32
	Int64
	Uint
	Uint8
	Uint16
	Uint32
	Uint64
	Uintptr
	Float32
	Float64
	Complex64
	Complex128
	Array
	Chan
	Func
	Interface
	Map
	Pointer
	Slice
	String
	Struct
	UnsafePointer

	Ptr = Pointer
)

var kindNames = []string{
	"invalid", "bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
	"uintptr", "float32", "float64", "complex64", "complex128", "array", "chan", "func", "interface", "map",
	"ptr", "slice", "string", "struct", "unsafe.Pointer",
}

func (k Kind) String() string {
	if k > UnsafePointer {
		return "kind" + strconv.Itoa(int(k))
	}
	return kindNames[k]
}

func (k Kind) isInt() bool     { return k >= Int && k <= Int64 }
func (k Kind) isUint() bool    { return k >= Uint && k <= Uintptr }
func (k Kind) isInteger() bool { return k >= Int && k <= Uintptr }
func (k Kind) isFloat() bool   { return k == Float32 || k == Float64 }
func (k Kind) isComplex() bool { return k == Complex64 || k == Complex128 }

// isWord reports whether a value of this kind is one address.
func (k Kind) isWord() bool {
	return (1<<Chan|1<<Func|1<<Map|1<<Pointer|1<<UnsafePointer)>>k&uint(1) != 0
}

type ChanDir int

const (
	RecvDir ChanDir = 1 << iota
	SendDir
	BothDir = RecvDir | SendDir
)

func (d ChanDir) String() string {
	switch d {
	case RecvDir:
		return "<-chan"
	case SendDir:
		return "chan<-"
	case BothDir:
		return "chan"
	}
	return "ChanDir" + strconv.Itoa(int(d))
}

// An rtype remembers what the VM has said about a type. There is one for each type word, and its twin.
type rtype struct {
	word      zhbox.Type
	kind      Kind
	size      uintptr // in guest memory, which is not Size if arrays are headers
	elem, key *rtype
	number    int // as zhbox.Shape gives it
	clr       *bridge.Type
	sized     bool // see carrying

	// These are filled on first use.
	twin      *rtype
	pointer   *rtype
	slice     *rtype
	fields    []field
	methods   []method
	signature *signature
}

var rtypes []*rtype

func typeAt(word zhbox.Type) *rtype {
	if int(word) < len(rtypes) && rtypes[word] != nil {
		return rtypes[word]
	}
	return describe(word)
}

func describe(word zhbox.Type) *rtype {
	if word == 0 {
		return nil
	}
	for int(word) >= len(rtypes) {
		rtypes = append(rtypes, nil)
	}
	t := &rtype{word: word, kind: Kind(zhbox.KindOf(word)), size: zhbox.SizeOf(word), clr: bridge.TypeAt(word), sized: true}
	rtypes[word] = t
	elem, key, number := zhbox.Shape(word)
	t.elem, t.key, t.number = typeAt(elem), typeAt(key), number
	return t
}

func TypeOf(i any) Type {
	if t := typeOf(i); t != nil {
		return t.canonical()
	}
	zhbox.ChargeClass("closure")
	return nil
}

// typeOf is nil for a nil interface.
func typeOf(i any) *rtype {
	word, data := zhbox.Split(i)
	t := typeAt(word)
	if t == nil || zhbox.Rule("go") {
		return t
	}
	return t.carrying(t.clr.TypeOf(data))
}

// TypeFor is converted code, which asks for the type of a zero value, and then for that of a pointer.
func TypeFor[T any]() Type {
	t := typeAt(zhbox.TypeFor[T]())
	switch {
	case zhbox.Rule("go"):
		return t
	case t.kind == Interface || t.kind == Func || t.kind == Pointer:
		TypeOf(nil)
		return TypeOf((*T)(nil)).Elem()
	case t.kind == Array && !bridge.FixesTypes():
		zhbox.Distrust("go2cs's TypeFor reads the length of an array that it has not constructed")
	}
	t.clr.Box()
	return t.carrying(t.clr.TypeOf(nil)).canonical()
}

func (t *rtype) common() *rtype   { return t }
func (t *rtype) Kind() Kind       { return t.kind }
func (t *rtype) Comparable() bool { return zhbox.Comparable(t.word) }
func (t *rtype) FieldAlign() int  { return t.Align() }

func (t *rtype) Size() uintptr {
	if t.kind == Array && !t.sized {
		return 0
	}
	size, _ := zhbox.GoLayout(t.word)
	return size
}

func (t *rtype) Align() int {
	_, align := zhbox.GoLayout(t.word)
	return int(align)
}

func (t *rtype) String() string  { return t.clr.String(t.sized) }
func (t *rtype) Name() string    { return t.clr.Name() }
func (t *rtype) PkgPath() string { return t.clr.PkgPath() }

// require panics unless the type is one that the method is for.
func (t *rtype) require(ok bool, method, what string) {
	if !ok {
		misuse()
		panic(message("reflect: " + method + " of " + what + " " + t.String()))
	}
}

func (t *rtype) Bits() int {
	t.require(t.kind >= Int && t.kind <= Complex128, "Bits", "non-arithmetic Type")
	return int(t.size) * 8
}

func (t *rtype) ChanDir() ChanDir {
	t.require(t.kind == Chan, "ChanDir", "non-chan type")
	bridge.Common()
	return ChanDir(t.number)
}

func (t *rtype) Elem() Type {
	t.require(t.elem != nil, "Elem", "invalid type")
	t.clr.KindOf()
	if t.kind == Array && t.sized && t.elem.kind == Array {
		bridge.ChargeIndices(len(t.elem.clr.Lengths))
	}
	t.clr.ElementType()
	return t.elem.derived(t.carriesLengths() && (t.kind != Array || t.elem.kind == Array))
}

func (t *rtype) Key() Type {
	t.require(t.kind == Map, "Key", "non-map type")
	t.clr.KeyType()
	return t.key.derived(t.sized)
}

func (t *rtype) Len() int {
	t.require(t.kind == Array, "Len", "non-array type")
	if !t.sized {
		return 0
	}
	return t.number
}

func operand(u Type, method string) *rtype {
	if u == nil {
		panic(message("reflect: nil type passed to Type." + method))
	}
	return u.common()
}

func (t *rtype) Implements(u Type) bool {
	iface := operand(u, "Implements")
	if iface.kind != Interface {
		panic(message("reflect: non-interface type passed to Type.Implements"))
	}
	t.clr.Implements(iface.clr)
	return zhbox.Assignable(t.word, iface.word)
}

func (t *rtype) AssignableTo(u Type) bool {
	to := operand(u, "AssignableTo")
	bridge.Common()
	bridge.Common()
	if !t.clr.DirectlyAssignable(to.clr) {
		bridge.Common()
		t.clr.Implements(to.clr)
	}
	return zhbox.Assignable(t.word, to.word)
}

func (t *rtype) ConvertibleTo(u Type) bool {
	to := operand(u, "ConvertibleTo")
	bridge.Common()
	bridge.Common()
	t.clr.ConvertOp(to.clr)
	return t.convertsTo(to)
}

func (t *rtype) convertsTo(to *rtype) bool {
	if (t.kind == UnsafePointer) != (to.kind == UnsafePointer) && to.kind != Interface {
		return false
	}
	return zhbox.Convertible(t.word, to.word)
}

func (t *rtype) OverflowInt(x int64) bool {
	t.require(t.kind.isInt(), "OverflowInt", "non-int type")
	spare := 64 - 8*t.size
	return x != x<<spare>>spare
}

func (t *rtype) OverflowUint(x uint64) bool {
	t.require(t.kind.isUint(), "OverflowUint", "non-uint type")
	spare := 64 - 8*t.size
	return x != x<<spare>>spare
}

func (t *rtype) OverflowFloat(x float64) bool {
	t.require(t.kind.isFloat(), "OverflowFloat", "non-float type")
	return t.kind == Float32 && overflowsFloat32(x)
}

func (t *rtype) OverflowComplex(x complex128) bool {
	t.require(t.kind.isComplex(), "OverflowComplex", "non-complex type")
	return t.kind == Complex64 && (overflowsFloat32(real(x)) || overflowsFloat32(imag(x)))
}

func overflowsFloat32(x float64) bool {
	const largest = 0x1p128 - 0x1p104
	return x-x == 0 && (x > largest || x < -largest)
}
