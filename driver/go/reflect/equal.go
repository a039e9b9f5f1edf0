package reflect

// These follow go2cs's C# call for call, since each call allocates.

import (
	"internal/bridge"
	"internal/zhbox"
	"unsafe"
)

func (v Value) IsZero() bool {
	switch kind := v.Kind(); {
	case kind == Invalid:
		panic(v.wrongKind("IsZero"))
	case kind == Bool:
		return !v.Bool()
	case kind.isInt():
		return v.Int() == 0
	case kind.isUint():
		return v.Uint() == 0
	case kind.isFloat():
		return v.Float() == 0
	case kind.isComplex():
		return v.Complex() == 0
	case kind == String:
		return v.Len() == 0
	case kind == Array:
		return all(v.Len(), func(i int) bool { return v.Index(i).IsZero() })
	case kind == Struct:
		return all(v.NumField(), func(i int) bool { return v.Field(i).IsZero() || v.Type().Field(i).Name == "_" })
	}
	return v.IsNil()
}

func all(n int, holds func(int) bool) bool {
	for i := range n {
		if !holds(i) {
			return false
		}
	}
	return true
}

func (v Value) Comparable() bool {
	switch v.Kind() {
	case Invalid:
		return true
	case Interface:
		return v.IsNil() || v.Elem().Comparable()
	case Struct:
		return all(v.NumField(), func(i int) bool { return v.Field(i).Comparable() }) && v.typ.Comparable()
	case Array:
		if kind := v.Type().Elem().Kind(); kind == Interface || kind == Array || kind == Struct {
			if !all(v.Type().Len(), func(i int) bool { return v.Index(i).Comparable() && v.Type() != nil }) {
				return false
			}
			return v.typ.Comparable()
		}
	}
	return v.Type().Comparable()
}

func sameType(v, u Value) bool {
	bridge.SameType()
	return v.typ.canonical() == u.typ.canonical()
}

func (v Value) Equal(u Value) bool {
	if v.Kind() == Interface {
		v = v.Elem()
	}
	if u.Kind() == Interface {
		u = u.Elem()
	}
	if !v.IsValid() || !u.IsValid() {
		return v.IsValid() == u.IsValid()
	}
	switch kind := v.Kind(); {
	case kind != u.Kind() || !sameType(v, u):
		return false
	case kind == Struct:
		return all(v.NumField(), func(i int) bool { return v.Field(i).Equal(u.Field(i)) })
	case kind == Array && v.typ.number > 0:
		return all(v.Len(), func(i int) bool { return v.Index(i).Equal(u.Index(i)) })
	case !v.typ.Comparable():
		panic(message("reflect.Value.Equal: values of type " + v.typ.String() + " are not comparable"))
	case kind.isWord():
		return v.Pointer() == u.Pointer()
	}
	return v.Kind() == Array || v.equalsBasic(u)
}

// equalsBasic compares two booleans, numbers or strings.
func (v Value) equalsBasic(u Value) bool {
	switch kind := v.Kind(); {
	case kind == Bool:
		return v.Bool() == u.Bool()
	case kind.isInt():
		return v.Int() == u.Int()
	case kind.isUint():
		return v.Uint() == u.Uint()
	case kind.isFloat():
		return v.Float() == u.Float()
	case kind.isComplex():
		return v.Complex() == u.Complex()
	}
	return v.String() == u.String()
}

func DeepEqual(x, y any) bool {
	if x == nil || y == nil {
		return x == nil && y == nil
	}
	v, u := ValueOf(x), ValueOf(y)
	if !sameType(v, u) {
		return false
	}
	// The converted caller makes the map that Go's comparison uses, and go2cs's makes a set instead.
	zhbox.ChargeClassOf[bool]("reflect-map")
	return (&comparison{visited: bridge.NewSet[visitPair]()}).equal(v, u)
}

// A comparison assumes that what it is already comparing is equal, so that cycles end.
type comparison struct {
	assumed map[assumption]bool
	met     int
	visited bridge.Set[visitPair]
}

