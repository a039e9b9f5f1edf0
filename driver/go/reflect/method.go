package reflect

import (
	"internal/bridge"
	"internal/zhbox"
	"unsafe"
)

type Method struct {
	Name    string
	PkgPath string
	Type    Type
	Func    Value
	Index   int
}

func (m Method) IsExported() bool { return m.PkgPath == "" }

type method struct {
	*bridge.Method
	typ *rtype // without the receiver
}

// methodList has all the methods of an interface, and the exported ones of any other type.
func (t *rtype) methodList() []method {
	if t.methods == nil {
		t.methods = []method{}
		for i := range t.clr.Methods() {
			if m := &t.clr.Methods()[i]; m.Pkg == "" || t.kind == Interface {
				t.methods = append(t.methods, method{m, typeAt(m.Type)})
			}
		}
	}
	return t.methods
}

// methodIndex is -1 if there is no such method.
func (t *rtype) methodIndex(name string) int {
	methods := t.methodList()
	for i := range methods {
		if methods[i].Name == name {
			return i
		}
	}
	return -1
}

func (t *rtype) NumMethod() int {
	t.clr.MethodTable()
	return len(t.methodList())
}

// findMethod is methodIndex, as go2cs's GoMethodIndex.
func (t *rtype) findMethod(name string) int {
	bridge.ToString(name)
	t.clr.MethodTable()
	return t.methodIndex(name)
}

func (t *rtype) Method(i int) Method {
	if uint(i) >= uint(len(t.methodList())) {
		if t.kind == Interface && bridge.FixesChecks() {
			return Method{}
		}
		panic(message("reflect: Method index out of range"))
	}
	m := t.methods[i]
	t.clr.DescribeMethod(m.Method)
	if t.kind == Interface {
		return Method{Name: m.Name, PkgPath: m.Pkg, Type: m.typ, Index: i}
	}
	s := m.typ.signatureFor("Method")
	in, out := []zhbox.Type{t.word}, []zhbox.Type{}
	for _, param := range s.in.types {
		in = append(in, param.word)
	}
	for _, result := range s.out.types {
		out = append(out, result.word)
	}
	typ := typeAt(zhbox.ComposeFunc(in, out, s.variadic))
	return Method{Name: m.Name, Type: typ, Func: typ.of(zhbox.MethodExpr(t.word, i), 0), Index: i}
}

func (t *rtype) MethodByName(name string) (Method, bool) {
	if i := t.findMethod(name); i >= 0 {
		return t.Method(i), true
	}
	return Method{}, false
}

func (v Value) NumMethod() int {
	v.mustBeValid("NumMethod")
	bridge.Common()
	return v.typ.NumMethod()
}

func (v Value) MethodByName(name string) Value {
	v.mustBeValid("MethodByName")
	bridge.Common()
	if i := v.typ.findMethod(name); i >= 0 {
		v.typ.clr.DescribeMethod(v.typ.methods[i].Method)
		return v.Method(i)
	}
	return Value{}
}

func (v Value) Method(i int) Value {
	v.mustBeValid("Method")
	if uint(i) >= uint(v.typ.NumMethod()) {
		panic(message("reflect: Method index out of range"))
	}
	if v.Kind() == Interface && v.isNil() {
		panic(message("reflect: Method on nil interface value"))
	}
	m := v.typ.methods[i]
	v.typ.clr.MethodValue(m.Method, v.object())
	s := m.typ.signatureFor("Method")
	bound := zhbox.MakeFunc(s.in.size, s.out.size, func(args, results unsafe.Pointer) {
		if m.Pkg != "" {
			panic(message("reflect: Call of unexported method"))
		}
		receiver, index := v, i
		if v.Kind() == Interface {
			held := *(*any)(v.ptr)
			word, _ := zhbox.Split(held)
			receiver = typeAt(word).unpack(held)
			index = receiver.typ.methodIndex(m.Name)
		}
		skip := zhbox.BlockSize(receiver.typ.word)
		all := newBlock(skip + s.in.size)
		receiver.storeAt(all)
		zhbox.Memmove(unsafe.Add(all, skip), args, s.in.size)
		depth := zhbox.FrameDepth()
		shifted := shiftRecover(depth, 1)
		zhbox.Call(zhbox.MethodExpr(receiver.typ.word, index), all, results)
		if shifted {
			shiftRecover(depth+1, -1)
		}
	})
	return m.typ.of(bound, v.flag.readOnly())
}
