package atomic

// The real Value takes an interface's type word for a pointer, and stores the two words apart.

import "internal/zhbox"

func sameType(a, b any) bool {
	first, _ := zhbox.Split(a)
	second, _ := zhbox.Split(b)
	return first == second
}

func checkValue(operation string, held, new any) {
	if new == nil {
		panic("sync/atomic: " + operation + " of nil value into Value")
	}
	if held != nil && !sameType(held, new) {
		panic("sync/atomic: " + operation + " of inconsistently typed value into Value")
	}
}

func (v *Value) Load() any { return v.v }

func (v *Value) Store(new any) {
	checkValue("store", v.v, new)
	v.v = new
}

func (v *Value) Swap(new any) any {
	checkValue("swap", v.v, new)
	return swap(&v.v, new)
}

func (v *Value) CompareAndSwap(old, new any) bool {
	if old != nil && new != nil && !sameType(old, new) {
		panic("sync/atomic: compare and swap of inconsistently typed values")
	}
	checkValue("compare and swap", v.v, new)
	if v.v != nil && old != nil {
		zhbox.ChargeClass("equality-lookup")
		zhbox.ChargeClass("equality-call")
	}
	return swapIf(&v.v, old, new)
}
