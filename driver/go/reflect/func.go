package reflect

import (
	"internal/bridge"
	"internal/zhbox"
	"unsafe"
)

type signature struct {
	in, out  block
	variadic bool
}

// A block is the layout of a call's arguments, or of its results.
type block struct {
	types   []*rtype
	offsets []uintptr
	size    uintptr
}

func (b *block) add(t *rtype) {
	b.types, b.offsets = append(b.types, t), append(b.offsets, b.size)
	b.size += zhbox.BlockSize(t.word)
}

func newBlock(size uintptr) unsafe.Pointer {
	return zhbox.New(zhbox.TypeFor[unsafe.Pointer](), int(size/8))
}

// read copies the values out of the block at p.
func (b *block) read(p unsafe.Pointer) []Value {
	values := make([]Value, len(b.types))
	for i, t := range b.types {
		t.clr.Box()
		values[i] = t.described(false).copyOf(unsafe.Add(p, b.offsets[i]), 0)
	}
	return values
}

func (t *rtype) signatureFor(method string) *signature {
	if t.signature == nil {
		t.require(t.kind == Func, method, "non-func type")
		s := &signature{variadic: zhbox.IsVariadic(t.word)}
		for i := 0; zhbox.ParamOf(t.word, i) != 0; i++ {
			if param := typeAt(zhbox.ParamOf(t.word, i)); i < t.number {
				s.in.add(param)
			} else {
				s.out.add(param)
			}
		}
		t.signature = s
	}
	return t.signature
}

// shape is signatureFor, as go2cs's funcShapeOf, which is given the method's name.
func (t *rtype) shape(method string) *signature {
	s := t.signatureFor(bridge.GoString(method))
	t.clr.FuncShape()
	return s
}

func (t *rtype) NumIn() int       { return len(t.shape("NumIn").in.types) }
func (t *rtype) NumOut() int      { return len(t.shape("NumOut").out.types) }
func (t *rtype) Out(i int) Type   { return t.shape("Out").out.types[i].derived(false) }
func (t *rtype) IsVariadic() bool { return t.shape("IsVariadic").variadic }

func (t *rtype) In(i int) Type {
	param := t.shape("In").in.types[i]
	return param.derived(param.clr.IsStamped())
}

func (v Value) Call(in []Value) []Value { return v.call("Call", in) }

func (v Value) CallSlice(in []Value) []Value {
	notImplemented("reflect.Value.CallSlice")
	return v.call("CallSlice", in)
}

func (v Value) call(method string, in []Value) []Value {
	v.mustBe(Func, method)
	v.mustBeExported(method)
	if v.isNil() {
		panic(message("reflect.Value.Call: call of nil function"))
	}
	for _, x := range in {
		if !x.IsValid() {
			panic(message("reflect: " + method + " using zero Value argument"))
		}
		x.mustBeExported(method)
	}
	s := v.typ.signatureFor(method)
	if method == "CallSlice" && !s.variadic {
		panic(message("reflect: CallSlice of non-variadic function"))
	}
	v.typ.clr.FuncShape()
	fixed := len(s.in.types)
	if method == "Call" && s.variadic && len(in) >= fixed-1 {
		fixed--
		in = append(in[:fixed:fixed], pack(s.in.types[fixed], in[fixed:]))
	}
	bridge.ChargeObjects(fixed)
	if len(in) < len(s.in.types) {
		panic(message("reflect: " + method + " with too few input arguments"))
	}
	if len(in) > len(s.in.types) {
		panic(message("reflect: " + method + " with too many input arguments"))
	}
	args, results := newBlock(s.in.size), newBlock(s.out.size)
	for i, t := range s.in.types {
		if in[i].typ != t && !zhbox.Assignable(in[i].typ.word, t.word) {
			panic(message("reflect: " + method + " using " + in[i].typ.String() + " as type " + t.String()))
		}
		in[i].marshalTo(t, method).storeAt(unsafe.Add(args, s.in.offsets[i]))
	}
	zhbox.Call(v.word(), args, results)
	zhbox.ChargeBacking[Value](len(s.out.types), true)
	if len(s.out.types) > 1 {
		v.typ.clr.BoxResults()
	}
	if len(s.out.types) == 0 {
		return nil
	}
	return s.out.read(results)
}

// pack makes the slice that a variadic function receives.
func pack(t *rtype, extra []Value) Value {
	t.clr.ElementType()
	t.elem.clr.ChargeBacking(len(extra), false)
	zhbox.ChargeOpaque("binding a variadic func to golib's delegate type")
	packed := t.newSlice(len(extra), len(extra))
	for i, x := range extra {
		if !zhbox.Assignable(x.typ.word, t.elem.word) {
			panic(message("reflect: cannot use " + x.typ.String() + " as type " + t.elem.String() + " in Call"))
		}
		x.marshalTo(t.elem, "Call").storeAt(t.elem.step(packed.header().Data, i))
	}
	return packed
}

// shiftRecover makes a frame of this package invisible to recover.
//
//go:linkname shiftRecover runtime.shiftRecover
func shiftRecover(depth, by int) bool

func MakeFunc(typ Type, fn func(args []Value) (results []Value)) Value {
	t := typ.common()
	if t.kind != Func {
		panic(message("reflect: call of MakeFunc with non-Func type"))
	}
	failsWith("reflect: funcLayout of non-func type <nil>")
	s := t.signatureFor("MakeFunc")
	return t.of(zhbox.MakeFunc(s.in.size, s.out.size, func(args, results unsafe.Pointer) {
		depth := zhbox.FrameDepth()
		shifted := shiftRecover(depth, 1)
		out := fn(s.in.read(args))
		if shifted {
			shiftRecover(depth+1, -1)
		}
		if len(out) != len(s.out.types) {
			panic(message("reflect: wrong return count from function created by MakeFunc"))
		}
		for i, x := range out {
			if !x.IsValid() {
				panic(message("reflect: function created by MakeFunc returned zero Value"))
			}
			if x.flag&flagReadOnly != 0 {
				panic(message("reflect: function created by MakeFunc returned value obtained from unexported field"))
			}
			x.assignTo(s.out.types[i], "reflect.MakeFunc").storeAt(unsafe.Add(results, s.out.offsets[i]))
		}
	}), 0)
}
