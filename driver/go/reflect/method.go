package reflect

import (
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
	name, pkg string
	typ       *rtype // without the receiver
}

// methodList has all the methods of an interface, and the exported ones of any other type.
func (t *rtype) methodList() []method {
	if t.methods == nil {
		t.methods = []method{}
		for {
			name, pkg, word := zhbox.MethodOf(t.word, len(t.methods))
			if word == 0 || pkg != "" && t.kind != Interface {
				break
			}
			t.methods = append(t.methods, method{name, pkg, typeAt(word)})
		}
	}
	return t.methods
}

// methodIndex is -1 if there is no such method.
func (t *rtype) methodIndex(name string) int {
	methods := t.methodList()
	for i := range methods {
		if methods[i].name == name {
			return i
		}
	}
	return -1
}

func (t *rtype) NumMethod() int { return len(t.methodList()) }

func (t *rtype) Method(i int) Method {
	if uint(i) >= uint(t.NumMethod()) {
		if t.kind == Interface {
			return Method{}
		}
		panic("reflect: Method index out of range")
	}
	m := t.methods[i]
	if t.kind == Interface {
		return Method{Name: m.name, PkgPath: m.pkg, Type: m.typ, Index: i}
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
	return Method{Name: m.name, Type: typ, Func: typ.of(zhbox.MethodExpr(t.word, i), 0), Index: i}
}

func (t *rtype) MethodByName(name string) (Method, bool) {
	if i := t.methodIndex(name); i >= 0 {
		return t.Method(i), true
	}
	return Method{}, false
}

func (v Value) NumMethod() int {
	v.mustBeValid("NumMethod")
	return v.typ.NumMethod()
}

func (v Value) MethodByName(name string) Value {
	v.mustBeValid("MethodByName")
	if i := v.typ.methodIndex(name); i >= 0 {
		return v.Method(i)
	}
	return Value{}
}

func (v Value) Method(i int) Value {
	v.mustBeValid("Method")
	if uint(i) >= uint(v.typ.NumMethod()) {
		panic("reflect: Method index out of range")
	}
	if v.Kind() == Interface && v.IsNil() {
		panic("reflect: Method on nil interface value")
	}
	m := v.typ.methods[i]
	s := m.typ.signatureFor("Method")
	bound := zhbox.MakeFunc(s.in.size, s.out.size, func(args, results unsafe.Pointer) {
		if m.pkg != "" {
			panic("reflect: Call of unexported method")
		}
		receiver, index := v, i
		if v.Kind() == Interface {
			receiver = v.Elem()
			index = receiver.typ.methodIndex(m.name)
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
