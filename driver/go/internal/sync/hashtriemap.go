//go:build go1.24

package sync

import (
	"internal/zhbox"
	"unsafe"
)

// initSlow takes its two functions from gc's descriptor of a map type, which zhbox does not have.
func (ht *HashTrieMap[K, V]) initSlow() {
	root := newIndirectNode[K, V](nil)
	if ht.inited.Load() != 0 {
		return
	}
	ht.root.Store(root)
	ht.keyHash = func(key unsafe.Pointer, seed uintptr) uintptr {
		return uintptr(zhbox.Hash(zhbox.TypeFor[K](), key, uint64(seed)))
	}
	if zhbox.Comparable(zhbox.TypeFor[V]()) {
		ht.valEqual = func(a, b unsafe.Pointer) bool { return zhbox.Equal(zhbox.TypeFor[V](), a, b) }
	}
	ht.seed = uintptr(runtime_rand())
	ht.inited.Store(1)
}

// go2cs keeps the entries in a ConcurrentDictionary, which its counter does not see.

func newEntryNode[K comparable, V any](key K, value V) *entry[K, V] {
	zhbox.ChargeClassOf[V]("sync-map-cell")
	zhbox.ChargeOpaque("an entry of a ConcurrentDictionary")
	e := new(entry[K, V])
	e.isEntry, e.key, e.value = true, key, value
	return e
}

func newIndirectNode[K comparable, V any](parent *indirect[K, V]) *indirect[K, V] {
	zhbox.ChargeOpaque("the table of a ConcurrentDictionary")
	i := new(indirect[K, V])
	i.parent = parent
	return i
}

func (ht *HashTrieMap[K, V]) Range(yield func(K, V) bool) {
	zhbox.ChargeClass("sync-map-enumerator")
	ht.All()(yield)
}
