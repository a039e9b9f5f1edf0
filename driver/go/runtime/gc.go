package runtime

import (
	"internal/zhbox"
	"unsafe"
)

var (
	forcedCollections uint32
	// beforeCollection empties caches such as sync.Pool's.
	beforeCollection []func()
)

//go:linkname onCollection sync.runtime_registerPoolCleanup
func onCollection(f func()) { beforeCollection = append(beforeCollection, f) }

func GC() {
	pinned++
	for _, f := range beforeCollection {
		f()
	}
	pinned--
	forcedCollections++
	zhbox.Collect()
	wakeFinalizers()
	yield()
}

var keptAlive any

func KeepAlive(x any) {
	keptAlive = x
	keptAlive = nil
}

// A will says what is to happen when an object dies.
type will struct {
	finalize func(object unsafe.Pointer)
	cleanups []*func()
}

var (
	// wills is keyed by the complement of the object's address, which does not keep it alive.
	wills     map[uintptr]*will
	executor  *g
	executing bool
	dead      []unsafe.Pointer
)

func willOf(object unsafe.Pointer) *will {
	if executor == nil {
		wills = map[uintptr]*will{}
		executor = spawn(executeWills, true)
		executor.owner, executor.bubble = nil, nil
	}
	w := wills[^uintptr(object)]
	if w == nil {
		w = new(will)
		wills[^uintptr(object)] = w
		zhbox.Watch(object, unsafe.Pointer(w))
	}
	return w
}

// wakeFinalizers reports whether it has made the goroutine that runs them ready.
func wakeFinalizers() bool {
	if executor == nil || executing {
		return false
	}
	for object, _ := zhbox.NextDead(); object != nil; object, _ = zhbox.NextDead() {
		dead = append(dead, object)
	}
	if executing = len(dead) > 0; executing {
		ready(executor)
	}
	return executing
}

// blockUntilEmptyFinalizerQueue is for the standard library's tests.
//
//go:linkname blockUntilEmptyFinalizerQueue sync_test.runtime_blockUntilEmptyCleanupQueue
func blockUntilEmptyFinalizerQueue(timeout int64) bool {
	for start := nanotime(); (wakeFinalizers() || executing) && nanotime()-start < timeout; {
		Gosched()
	}
	return !executing
}

func executeWills() {
	for {
		for i := range dead {
			executeWill(i)
		}
		dead, executing = nil, false
		park("finalizer wait")
	}
}

func executeWill(i int) {
	object := dead[i]
	dead[i] = nil
	w := wills[^uintptr(object)]
	delete(wills, ^uintptr(object))
	if w.finalize != nil {
		// A finalizer revives its object, so the cleanups wait until that dies again.
		if w.cleanups != nil {
			willOf(object).cleanups = w.cleanups
		}
		w.finalize(object)
		return
	}
	for _, cleanup := range w.cleanups {
		if *cleanup != nil {
			(*cleanup)()
		}
	}
}

func SetFinalizer(obj any, finalizer any) {
	const prefix = "runtime.SetFinalizer: "
	t, object := zhbox.Split(obj)
	switch {
	case t == 0:
		fatal(prefix + "first argument is nil")
	case zhbox.KindOf(t) != zhbox.Pointer:
		fatal(prefix + "first argument is " + zhbox.StringOf(t) + ", not pointer")
	case object == nil:
		fatal(prefix + "pointer not in allocated block")
	}
	zhbox.ChargeOpaque("a finalizer")
	signature, function := zhbox.Split(finalizer)
	if signature == 0 {
		if w := wills[^uintptr(object)]; w != nil {
			w.finalize = nil
		}
		return
	}
	if zhbox.KindOf(signature) != zhbox.Func {
		fatal(prefix + "second argument is " + zhbox.StringOf(signature) + ", not a function")
	}
	if _, _, params := zhbox.Shape(signature); params != 1 || !canPass(t, zhbox.ParamOf(signature, 0)) {
		fatal(prefix + "cannot pass " + zhbox.StringOf(t) + " to finalizer " + zhbox.StringOf(signature))
	}
	if elem, _, _ := zhbox.Shape(t); zhbox.SizeOf(elem) == 0 {
		return
	}
	w := willOf(object)
	if w.finalize != nil {
		fatal(prefix + "finalizer already set")
	}
	w.finalize = finalizerCall(t, signature, function)
}

func canPass(pointer, param zhbox.Type) bool {
	if zhbox.KindOf(param) == zhbox.Interface {
		return zhbox.MissingMethod(pointer, param) == ""
	}
	return zhbox.Underlying(pointer) == zhbox.Underlying(param)
}

func finalizerCall(pointer, signature zhbox.Type, function unsafe.Pointer) func(unsafe.Pointer) {
	return func(object unsafe.Pointer) {
		words := &zhbox.Words{Type: pointer, Data: object}
		args := unsafe.Pointer(&words.Data)
		if zhbox.KindOf(zhbox.ParamOf(signature, 0)) == zhbox.Interface {
			args = unsafe.Pointer(words)
		}
		size := uintptr(0)
		for i := 1; zhbox.ParamOf(signature, i) != 0; i++ {
			size += zhbox.BlockSize(zhbox.ParamOf(signature, i))
		}
		zhbox.Call(function, args, zhbox.RawBytes(int(size)))
	}
}

// Pinner has nothing to do, as objects never move.
type Pinner struct {
	pinned []any
}

func (p *Pinner) Pin(pointer any) { p.pinned = append(p.pinned, pointer) }
func (p *Pinner) Unpin()          { p.pinned = nil }

// weakHandles gives all weak pointers to an object one handle, so that they are equal. It is keyed as wills is.
var weakHandles map[uintptr]*int

func makeWeak(object unsafe.Pointer) unsafe.Pointer {
	handle := weakHandles[^uintptr(object)]
	if handle == nil || zhbox.Strengthen(*handle) != object {
		if weakHandles == nil {
			weakHandles = map[uintptr]*int{}
		}
		handle = new(int)
		*handle = zhbox.MakeWeak(object)
		weakHandles[^uintptr(object)] = handle
	}
	return unsafe.Pointer(handle)
}

func makeStrong(handle unsafe.Pointer) unsafe.Pointer {
	if handle == nil {
		return nil
	}
	return zhbox.Strengthen(*(*int)(handle))
}
