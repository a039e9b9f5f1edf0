package bridge

// Fields, methods and parameters: GoReflect.FieldAccess.cs, MethodSets.cs and TypeLayout.cs.

import "internal/zhbox"

// A Field is one of a struct's. Only a name that is not exported has a package.
type Field struct {
	Name, Pkg, Tag   string
	Type             *Type
	Offset, GoOffset uintptr
	Embedded         bool
	units            int // of its name in C#
}

func (t *Type) Fields() []Field {
	if t.fields == nil {
		t.fields = make([]Field, t.Number)
		for i := range t.fields {
			name, pkg, tag, word, offset, goOffset, embedded := zhbox.FieldOf(t.Word, i)
			t.fields[i] = Field{name, pkg, tag, TypeAt(word), offset, goOffset, embedded, units(name)}
			if embedded {
				t.fields[i].units += units("ʗ")
			}
		}
	}
	return t.fields
}

// Describe is structFieldOf.
func (f *Field) Describe() {
	GoString(f.Name)
	GoString(packagePath(f.Pkg))
	f.Type.KindOf()
	f.Type.SynthType(f.Type.IsStamped())
	f.Type.CanonType(f.Type.IsStamped())
	GoString(f.Tag)
}

func (t *Type) doubtFields() {
	if t.pkg == "sync" {
		zhbox.ChargeDoubt("go2cs writes the types of package sync by hand, with other fields")
	}
}

// ReadField is GoFieldInfo.Read, which boxes each struct that it goes through.
func (t *Type) ReadField(f *Field) {
	t.doubtFields()
	for ; t.IsWrapper(); t = t.inner() {
		t.inner().Box()
	}
	f.Type.Box()
}

// FieldAliasBox finds the field's accessor by the path to it, which it spells out a step at a time.
func (t *Type) FieldAliasBox(f *Field) {
	t.doubtFields()
	zhbox.ChargeClass("accessor-lookup")
	path := 0
	for ; t.IsWrapper(); t = t.inner() {
		path += len(".m_value")
		chargeString(path)
	}
	chargeString(path + len(".") + f.units)
	f.Type.chargeFieldBox()
}

// An embedding is an item in the lists of PromotedFieldByName.
type embedding struct {
	owner *Type
	depth int
}

// PromotedFieldByName searches a struct's fields one depth of embedding at a time, and makes the path to each.
func (t *Type) PromotedFieldByName(name string) {
	if zhbox.Rule("go") {
		return
	}
	list, set := NewList[embedding](), NewSet[*Type]()
	list.Add()
	set.Add()
	visited, isFound := map[*Type]bool{t: true}, false
	for current := []embedding{{t, 1}}; len(current) > 0 && !isFound; {
		var next []embedding
		list = NewList[embedding]()
		for _, e := range current {
			for _, f := range e.owner.Fields() {
				ChargeIndices(e.depth)
				if GoString(f.Name) == name {
					isFound = true
				} else if inner := f.embeddedStruct(); inner != nil && !visited[inner] {
					visited[inner], next = true, append(next, embedding{inner, e.depth + 1})
					set.Add()
					list.Add()
				}
			}
		}
		current = next
	}
}

// embeddedStruct is nil unless the field embeds a struct or a pointer to one.
func (f *Field) embeddedStruct() *Type {
	if !f.Embedded {
		return nil
	}
	inner := f.Type
	if inner.KindOf(); inner.Kind == zhbox.Pointer {
		inner.ElementType()
		inner = inner.Elem
	}
	if inner.KindOf(); inner.Kind != zhbox.Struct {
		return nil
	}
	return inner
}

// A Method is one of a method set's. Its type lacks the receiver.
type Method struct {
	Name, Pkg string
	Type      zhbox.Type
}

// Methods lists the exported ones first, and each kind by name.
func (t *Type) Methods() []Method {
	if t.methods == nil {
		t.methods = []Method{}
		for {
			name, pkg, word := zhbox.MethodOf(t.Word, len(t.methods))
			if word == 0 {
				break
			}
			t.methods = append(t.methods, Method{name, pkg, word})
		}
	}
	return t.methods
}

