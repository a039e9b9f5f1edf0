package zhbox

import "unsafe"

// Type is a type word: the first word of an interface. Identical types have the same one.
type Type uintptr

// Kind classifies a type. The numbers are those of reflect.Kind.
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
)

// Words is the layout of every interface. Data is the value itself if that is a pointer, and the
// address of a copy if that has over 8 bytes. For any other value it may be either: use Unpack.
type Words struct {
	Type Type
	Data unsafe.Pointer
}

// SliceHeader is the layout of every slice.
type SliceHeader struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// Split and Join take an interface apart and put one together.
func Split(x any) (t Type, data unsafe.Pointer)
func Join(t Type, data unsafe.Pointer) any

// Pack copies the value at p into an interface. The type must not be an interface itself.
func Pack(t Type, p unsafe.Pointer) any

// Unpack copies the dynamic value of x to p.
func Unpack(x any, p unsafe.Pointer)

func KindOf(t Type) Kind
func SizeOf(t Type) uintptr
func HasPointers(t Type) bool
func Comparable(t Type) bool
func Underlying(t Type) Type
func Assignable(from, to Type) bool
func Convertible(from, to Type) bool

// GoLayout is what gc would make of t, whatever the rules do to arrays.
func GoLayout(t Type) (size, align uintptr)

// ElementBytes is what a value of type t takes in a CLR array.
func ElementBytes(t Type) int

// DictionaryCapacity is that of a Dictionary that is asked for room for n entries.
func DictionaryCapacity(n int) int

// GrownCapacity is what a full Dictionary or HashSet of this capacity grows to.
func GrownCapacity(capacity int) int

// StringOf spells t as package reflect does.
func StringOf(t Type) string

// NameOf gives the name of a defined or predeclared type, and the path of its package.
func NameOf(t Type) (name, pkg string)

// NumInterfaces counts the Go interfaces that the C# type for t implements by name, or derives from.
func NumInterfaces(t Type) int

// Inherits reports whether iface is one of those, or t itself.
func Inherits(t, iface Type) bool

// DefinedAs is B for a type that is declared as type A B, where B has a name, and otherwise 0.
func DefinedAs(t Type) Type

// TypeArgument gives those of a generic type's instance, then 0.
func TypeArgument(t Type, i int) Type

// Shape gives the parts of a composite type. The number is an array's length, a channel's
// reflect.ChanDir, a struct's number of fields or a function's number of parameters.
func Shape(t Type) (elem, key Type, number int)

// FieldOf describes a field of a struct. Only a name that is not exported has a package.
func FieldOf(t Type, i int) (name, pkg, tag string, typ Type, offset, goOffset uintptr, embedded bool)

// ParamOf gives a function's parameters, then its results, then 0.
func ParamOf(t Type, i int) Type
func IsVariadic(t Type) bool

// MethodOf describes a method of t's method set: exported ones first, each kind sorted by name.
// Past the last, typ is 0.
func MethodOf(t Type, i int) (name, pkg string, typ Type)

// MissingMethod names a method of the interface that t lacks, or is empty.
func MissingMethod(t, iface Type) string

// Compose is the inverse of Shape, for arrays, channels, maps, pointers and slices.
func Compose(kind Kind, elem, key Type, number int) Type
func ComposeFunc(params, results []Type, variadic bool) Type
func ComposeStruct(fields []Field) Type

// Field is an argument of ComposeStruct.
type Field struct {
	Name, Pkg, Tag string
	Type           Type
	Embedded       bool
}

// A block holds a call's arguments or its results, each at a multiple of 8 bytes.

// BlockSize is the room that a value takes in a block.
func BlockSize(t Type) uintptr { return (SizeOf(t) + 7) &^ 7 }

// Call calls the func value f, given as its word.
func Call(f, args, results unsafe.Pointer)

// MakeFunc gives a func value whose calls go to the handler. The results start as zero.
func MakeFunc(argsSize, resultsSize uintptr, handler func(args, results unsafe.Pointer)) unsafe.Pointer

// MethodExpr gives the func value T.M for method i of t.
func MethodExpr(t Type, i int) unsafe.Pointer
