package reflect

// What go2cs's reflect does unlike Go's. Package bridge has the costs of the C# under it.

import (
	"internal/bridge"
	"internal/zhbox"
	_ "unsafe"
)

// carrying is the type as a descriptor has it that does, or does not, know the lengths of its arrays.
// To go2cs those are two types.
func (t *rtype) carrying(sized bool) *rtype {
	if sized == t.sized || t.clr.Lengths == nil || bridge.FixesTypes() {
		return t
	}
	if t.twin == nil {
		twin := *t
		t.twin, twin.twin, twin.sized = &twin, t, sized
	}
	return t.twin
}

// carriesLengths reports whether the descriptor has any.
func (t *rtype) carriesLengths() bool { return t.sized && t.clr.Lengths != nil }

// described charges for making the descriptor of a new Value.
func (t *rtype) described(sized bool) *rtype {
	t = t.carrying(sized)
	t.clr.TypedValue(t.sized)
	return t
}

// canonical charges for finding a descriptor's Type.
func (t *rtype) canonical() *rtype {
	t.clr.CanonType(t.sized)
	return t
}

// derived charges for finding the descriptor and the Type of a type that is made from another.
func (t *rtype) derived(sized bool) *rtype {
	t = t.carrying(sized)
	t.clr.SynthType(t.sized)
	return t.canonical()
}

// live charges for reading the value as an object. An addressable one is boxed anew each time.
func (v Value) live() {
	if v.flag&flagAddressable != 0 {
		v.typ.clr.Box()
	}
}

// object is live, and gives the object's type. A nil interface has none.
func (v Value) object() *bridge.Type {
	if v.Kind() == Interface {
		word, _ := zhbox.Split(*(*any)(v.ptr))
		return bridge.TypeAt(word)
	}
	v.live()
	return v.typ.clr
}

// marshalTo is assignTo, with what go2cs pays for it.
func (v Value) marshalTo(t *rtype, context string) Value {
	assigned := v.assignTo(t, context)
	if !zhbox.Rule("go") && !bridge.Marshal(v.object(), t.clr) && !bridge.FixesGaps() {
		zhbox.Distrust("go2cs's reflection may not know that these types are assignable")
	}
	return assigned
}

// message is the value of a panic, which C# is given as a .NET string.
func message(text string) any {
	bridge.TypeFor[string]().Box()
	return bridge.GoString(text)
}

// misuse comes before a panic over a wrong use. go2cs lets some pass, and words others in its own way.
func misuse() {
	if !bridge.FixesChecks() {
		zhbox.Distrust("go2cs's reflection does not check its operands as Go's does")
	}
}

// isMissing reports whether a function that go2cs lacks is to fail as it does there. Either way, what it
// allocates is not known.
func isMissing() bool {
	zhbox.ChargeDoubt("go2cs at 402b780ef lacks this part of reflect")
	return !bridge.FixesGaps()
}

// The missing functions are converted from Go's, which read gc's descriptors and a Value's pointer. They fail
// in three ways.

func failsOnNil() {
	if isMissing() {
		var p *bool
		*p = true
	}
}

func failsWith(text string) {
	if isMissing() {
		panic(message(text))
	}
}

func notImplemented(function string) {
	if isMissing() {
		crash("NotImplementedException", function+" is not implemented")
	}
}

//go:linkname crash runtime.crash
func crash(exception, text string)
