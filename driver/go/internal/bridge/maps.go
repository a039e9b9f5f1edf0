package bridge

// Maps whose type is known only at run time.

import "internal/zhbox"

// MakeMap makes one with room for n entries, as an object.
func (t *Type) MakeMap(n int) {
	zhbox.ChargeClassFor("reflect-map", t.Elem.Word)
	if n > 0 {
		t.ChargeTable(zhbox.DictionaryCapacity(n))
	}
	t.Box()
}

// CloneMap copies one that has n entries.
func (t *Type) CloneMap(n int) {
	if t.MakeMap(n); n > 0 {
		t.ChargeEnumerator()
		t.Search()
	}
}

// ChargeTable is the two arrays of a Dictionary, unless the capacity is 0.
func (t *Type) ChargeTable(capacity int) {
	if capacity > 0 && !zhbox.Rule("go") {
		index := TypeFor[int32]()
		index.ChargeBacking(capacity, false)
		structOf(index, index, t.Key, t.Elem).ChargeBacking(capacity, false)
	}
}

// pair is the KeyValuePair of a map.
func (t *Type) pair() *Type {
	if t.tuple == nil {
		t.tuple = structOf(t.Key, t.Elem)
	}
	return t.tuple
}

func (t *Type) ChargeEnumerator() {
	if !zhbox.Rule("go") {
		zhbox.ChargeClassFor("reflect-enumerator", t.pair().Word)
	}
}

// BoxEntry is IEnumerator.Current.
func (t *Type) BoxEntry() {
	if !zhbox.Rule("go") {
		t.pair().Box()
	}
}

// Search stands for looking up a key in a map of this type.
func (t *Type) Search() {
	if key := t.Key; key.Kind == zhbox.Struct || key.Kind == zhbox.Array || key.Kind == zhbox.Interface ||
		key.Kind == zhbox.String && key.IsWrapper() {
		zhbox.ChargeOpaque("hashing and comparing a key by reflection")
	}
}
