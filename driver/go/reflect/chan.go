package reflect

import (
	"internal/zhbox"
	"unsafe"
)

//go:linkname makechan runtime.makechan
func makechan(elem zhbox.Type, n int) unsafe.Pointer

//go:linkname closechan runtime.closechan
func closechan(c unsafe.Pointer)

//go:linkname chanlen runtime.chanlen
func chanlen(c unsafe.Pointer) int

//go:linkname chancap runtime.chancap
func chancap(c unsafe.Pointer) int

//go:linkname chansend runtime.chansend
func chansend(c, v unsafe.Pointer)

//go:linkname chanrecv runtime.chanrecv
func chanrecv(c, v unsafe.Pointer) bool

type selectCase struct {
	c, v unsafe.Pointer
	send bool
}

//go:linkname selectgo runtime.selectgo
func selectgo(cases *selectCase, n int, block bool) (chosen int, ok bool)

func MakeChan(typ Type, buffer int) Value {
	t := typ.common()
	switch {
	case t.kind != Chan:
		panic(message("reflect.MakeChan of non-chan type"))
	case buffer < 0:
		panic(message("reflect.MakeChan: negative buffer size"))
	case ChanDir(t.number) != BothDir:
		panic(message("reflect.MakeChan: unidirectional channel type"))
	}
	notImplemented("makechan")
	return t.of(makechan(t.elem.word, buffer), 0)
}

// channel gives the channel, if it can be used in this direction.
func (v Value) channel(method string, dir ChanDir, complaint string) unsafe.Pointer {
	v.mustBe(Chan, method)
	v.mustBeExported(method)
	if ChanDir(v.typ.number)&dir == 0 {
		panic(message("reflect: " + complaint))
	}
	return v.word()
}

func (v Value) Close() {
	const complaint = "close of receive-only channel"
	c := v.channel("Close", SendDir, complaint)
	failsWith("reflect: " + complaint)
	closechan(c)
}

func (v Value) sending(method string, x Value) *selectCase {
	c := v.channel(method, SendDir, "send on recv-only channel")
	x.mustBeExported(method)
	sent := zhbox.New(v.typ.elem.word, 1)
	v.typ.clr.ElementType()
	v.live()
	x.marshalTo(v.typ.elem, "reflect.Value.Send").storeAt(sent)
	return &selectCase{c, sent, true}
}

func (v Value) receiving(method string) *selectCase {
	c := v.channel(method, RecvDir, "recv on send-only channel")
	v.typ.clr.ElementType()
	v.live()
	return &selectCase{c, zhbox.New(v.typ.elem.word, 1), false}
}

// received is the value that a receiving case has got.
func (v Value) received(op *selectCase, ok bool) Value {
	elem := v.typ.elem
	if ok {
		elem.clr.Box()
	} else {
		elem.clr.ZeroValue(false)
	}
	return elem.described(false).copyOf(op.v, 0)
}

func (v Value) Send(x Value) {
	op := v.sending("Send", x)
	chansend(op.c, op.v)
}

func (v Value) TrySend(x Value) bool {
	chosen, _ := selectgo(v.sending("TrySend", x), 1, false)
	return chosen == 0
}

func (v Value) Recv() (x Value, ok bool) {
	op := v.receiving("Recv")
	ok = chanrecv(op.c, op.v)
	return v.received(op, ok), ok
}

func (v Value) TryRecv() (x Value, ok bool) {
	op := v.receiving("TryRecv")
	chosen, ok := selectgo(op, 1, false)
	if chosen < 0 {
		return Value{}, false
	}
	return v.received(op, ok), ok
}

type SelectDir int

const (
	SelectSend SelectDir = iota + 1
	SelectRecv
	SelectDefault
)

type SelectCase struct {
	Dir  SelectDir
	Chan Value
	Send Value
}

func Select(cases []SelectCase) (chosen int, recv Value, recvOK bool) {
	if len(cases) > 65536 {
		panic(message("reflect.Select: too many cases (max 65536)"))
	}
	failsWith("reflect.Select: RecvDir case using send-only channel")
	// The default and the cases without a channel stay nil channels, which are never ready.
	ops := make([]selectCase, len(cases))
	otherwise := -1
	for i, c := range cases {
		switch {
		case c.Dir < SelectSend || c.Dir > SelectDefault:
			panic(message("reflect.Select: invalid Dir"))
		case c.Dir == SelectDefault && otherwise >= 0:
			panic(message("reflect.Select: multiple default cases"))
		case c.Dir == SelectDefault && c.Chan.IsValid():
			panic(message("reflect.Select: default case has Chan value"))
		case c.Dir == SelectDefault && c.Send.IsValid():
			panic(message("reflect.Select: default case has Send value"))
		case c.Dir == SelectDefault:
			otherwise = i
		case c.Dir == SelectRecv && c.Send.IsValid():
			panic(message("reflect.Select: RecvDir case has Send value"))
		case !c.Chan.IsValid():
		case c.Dir == SelectRecv:
			ops[i] = *c.Chan.receiving("Select")
		case !c.Send.IsValid():
			panic(message("reflect.Select: SendDir case missing Send value"))
		default:
			ops[i] = *c.Chan.sending("Select", c.Send)
		}
	}
	chosen, recvOK = selectgo(unsafe.SliceData(ops), len(ops), otherwise < 0)
	if chosen < 0 {
		return otherwise, Value{}, false
	}
	if ops[chosen].send {
		return chosen, Value{}, false
	}
	return chosen, cases[chosen].Chan.received(&ops[chosen], recvOK), recvOK
}
