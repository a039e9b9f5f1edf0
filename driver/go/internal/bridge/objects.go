package bridge

// The objects of .NET's own library that the bridge asks for.

import "internal/zhbox"

// The elements of the arrays that .NET's reflection hands out. Each call makes a new array.
type (
	systemType *byte
	memberInfo *byte
)

func chargeTypes(n int) { zhbox.ChargeBacking[systemType](n, false) }

// chargeMembers is GetParameters, GetMethods or GetFields, which share one empty array.
func chargeMembers(n int) {
	if n > 0 {
		zhbox.ChargeBacking[memberInfo](n, false)
	}
}

// ChargeObjects is an object[], as the arguments of a reflective call are.
func ChargeObjects(n int) { zhbox.ChargeBacking[any](n, false) }

// ChargeIndices is an nint[].
func ChargeIndices(n int) { zhbox.ChargeBacking[int](n, false) }

// The boxes that converted code has, for a type that is known only at run time.

//zhbox:operation box-new
func (t *Type) ChargeBox() { zhbox.ChargeClassFor("box", t.Word) }

//zhbox:operation box-field
func (t *Type) chargeFieldBox() { zhbox.ChargeClassFor("field-box", t.Word) }

//zhbox:operation box-element
func (t *Type) ChargeElementBox() { zhbox.ChargeClassFor("element-box", t.Word) }

// An elementByte is what an array of such a type is measured in.
type elementByte byte

// ChargeBacking is an array of n values of type t.
func (t *Type) ChargeBacking(n int, counted bool) {
	switch {
	case zhbox.Rule("go"):
	case counted:
		zhbox.ChargeBacking[elementByte](n*zhbox.ElementBytes(t.Word), true)
	default:
		zhbox.ChargeBacking[elementByte](n*zhbox.ElementBytes(t.Word), false)
	}
}

// structOf stands for a struct of .NET's that has fields of these types.
func structOf(types ...*Type) *Type {
	fields := make([]zhbox.Field, len(types))
	for i, t := range types {
		fields[i] = zhbox.Field{Name: "Item" + decimal(i), Type: t.Word}
	}
	return TypeAt(zhbox.ComposeStruct(fields))
}

// A char is a unit of UTF-16. A .NET string of n is as large as an array of n-1.
type char uint16

func chargeString(n int) {
	if n > 0 {
		zhbox.ChargeBacking[char](n-1, false)
	}
}

// GoString converts a .NET string to a Go one, as the bridge does with every name that it reports.
func GoString(s string) string {
	if s != "" {
		zhbox.ChargeText(len(s))
	}
	return s
}

// ToString converts a Go string to a .NET one.
func ToString(s string) {
	if s != "" {
		zhbox.ChargeBacking[char](units(s)-1, true)
	}
}

// units is the length of a string in UTF-16.
func units(s string) (n int) {
	for _, r := range s {
		if n++; r > 0xFFFF {
			n++
		}
	}
	return n
}

// Joined is a .NET string that has been concatenated or cut out.
func Joined(s string) string {
	chargeString(units(s))
	return s
}

func decimal(n int) string {
	const digits = "0123456789"
	if n < len(digits) {
		return digits[n : n+1]
	}
	return decimal(n/len(digits)) + decimal(n%len(digits))
}

// makeGenericMethod is GetMethod(name).MakeGenericMethod(type).
func makeGenericMethod() {
	chargeTypes(1)
	chargeTypes(1)
	chargeTypes(1)
	zhbox.ChargeClass("method-info")
}

// A builder is a StringBuilder: a chain of chunks, each as large as all before it.
type builder struct {
	text         string
	length, room int
}

// The bounds on a StringBuilder's chunks, unless more is needed at once.
const (
	firstChunk   = 16
	largestChunk = 8000
)

func newBuilder(start string) *builder {
	b := new(builder)
	b.grow(max(units(start), firstChunk))
	b.add(start)
	return b
}

func (b *builder) grow(n int) {
	zhbox.ChargeClass("string-builder")
	zhbox.ChargeBacking[char](n, false)
	b.room += n
}

func (b *builder) add(s string) {
	b.text += s
	if b.length += units(s); b.length > b.room {
		b.grow(max(b.length-b.room, min(b.room, largestChunk)))
	}
}

func (b *builder) String() string { return Joined(b.text) }

// A Set charges for a HashSet<T>, which grows as a Dictionary does. It holds nothing.
type Set[T any] struct{ len, cap int }

type setEntry[T any] struct {
	hashCode, next int32
	value          T
}

func NewSet[T any]() Set[T] {
	zhbox.ChargeClass("hash-set")
	return Set[T]{}
}

// Add is for a value that the set lacks.
func (s *Set[T]) Add() {
	if s.len++; s.len > s.cap {
		s.cap = zhbox.GrownCapacity(s.cap)
		zhbox.ChargeBacking[int32](s.cap, false)
		zhbox.ChargeBacking[setEntry[T]](s.cap, false)
	}
}

// A List charges for a List<T> in the same way.
type List[T any] struct{ len, cap int }

// firstListCapacity is what a List<T> grows to from nothing.
const firstListCapacity = 4

func NewList[T any]() List[T] {
	zhbox.ChargeClass("list")
	return List[T]{}
}

func (l *List[T]) Add() {
	if l.len++; l.len > l.cap {
		l.cap = max(2*l.cap, firstListCapacity)
		zhbox.ChargeBacking[T](l.cap, false)
	}
}
