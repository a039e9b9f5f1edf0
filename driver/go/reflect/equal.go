package reflect

import (
	"internal/zhbox"
	"unsafe"
)

// part is element or field i of an array, a slice or a struct, for reading.
func (v Value) part(i int) Value {
	if v.Kind() == Struct {
		f := &v.typ.fieldList()[i]
		return f.typ.at(unsafe.Add(v.ptr, f.offset), 0)
	}
	return v.typ.elem.at(v.typ.elem.step(v.elements().Data, i), 0)
}

func (v Value) IsZero() bool {
	switch kind := v.Kind(); {
	case kind == Invalid:
		panic(v.wrongKind("IsZero"))
	case kind == Bool:
		return !v.Bool()
	case kind.isInteger():
		return toNumber[uint64](v) == 0
	case kind.isFloat():
		return v.Float() == 0
	case kind.isComplex():
		return v.Complex() == 0
	case kind == String:
		return v.Len() == 0
	case kind != Array && kind != Struct:
		return v.IsNil()
	}
	for i := range v.typ.number {
		if !v.part(i).IsZero() && (v.Kind() == Array || converted(v.typ.fields[i].Name) != "_") {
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
		return v.Elem().Comparable()
	case Array, Struct:
		for i := range v.typ.number {
			if !v.part(i).Comparable() {
				return false
			}
		}
	}
	return v.typ.Comparable()
}

func (v Value) Equal(u Value) bool {
	if v.Kind() == Interface {
		v = v.Elem()
	}
	if u.Kind() == Interface {
		u = u.Elem()
	}
	if v.typ != u.typ || v.typ == nil {
		return v.typ == u.typ
	}
	if v.Kind() == Struct || v.Kind() == Array && v.typ.number > 0 {
		for i := range v.typ.number {
			if !v.part(i).Equal(u.part(i)) {
				return false
			}
		}
		return true
	}
	if !v.typ.Comparable() {
		panic("reflect.Value.Equal: values of type " + v.typ.String() + " are not comparable")
	}
	return zhbox.Equal(v.typ.word, v.address(), u.address())
}

func DeepEqual(x, y any) bool {
	zhbox.ChargeClass("reflect-map")
	return new(comparison).equal(ValueOf(x), ValueOf(y))
}

// A comparison assumes that what it is already comparing is equal, so that cycles end.
type comparison struct {
	assumed map[assumption]bool
	met     int
}

type assumption struct {
	a, b unsafe.Pointer
	len  int
	typ  *rtype
}

// assume reports whether the pair has been met before. The first few are not worth remembering.
func (c *comparison) assume(pair assumption) bool {
	if c.assumed == nil {
		if c.met++; c.met < 32 {
			return false
		}
		c.assumed = map[assumption]bool{}
	}
	if c.assumed[pair] {
		return true
	}
	c.assumed[pair] = true
	return false
}

func (c *comparison) equal(v, u Value) bool {
	t := v.typ
	if t != u.typ || t == nil {
		return t == u.typ
	}
	switch t.kind {
	case Func:
		return v.IsNil() && u.IsNil()
	case Interface:
		return c.equal(v.Elem(), u.Elem())
	case Pointer:
		a, b := v.word(), u.word()
		return a == b || c.assume(assumption{a, b, 0, t}) || c.equal(v.Elem(), u.Elem())
	case Array, Struct:
		return c.equalParts(v, u, t.number)
	case Slice, Map:
		n := v.Len()
		if n != u.Len() || v.IsNil() != u.IsNil() {
			return false
		}
		a, b := v.target(""), u.target("")
		if t.kind == Slice && t.elem.kind <= Uintptr {
			size := n * int(t.elem.size)
			return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
		}
		if a == b || n == 0 || c.assume(assumption{a, b, n, t}) {
			return true
		}
		if t.kind == Map {
			return c.equalEntries(t, a, b)
		}
		return c.equalParts(v, u, n)
	}
	return zhbox.Equal(t.word, v.address(), u.address())
}

func (c *comparison) equalParts(v, u Value, n int) bool {
	for i := range n {
		if !c.equal(v.part(i), u.part(i)) {
			return false
		}
	}
	return true
}

func (c *comparison) equalEntries(t *rtype, a, b unsafe.Pointer) bool {
	for it := (&zhbox.MapIter{Map: a}); zhbox.MapNext(it); {
		other := zhbox.MapLookup(b, it.Key)
		if other == nil || !c.equal(t.elem.at(it.Value, 0), t.elem.at(other, 0)) {
			return false
		}
	}
	return true
}
