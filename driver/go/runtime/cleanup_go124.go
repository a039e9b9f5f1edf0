//go:build go1.24

package runtime

import "unsafe"

type Cleanup struct {
	call *func()
}

func AddCleanup[T, S any](ptr *T, cleanup func(S), arg S) Cleanup {
	if ptr == nil {
		panic("runtime.AddCleanup: ptr is nil")
	}
	if same, ok := any(arg).(*T); ok && same == ptr {
		panic("runtime.AddCleanup: ptr is equal to arg, cleanup will never run")
	}
	call := func() { cleanup(arg) }
	w := willOf(unsafe.Pointer(ptr))
	w.cleanups = append(w.cleanups, &call)
	return Cleanup{&call}
}

func (c Cleanup) Stop() {
	if c.call != nil {
		*c.call = nil
	}
}
