package reflect

import (
	"internal/zhbox"
	"unsafe"
)

func mapLen(m unsafe.Pointer) int {
	if m == nil {
		return 0
	}
	return *(*int)(m)
}

func MakeMap(typ Type) Value { return MakeMapWithSize(typ, 0) }

func MakeMapWithSize(typ Type, n int) Value {
	t := typ.common()
	if t.kind != Map {
		panic("reflect.MakeMapWithSize of non-map type")
	}
	zhbox.ChargeClass("reflect-map")
	return t.of(zhbox.MapNew(t.word, max(n, 0)), 0)
}

func (v Value) MapIndex(key Value) Value {
	v.mustBe(Map, "MapIndex")
	key.mustBeValid("MapIndex")
	p := zhbox.MapLookup(v.word(), key.assignTo(v.typ.key, "reflect.Value.MapIndex").address())
	if p == nil {
		return Value{}
	}
	return v.typ.elem.copyOf(p, (v.flag | key.flag).readOnly())
}

func (v Value) SetMapIndex(key, elem Value) {
	const context = "reflect.Value.SetMapIndex"
	v.mustBe(Map, "SetMapIndex")
	v.mustBeExported("SetMapIndex")
	key.mustBeExported("SetMapIndex")
	at := key.assignTo(v.typ.key, context).address()
	if !elem.IsValid() {
		zhbox.MapDelete(v.word(), at)
		return
	}
	elem.mustBeExported("SetMapIndex")
	elem = elem.assignTo(v.typ.elem, context)
	if !zhbox.Rule("inline-arrays") {
		at = v.typ.key.copyOf(at, 0).address()
	}
	elem.storeAt(zhbox.MapInsert(v.word(), at))
}

func (v Value) MapKeys() []Value {
	v.mustBe(Map, "MapKeys")
	zhbox.ChargeBacking[Value](v.Len(), true)
	keys := make([]Value, 0, v.Len())
	for it := (&MapIter{m: v}); it.Next(); {
		keys = append(keys, it.Key())
	}
	return keys
}

// A MapIter copies each entry as it reaches it, since the map may change before the entry is read.
type MapIter struct {
	m              Value
	position       zhbox.MapIter
	key, value     Value
	started, ended bool
}

func (v Value) MapRange() *MapIter {
	v.mustBe(Map, "MapRange")
	zhbox.ChargeBox[MapIter]()
	return &MapIter{m: v}
}

func (it *MapIter) Reset(v Value) {
	if v.IsValid() {
		v.mustBe(Map, "Reset")
	}
	*it = MapIter{m: v}
}

func (it *MapIter) Next() bool {
	switch {
	case !it.m.IsValid():
		panic("MapIter.Next called on an iterator that does not have an associated map Value")
	case it.ended:
		panic("MapIter.Next called on exhausted iterator")
	case !it.started:
		it.started, it.position.Map = true, it.m.word()
	}
	if it.ended = !zhbox.MapNext(&it.position); !it.ended {
		it.key = it.m.typ.key.copyOf(it.position.Key, it.m.flag.readOnly())
		it.value = it.m.typ.elem.copyOf(it.position.Value, it.m.flag.readOnly())
	}
	return !it.ended
}

func (it *MapIter) mustHaveEntry(method string) {
	if !it.started {
		panic(method + " called before Next")
	}
	if it.ended {
		panic(method + " called on exhausted iterator")
	}
}

func (it *MapIter) Key() Value {
	it.mustHaveEntry("MapIter.Key")
	return it.key
}

func (it *MapIter) Value() Value {
	it.mustHaveEntry("MapIter.Value")
	return it.value
}

func (v Value) SetIterKey(iter *MapIter) {
	iter.mustHaveEntry("reflect: Value.SetIterKey")
	v.Set(iter.key)
}

func (v Value) SetIterValue(iter *MapIter) {
	iter.mustHaveEntry("reflect: Value.SetIterValue")
	v.Set(iter.value)
}
