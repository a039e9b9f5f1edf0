package reflect

import (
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
		values[i] = t.copyOf(unsafe.Add(p, b.offsets[i]), 0)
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

func (t *rtype) NumIn() int       { return len(t.signatureFor("NumIn").in.types) }
func (t *rtype) NumOut() int      { return len(t.signatureFor("NumOut").out.types) }
func (t *rtype) In(i int) Type    { return t.signatureFor("In").in.types[i] }
func (t *rtype) Out(i int) Type   { return t.signatureFor("Out").out.types[i] }
func (t *rtype) IsVariadic() bool { return t.signatureFor("IsVariadic").variadic }

func (v Value) Call(in []Value) []Value      { return v.call("Call", in) }
func (v Value) CallSlice(in []Value) []Value { return v.call("CallSlice", in) }

func (v Value) call(method string, in []Value) []Value {
	v.mustBe(Func, method)
	v.mustBeExported(method)
	if v.IsNil() {
		panic("reflect.Value.Call: call of nil function")
	}
	for _, x := range in {
		if !x.IsValid() {
			panic("reflect: " + method + " using zero Value argument")
		}
		x.mustBeExported(method)
	}
	s := v.typ.signatureFor(method)
	if method == "CallSlice" && !s.variadic {
		panic("reflect: CallSlice of non-variadic function")
	}
	if fixed := len(s.in.types) - 1; method == "Call" && s.variadic && len(in) >= fixed {
		in = append(in[:fixed:fixed], pack(s.in.types[fixed], in[fixed:]))
	}
	if len(in) < len(s.in.types) {
		panic("reflect: " + method + " with too few input arguments")
	}
	if len(in) > len(s.in.types) {
		panic("reflect: " + method + " with too many input arguments")
	}
	args, results := newBlock(s.in.size), newBlock(s.out.size)
	for i, t := range s.in.types {
		if in[i].typ != t && !zhbox.Assignable(in[i].typ.word, t.word) {
			panic("reflect: " + method + " using " + in[i].typ.String() + " as type " + t.String())
		}
		in[i].assignTo(t, method).storeAt(unsafe.Add(args, s.in.offsets[i]))
	}
	zhbox.ChargeBacking[Value](len(s.out.types), true)
	zhbox.Call(v.word(), args, results)
	if len(s.out.types) == 0 {
		return nil
	}
	return s.out.read(results)
}

// pack makes the slice that a variadic function receives.
func pack(t *rtype, extra []Value) Value {
	packed := MakeSlice(t, len(extra), len(extra))
	for i, x := range extra {
		if !zhbox.Assignable(x.typ.word, t.elem.word) {
			panic("reflect: cannot use " + x.typ.String() + " as type " + t.elem.String() + " in Call")
		}
		packed.Index(i).Set(x)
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
		panic("reflect: call of MakeFunc with non-Func type")
	}
	s := t.signatureFor("MakeFunc")
	return t.of(zhbox.MakeFunc(s.in.size, s.out.size, func(args, results unsafe.Pointer) {
		depth := zhbox.FrameDepth()
		shifted := shiftRecover(depth, 1)
		out := fn(s.in.read(args))
		if shifted {
			shiftRecover(depth+1, -1)
		}
		if len(out) != len(s.out.types) {
			panic("reflect: wrong return count from function created by MakeFunc")
		}
		for i, x := range out {
			if !x.IsValid() {
				panic("reflect: function created by MakeFunc returned zero Value")
			}
			if x.flag&flagReadOnly != 0 {
				panic("reflect: function created by MakeFunc returned value obtained from unexported field")
			}
			x.assignTo(s.out.types[i], "reflect.MakeFunc").storeAt(unsafe.Add(results, s.out.offsets[i]))
		}
	}), 0)
}
