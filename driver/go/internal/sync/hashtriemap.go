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
