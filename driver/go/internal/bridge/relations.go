package bridge

// Whether one type implements, is assignable to or converts to another. These only charge: the front end answers.

import "internal/zhbox"

// Implements is GoImplements, which compares methods by reflection unless C# knows that t implements iface.
func (t *Type) Implements(iface *Type) {
	if zhbox.Rule("go") || iface.Kind != zhbox.Interface || iface.isAny() || t.inherits(iface) {
		return
	}
	wanted := iface.Methods()
	if iface.numInterfaces() > 0 {
		zhbox.ChargeOpaque("gathering the methods of embedded interfaces")
	} else {
		chargeMembers(len(wanted))
	}
	chargeMembers(len(wanted))
	t.MethodTable()
	if t.Kind == zhbox.Interface {
		return // The candidates are extension methods, and an interface has none.
	}
	found := 0
	for _, m := range wanted {
		if t.MethodNamed(m.Name) != nil {
			found++
		}
	}
	if found < len(wanted) {
		if found > 0 {
			zhbox.ChargeOpaque("comparing methods in the order of their declaration")
		}
		return
	}
	for _, m := range wanted {
		packagePath(m.Pkg)
		packagePath(m.Pkg)
		params := TypeAt(m.Type).Number
		chargeMembers(1 + params)
		if base := t.behindPointer(); !base.isGeneric() {
			chargeMembers(params)
			chargeMembers(1 + params)
		}
	}
}

func (t *Type) behindPointer() *Type {
	if t.isBare(zhbox.Pointer) {
		return t.Elem
	}
	return t
}

// DirectlyAssignable is directlyAssignable, and reports whether that settles it.
func (t *Type) DirectlyAssignable(to *Type) bool {
	if t == to || zhbox.Rule("go") {
		return true
	}
	if t.isNamed && to.isNamed || t.Kind != to.Kind {
		return false
	}
	if t.Kind == zhbox.Chan {
		zhbox.ChargeDoubt("comparing channel types is not modelled")
	}
	return identicalUnderlying(to, t, true)
}

// identicalUnderlying is haveIdenticalUnderlyingType.
func identicalUnderlying(t, u *Type, withTags bool) bool {
	switch {
	case t == u || t.Kind != u.Kind:
		return t == u
	case t.Kind == zhbox.Array && t.Number != u.Number:
		return false
	case t.Kind == zhbox.Map:
		for _, m := range [...]*Type{t, u} {
			m.KeyType()
			m.Key.SynthType(false)
		}
		return identical(t.Key, u.Key, withTags) && identical(t.Element(), u.Element(), withTags)
	case t.Elem != nil:
		return identical(t.Element(), u.Element(), withTags)
	case t.Kind == zhbox.Func || t.Kind == zhbox.Struct && t.Number == u.Number:
		zhbox.ChargeDoubt("comparing two func or struct types is not modelled")
	}
	return t.Kind != zhbox.Interface && zhbox.Underlying(t.Word) == zhbox.Underlying(u.Word)
}

// identical is haveIdenticalType.
func identical(t, u *Type, withTags bool) bool {
	if withTags {
		return t == u
	}
	return t.nameFor() == u.nameFor() && t.Kind == u.Kind && t.pathFor() == u.pathFor() && identicalUnderlying(t, u, false)
}

func (t *Type) nameFor() string {
	Common()
	return t.Name()
}

func (t *Type) pathFor() string {
	Common()
	return t.PkgPath()
}

// Element is abi.Type.Elem.
func (t *Type) Element() *Type {
	t.ElementType()
	t.Elem.SynthType(false)
	return t.Elem
}

// ConvertOp is convertOp, which tries each kind of conversion in turn.
func (t *Type) ConvertOp(to *Type) {
	isText := func(slice *Type) bool {
		if slice.Element().pathFor() != "" {
			return false
		}
		return slice.Element().Kind == zhbox.Uint8 || slice.Elem.Kind == zhbox.Int32
	}
	switch {
	case zhbox.Rule("go"):
	case t.isNumber() && (to.isNumber() || to.Kind == zhbox.String):
	case t.Kind == zhbox.String && to.Kind == zhbox.Slice && isText(to):
	case t.Kind == zhbox.Slice && to.Kind == zhbox.String && isText(t):
	case t.Kind == zhbox.Slice && (to.Kind == zhbox.Pointer || to.Kind == zhbox.Array),
		t.Kind == zhbox.Chan && to.Kind == zhbox.Chan,
		t.Kind == zhbox.Pointer && to.Kind == zhbox.Pointer && t != to:
		zhbox.ChargeDoubt("the search for this conversion is not modelled")
	case !identicalUnderlying(to, t, false):
		t.Implements(to)
	}
}
