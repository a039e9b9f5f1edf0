package reflect

import (
	"internal/zhbox"
	"iter"
)

// yields reports whether t is the type of an iterator function that gives n values at a time.
func (t *rtype) yields(n int) bool {
	if t.kind != Func || t.NumIn() != 1 || t.NumOut() != 0 {
		return false
	}
	yield := t.In(0)
	return yield.Kind() == Func && yield.NumIn() == n && yield.NumOut() == 1 && yield.Out(0).Kind() == Bool
}

func (t *rtype) hasIndices() bool {
	return t.kind == Array || t.kind == Slice || t.kind == String || t.kind == Map || t.kind == Pointer && t.elem.kind == Array
}

func (t *rtype) CanSeq() bool {
	return t.hasIndices() || t.kind.isInteger() || t.kind == Chan || t.yields(1)
}
func (t *rtype) CanSeq2() bool { return t.hasIndices() || t.yields(2) }

// iterate calls an iterator function.
func (v Value) iterate(yield func([]Value) bool) {
	yieldType := v.typ.In(0)
	v.Call([]Value{MakeFunc(yieldType, func(in []Value) []Value {
		return []Value{ValueOf(yield(in)).Convert(yieldType.Out(0))}
	})})
}

func (v Value) Seq() iter.Seq[Value] {
	if !v.Type().CanSeq() {
		panic(message("reflect: " + v.typ.String() + " cannot produce iter.Seq[Value]"))
	}
	zhbox.ChargeOpaque("the closure of an iterator")
	return func(yield func(Value) bool) {
		switch kind := v.Kind(); {
		case kind == Func:
			v.iterate(func(in []Value) bool { return yield(in[0]) })
		case kind == Chan:
			for x, ok := v.Recv(); ok && yield(x); x, ok = v.Recv() {
			}
		case kind == Map || kind == String:
			v.Seq2()(func(key, _ Value) bool { return yield(key) })
		case kind.isInteger():
			negative := v.CanInt() && v.Int() < 0
			for i := uint64(0); !negative && i < toNumber[uint64](v) && yield(ValueOf(i).Convert(v.typ)); i++ {
			}
		default:
			for i, n := 0, v.Len(); i < n && yield(ValueOf(i)); i++ {
			}
		}
	}
}

func (v Value) Seq2() iter.Seq2[Value, Value] {
	if !v.Type().CanSeq2() {
		panic(message("reflect: " + v.typ.String() + " cannot produce iter.Seq2[Value, Value]"))
	}
	zhbox.ChargeOpaque("the closure of an iterator")
	return func(yield func(Value, Value) bool) {
		switch v.Kind() {
		case Func:
			v.iterate(func(in []Value) bool { return yield(in[0], in[1]) })
		case Map:
			for it := v.MapRange(); it.Next() && yield(it.Key(), it.Value()); {
			}
		case String:
			for i, r := range v.String() {
				if !yield(ValueOf(i), ValueOf(r)) {
					return
				}
			}
		default:
			for i, n := 0, v.Len(); i < n && yield(ValueOf(i), Indirect(v).Index(i)); i++ {
			}
		}
	}
}

func each[T any](n int, item func(int) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := 0; i < n && yield(item(i)); i++ {
		}
	}
}

func eachPair[K any](n int, key func(int) K, value func(int) Value) iter.Seq2[K, Value] {
	return func(yield func(K, Value) bool) {
		for i := 0; i < n && yield(key(i), value(i)); i++ {
		}
	}
}

func (t *rtype) Fields() iter.Seq[StructField] { return each(t.NumField(), t.Field) }
func (t *rtype) Methods() iter.Seq[Method]     { return each(t.NumMethod(), t.Method) }
func (t *rtype) Ins() iter.Seq[Type]           { return each(t.NumIn(), t.In) }
func (t *rtype) Outs() iter.Seq[Type]          { return each(t.NumOut(), t.Out) }

func (v Value) Fields() iter.Seq2[StructField, Value] {
	return eachPair(v.NumField(), v.typ.Field, v.Field)
}
func (v Value) Methods() iter.Seq2[Method, Value] {
	return eachPair(v.NumMethod(), v.typ.Method, v.Method)
}
