package reflect

import (
	"internal/bridge"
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
		panic(message("reflect.MakeMapWithSize of non-map type"))
	}
	t.clr.MakeMap(n)
	return t.described(false).of(zhbox.MapNew(t.word, max(n, 0)), 0)
}

// open charges for reading a map, and for finding the types of its keys and elements.
func (v Value) open() {
	v.live()
	v.typ.clr.KeyType()
	v.typ.clr.ElementType()
}

// keyAt is where the map can read a key.
func (v Value) keyAt(key Value, context string) unsafe.Pointer {
	v.typ.clr.Search()
	return key.marshalTo(v.typ.key, context).address()
}

func (v Value) MapIndex(key Value) Value {
	v.mustBe(Map, "MapIndex")
	key.mustBeValid("MapIndex")
	v.open()
	p := zhbox.MapLookup(v.word(), v.keyAt(key, "reflect.Value.MapIndex"))
	if p == nil {
		return Value{}
	}
	v.typ.elem.clr.Box()
	return v.typ.elem.described(false).copyOf(p, (v.flag | key.flag).readOnly())
}

func (v Value) SetMapIndex(key, elem Value) {
	const context = "reflect.Value.SetMapIndex"
	v.mustBe(Map, "SetMapIndex")
	v.mustBeExported("SetMapIndex")
	key.mustBeExported("SetMapIndex")
	v.open()
	at := v.keyAt(key, context)
	if !elem.IsValid() {
		notImplemented("deleting by reflect.Value.SetMapIndex")
		zhbox.MapDelete(v.word(), at)
		return
	}
	elem.mustBeExported("SetMapIndex")
	elem = elem.marshalTo(v.typ.elem, context)
	if !zhbox.Rule("inline-arrays") {
		at = v.typ.key.copyOf(at, 0).address()
	}
	entry, grownTo := zhbox.MapInsert(v.word(), at)
	elem.storeAt(entry)
	v.typ.clr.ChargeTable(grownTo)
}

func (v Value) MapKeys() []Value {
	v.mustBe(Map, "MapKeys")
	zhbox.ChargeBacking[Value](v.Len(), false)
	keys := make([]Value, 0, v.len())
	for it := v.MapRange(); it.Next(); {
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
	if v.open(); v.len() > 0 {
		v.typ.clr.ChargeEnumerator()
	}
	return &MapIter{m: v}
}

func (it *MapIter) Reset(v Value) {
	if v.IsValid() {
		v.mustBe(Map, "Reset")
	}
	if !bridge.FixesGaps() {
		zhbox.Distrust("go2cs's MapIter.Reset leaves the iterator where it was")
	}
	*it = MapIter{m: v}
}

func (it *MapIter) Next() bool {
	switch {
	case !it.m.IsValid():
		panic(message("MapIter.Next called on an iterator that does not have an associated map Value"))
	case it.ended:
		panic(message("MapIter.Next called on exhausted iterator"))
	case !it.started:
		it.started, it.position.Map = true, it.m.word()
	}
	if it.ended = !zhbox.MapNext(&it.position); !it.ended {
		it.key = it.m.typ.key.carrying(false).copyOf(it.position.Key, it.m.flag.readOnly())
		it.value = it.m.typ.elem.carrying(false).copyOf(it.position.Value, it.m.flag.readOnly())
	}
	return !it.ended
}

func (it *MapIter) mustHaveEntry(method string) {
	if !it.started {
		panic(message(method + " called before Next"))
	}
	if it.ended {
		panic(message(method + " called on exhausted iterator"))
	}
}

func (it *MapIter) Key() Value {
	it.mustHaveEntry("MapIter.Key")
	return it.read(it.key)
}

func (it *MapIter) Value() Value {
	it.mustHaveEntry("MapIter.Value")
	return it.read(it.value)
}

// read charges for taking the entry from the enumerator, and one of its two properties from the entry.
func (it *MapIter) read(part Value) Value {
	it.m.typ.clr.BoxEntry()
	part.typ.clr.Box()
	part.typ.described(false)
	return part
}

func (v Value) SetIterKey(iter *MapIter) {
	failsWith("reflect: Value.SetIterKey called before Next")
	iter.mustHaveEntry("reflect: Value.SetIterKey")
	v.Set(iter.key)
}

func (v Value) SetIterValue(iter *MapIter) {
	failsWith("reflect: Value.SetIterValue called before Next")
	iter.mustHaveEntry("reflect: Value.SetIterValue")
	v.Set(iter.value)
}