type assumption struct {
	a, b unsafe.Pointer
	len  int
	typ  *rtype
}

// A visitPair is go2cs's assumption: two objects, and an offset in each.
type visitPair struct {
	a, b             any
	offsetA, offsetB int
}

// unremembered is the number of pairs that are not worth remembering, where nothing is charged for it.
const unremembered = 32

// assume reports whether a pair of pointers, maps or slices has been met before.
func (c *comparison) assume(v, u Value) bool {
	pair := assumption{a: v.identity(), b: u.identity(), typ: v.typ}
	if c.met++; pair.a == nil || pair.b == nil || zhbox.Rule("go") && c.met < unremembered {
		return false
	}
	if v.Kind() == Slice {
		if pair.len = v.len(); pair.len != u.len() {
			c.visited.Add()
			return false
		}
	}
	if c.assumed == nil {
		c.assumed = map[assumption]bool{}
	}
	if c.assumed[pair] {
		return true
	}
	c.assumed[pair] = true
	c.visited.Add()
	return false
}

// identity is the object, the table or the elements that a value refers to.
func (v Value) identity() unsafe.Pointer {
	p := v.target("")
	if v.Kind() == Slice {
		v.typ.clr.SliceData(p == nil)
	} else if v.Kind() == Map {
		v.typ.clr.Unwrap()
	}
	return p
}

func (c *comparison) equal(v, u Value) bool {
	if !v.IsValid() || !u.IsValid() {
		return v.IsValid() == u.IsValid()
	}
	if !sameType(v, u) {
		return false
	}
	v.live()
	u.live()
	switch v.Kind() {
	case Func:
		return v.IsNil() && u.IsNil()
	case Interface:
		if v.IsNil() || u.IsNil() {
			return v.IsNil() == u.IsNil()
		}
		return c.equal(v.Elem(), u.Elem())
	case Pointer:
		return c.assume(v, u) || v.word() == u.word() || c.equal(v.Elem(), u.Elem())
	case Struct:
		return all(v.NumField(), func(i int) bool { return c.equal(v.Field(i), u.Field(i)) })
	case Array:
		return c.equalElements(v, u)
	case Slice:
		return c.assume(v, u) || c.equalSlices(v, u)
	case Map:
		return c.assume(v, u) || c.equalMaps(v, u)
	case Chan, UnsafePointer:
		v.live()
		u.live()
		bridge.SameType()
		return v.word() == u.word()
	}
	return v.equalsBasic(u)
}

func (c *comparison) equalElements(v, u Value) bool {
	for i := 0; i < v.Len(); i++ {
		if !c.equal(v.Index(i), u.Index(i)) {
			return false
		}
	}
	return true
}

func (c *comparison) equalSlices(v, u Value) bool {
	a, b := v.identity(), u.identity()
	switch elem := v.typ.elem; {
	case (a == nil) != (b == nil) || v.Len() != u.Len():
		return false
	case v.Len() == 0 || a == b:
		return true
	case elem.kind == Uint8 || zhbox.Rule("go") && elem.kind <= Uintptr:
		v.typ.clr.View()
		u.typ.clr.View()
		size := v.len() * int(elem.size)
		return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
	}
	return c.equalElements(v, u)
}

func (c *comparison) equalMaps(v, u Value) bool {
	if v.IsNil() != u.IsNil() || v.Len() != u.Len() {
		return false
	}
	a, b := v.identity(), u.identity()
	if a == b {
		return true
	}
	t := v.typ
	t.clr.ElementType()
	t.clr.ElementType()
	t.clr.ChargeEnumerator()
	for it := (&zhbox.MapIter{Map: a}); zhbox.MapNext(it); {
		t.key.clr.Box()
		t.elem.clr.Box()
		zhbox.ChargeClass("dictionary-entry")
		t.clr.Search()
		other := zhbox.MapLookup(b, it.Key)
		if other == nil {
			return false
		}
		t.elem.clr.Box()
		if !c.equal(t.elem.described(false).at(it.Value, 0), t.elem.described(false).at(other, 0)) {
			return false
		}
	}
	return true
}
