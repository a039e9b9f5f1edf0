// Package reflect replaces Go's whole, which reads gc's type descriptors and knows its calling
// convention. This one asks the front end about types, and the VM to make calls.
package reflect

import (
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

// An rtype remembers what the VM has said about a type. There is one for each type word.
type rtype struct {
	word      zhbox.Type
	kind      Kind
	size      uintptr // in guest memory, which is not Size if arrays are headers
	elem, key *rtype
	number    int // as zhbox.Shape gives it

	// These are filled on first use.
	text      string
	pointer   *rtype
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
	t := &rtype{word: word, kind: Kind(zhbox.KindOf(word)), size: zhbox.SizeOf(word)}
	rtypes[word] = t
	elem, key, number := zhbox.Shape(word)
	t.elem, t.key, t.number = typeAt(elem), typeAt(key), number
	return t
}

func TypeOf(i any) Type {
	word, _ := zhbox.Split(i)
	if word == 0 {
		return nil
	}
	zhbox.ChargeOpaque("reflection")
	return typeAt(word)
}

func TypeFor[T any]() Type {
	zhbox.ChargeOpaque("reflection")
	return typeAt(zhbox.TypeFor[T]())
}

func (t *rtype) common() *rtype   { return t }
func (t *rtype) Kind() Kind       { return t.kind }
func (t *rtype) Comparable() bool { return zhbox.Comparable(t.word) }
func (t *rtype) FieldAlign() int  { return t.Align() }

func (t *rtype) Size() uintptr {
	size, _ := zhbox.GoLayout(t.word)
	return size
}

func (t *rtype) Align() int {
	_, align := zhbox.GoLayout(t.word)
	return int(align)
}

func (t *rtype) String() string {
	if t.text == "" {
		t.text = zhbox.StringOf(t.word)
	}
	return converted(t.text)
}

func (t *rtype) Name() string {
	name, _ := zhbox.NameOf(t.word)
	return converted(name)
}

func (t *rtype) PkgPath() string {
	_, pkg := zhbox.NameOf(t.word)
	return converted(pkg)
}

// converted charges for making a Go string from a .NET one, as go2cs does with every name that it reports.
func converted(name string) string {
	if name != "" {
		zhbox.ChargeText(len(name))
	}
	return name
}

// require panics unless the type is one that the method is for.
func (t *rtype) require(ok bool, method, what string) {
	if !ok {
		panic("reflect: " + method + " of " + what + " " + t.String())
	}
}

func (t *rtype) Bits() int {
	t.require(t.kind >= Int && t.kind <= Complex128, "Bits", "non-arithmetic Type")
	return int(t.size) * 8
}

func (t *rtype) ChanDir() ChanDir {
	t.require(t.kind == Chan, "ChanDir", "non-chan type")
	return ChanDir(t.number)
}

func (t *rtype) Elem() Type {
	t.require(t.elem != nil, "Elem", "invalid type")
	return t.elem
}

func (t *rtype) Key() Type {
	t.require(t.kind == Map, "Key", "non-map type")
	return t.key
}

func (t *rtype) Len() int {
	t.require(t.kind == Array, "Len", "non-array type")
	return t.number
}

func operand(u Type, method string) *rtype {
	if u == nil {
		panic("reflect: nil type passed to Type." + method)
	}
	return u.common()
}

func (t *rtype) Implements(u Type) bool {
	iface := operand(u, "Implements")
	if iface.kind != Interface {
		panic("reflect: non-interface type passed to Type.Implements")
	}
	return zhbox.Assignable(t.word, iface.word)
}

func (t *rtype) AssignableTo(u Type) bool {
	zhbox.ChargeFieldBox[any]()
	zhbox.ChargeFieldBox[any]()
	return zhbox.Assignable(t.word, operand(u, "AssignableTo").word)
}

func (t *rtype) ConvertibleTo(u Type) bool {
	to := operand(u, "ConvertibleTo")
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
