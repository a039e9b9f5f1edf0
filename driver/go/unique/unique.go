// Package unique replaces Go's whole, which hashes and clones values by reading gc's type descriptors.
package unique

import (
	"internal/zhbox"
	"unsafe"
)

type Handle[T comparable] struct {
	value *T
}

func (h Handle[T]) Value() T { return *h.value }

// A key is a value and its static type, which may be an interface.
type key struct {
	typ   zhbox.Type
	value any
}

var (
	// canonical holds weak handles.
	canonical = map[key]int{}
	sweepAt   = 64
)

func Make[T comparable](value T) Handle[T] {
	zhbox.ChargeOpaque("a table of weak references")
	// go2cs converts Make, and boxes two of its variables.
	zhbox.ChargeBox[*T]()
	zhbox.ChargeBox[Handle[T]]()
	k := key{zhbox.TypeFor[T](), value}
	if weak, ok := canonical[k]; ok {
		if p := zhbox.Strengthen(weak); p != nil {
			return Handle[T]{(*T)(p)}
		}
	}
	if len(canonical) >= sweepAt {
		sweep()
	}
	zhbox.ChargeBox[T]()
	p := new(T)
	*p = value
	canonical[k] = zhbox.MakeWeak(unsafe.Pointer(p))
	return Handle[T]{p}
}

func sweep() {
	for k, weak := range canonical {
		if zhbox.Strengthen(weak) == nil {
			delete(canonical, k)
		}
	}
	sweepAt = 2*len(canonical) + 64
}