// MethodNamed is nil if there is no such method.
func (t *Type) MethodNamed(name string) *Method {
	methods := t.Methods()
	for i := range methods {
		if methods[i].Name == name {
			return &methods[i]
		}
	}
	return nil
}

// MethodTable is GoMethodTable, which every question about a type's methods starts with.
func (t *Type) MethodTable() {
	if t.isBare(zhbox.Pointer) {
		t.partTypes()
	}
}

// DescribeMethod is rtype.Method.
func (t *Type) DescribeMethod(m *Method) {
	// It asks for the count, the name, the func, the func's type and the lengths of its parameters.
	for range 5 {
		t.MethodTable()
	}
	signature := TypeAt(m.Type)
	params := signature.Number
	if t.Kind == zhbox.Interface {
		zhbox.ChargeClass("closure")
	} else {
		params++
		t.MethodTable()
		zhbox.ChargeClass("type-lookup")
		signature.paramDims(params, 2)
		signature.SynthType(false)
	}
	GoString(m.Name)
	if m.Pkg != "" {
		GoString(packagePath(t.pkg))
	}
	signature.paramDims(params, 1)
	signature.SynthType(false)
	signature.CanonType(false)
}

// MethodValue is GoMethodValue, for a receiver of static type t and this dynamic type.
func (t *Type) MethodValue(m *Method, dynamic *Type) {
	dynamic.MethodTable()
	if t != dynamic {
		dynamic.MethodTable()
	}
	signature := TypeAt(m.Type)
	chargeMembers(1 + signature.Number)
	if dynamic.isBare(zhbox.Pointer) && dynamic.Elem.MethodNamed(m.Name) != nil {
		dynamic.Elem.Box()
	}
	zhbox.ChargeClass("bound-method")
	signature.SynthType(false)
}

func (t *Type) param(i int) *Type { return TypeAt(zhbox.ParamOf(t.Word, i)) }

// FuncShape is TryFuncShape.
func (t *Type) FuncShape() (params, results int) {
	if zhbox.Rule("go") {
		return 0, 0
	}
	params = t.Number
	for zhbox.ParamOf(t.Word, params+results) != 0 {
		results++
	}
	chargeMembers(params)
	chargeTypes(params)
	if zhbox.IsVariadic(t.Word) {
		chargeTypes(1)
		MakeGenericType()
	}
	if results > 0 {
		chargeTypes(results)
	}
	return params, results
}

// BoxResults is for the tuple that a func with several results returns. The CLR puts its largest items first.
func (t *Type) BoxResults() {
	if zhbox.Rule("go") {
		return
	}
	if t.tuple == nil {
		var items []*Type
		for i := t.Number; t.param(i) != nil; i++ {
			items = append(items, t.param(i))
			for j := len(items) - 1; j > 0 && zhbox.ElementBytes(items[j].Word) > zhbox.ElementBytes(items[j-1].Word); j-- {
				items[j], items[j-1] = items[j-1], items[j]
			}
		}
		t.tuple = structOf(items...)
	}
	t.tuple.Box()
}

// funcParamDims is FuncParamDims. A delegate looks for its method when it is first asked for it.
func (t *Type) funcParamDims(delegate uintptr) {
	if delegate == 0 {
		return
	}
	if delegate != t.lastFunc {
		t.lastFunc = delegate
		zhbox.ChargeOpaque("finding the method of a delegate")
	}
	t.paramDims(t.Number, 2)
}

// paramDims lists the parameters so many times, and reads their attributes.
func (t *Type) paramDims(params, times int) {
	for range times {
		chargeMembers(params)
	}
	isPlain := !zhbox.IsVariadic(t.Word)
	for i := range t.Number {
		isPlain = isPlain && t.param(i).Lengths == nil
	}
	if !isPlain {
		zhbox.ChargeOpaque("the attributes of a parameter")
	}
}
