//go:build go1.24

package sync

// go2cs writes the table under a Map by hand. These add what it allocates to the wrappers' own field box.

import "internal/zhbox"

// found charges for the zero value that the table makes through new, when a key is missing.
func (m *Map) found(value any, isPresent bool) (any, bool) {
	zhbox.ChargeField(m, &m.m)
	if !isPresent {
		zhbox.ChargeBox[any]()
	}
	return value, isPresent
}

func (m *Map) Load(key any) (any, bool)          { return m.found(m.m.Load(key)) }
func (m *Map) LoadAndDelete(key any) (any, bool) { return m.found(m.m.LoadAndDelete(key)) }
func (m *Map) Swap(key, value any) (any, bool)   { return m.found(m.m.Swap(key, value)) }
func (m *Map) Store(key, value any)              { m.Swap(key, value) }
