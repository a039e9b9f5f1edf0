package reflect

import (
	"errors"
	"internal/bridge"
	"internal/zhbox"
	"strconv"
	"unsafe"
)

type StructField struct {
	Name      string
	PkgPath   string
	Type      Type
	Tag       StructTag
	Offset    uintptr
	Index     []int
	Anonymous bool
}

func (f StructField) IsExported() bool { return f.PkgPath == "" }

type StructTag string

func (tag StructTag) Get(key string) string {
	value, _ := tag.Lookup(key)
	return value
}

func (tag StructTag) Lookup(key string) (value string, ok bool) {
	for rest := string(tag); rest != ""; {
		if rest[0] == ' ' {
			rest = rest[1:]
			continue
		}
		colon := 0
		for colon < len(rest) && rest[colon] > ' ' && rest[colon] != ':' && rest[colon] != '"' && rest[colon] != 0x7f {
			colon++
		}
		if colon == 0 || colon+2 > len(rest) || rest[colon:colon+2] != `:"` {
			break
		}
		end := colon + 2
		for ; end < len(rest) && rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		if end >= len(rest) {
			break
		}
		if rest[:colon] == key {
			value, err := strconv.Unquote(rest[colon+1 : end+1])
			return value, err == nil
		}
		rest = rest[end+1:]
	}
	return "", false
}

type field struct {
	StructField
	typ    *rtype
	offset uintptr // in guest memory
	clr    *bridge.Field
	flag   flag // what reading it adds to a Value's
}

func (t *rtype) fieldList() []field {
	if t.fields == nil {
		t.fields = make([]field, t.number)
		for i := range t.fields {
			f, clr := &t.fields[i], &t.clr.Fields()[i]
			f.typ, f.offset, f.clr = typeAt(clr.Type.Word).carrying(clr.Type.IsStamped()), clr.Offset, clr
			f.StructField = StructField{clr.Name, clr.Pkg, f.typ, StructTag(clr.Tag), clr.GoOffset, nil, clr.Embedded}
			if clr.Pkg != "" && clr.Embedded {
				f.flag = flagEmbedded
			} else if clr.Pkg != "" {
				f.flag = flagUnexported
			}
		}
	}
	return t.fields
}

func (t *rtype) NumField() int {
	t.require(t.kind == Struct, "NumField", "non-struct type")
	return t.number
}

func (t *rtype) Field(i int) StructField {
	t.require(t.kind == Struct, "Field", "non-struct type")
	if uint(i) >= uint(t.number) {
		panic(message("reflect: Field index out of bounds"))
	}
	bridge.ChargeIndices(1)
	return t.fieldList()[i].at([]int{i})
}

// at describes the field, as found by this path.
func (f *field) at(index []int) StructField {
	f.clr.Describe()
	described := f.StructField
	described.Index = index
	return described
}

// embeddable looks through a pointer, as embedding does.
func (t *rtype) embeddable() *rtype {
	if t.kind == Pointer && t.elem.kind == Struct {
		return t.elem
	}
	return t
}

func (t *rtype) FieldByIndex(index []int) StructField {
	t.require(t.kind == Struct, "FieldByIndex", "non-struct type")
	bridge.Common()
	f := StructField{Type: t.canonical()}
	for _, i := range index {
		holder := f.Type.common()
		if holder.embeddable() != holder {
			holder.Elem() // to see that it is a struct
			holder = holder.Elem().common()
		}
		f = holder.Field(i)
	}
	return f
}

func (t *rtype) FieldByName(name string) (StructField, bool) {
	t.require(t.kind == Struct, "FieldByName", "non-struct type")
	fields, hasEmbedded := t.fieldList(), false
	for i := range fields {
		if bridge.GoString(fields[i].Name) == name {
			return t.Field(i), true
		}
		hasEmbedded = hasEmbedded || fields[i].Anonymous
	}
	if !hasEmbedded {
		return StructField{}, false
	}
	t.clr.PromotedFieldByName(name)
	return t.findField(func(other string) bool { return other == name })
}

func (t *rtype) FieldByNameFunc(match func(string) bool) (StructField, bool) {
	t.require(t.kind == Struct, "FieldByNameFunc", "non-struct type")
	if isMissing() {
		// go2cs searches a list of fields that is always empty.
		return StructField{}, false
	}
	return t.findField(match)
}

// findField searches one depth of embedding at a time. Two matches at a depth hide each other.
func (t *rtype) findField(match func(string) bool) (StructField, bool) {
	var found *field
	var index []int
	type holder struct {
		typ   *rtype
		path  []int
		depth int
		twice bool // whether several paths of this length lead to it
	}
	queue := []*holder{{typ: t}}
	seen := map[*rtype]*holder{t: queue[0]}
	for ; len(queue) > 0 && !(found != nil && queue[0].depth >= len(index)); queue = queue[1:] {
		h := queue[0]
		fields := h.typ.fieldList()
		for i := range fields {
			f := &fields[i]
			if match(f.Name) {
				if found != nil || h.twice {
					return StructField{}, false
				}
				found, index = f, extend(h.path, i)
			} else if inner := f.typ.embeddable(); f.Anonymous && inner.kind == Struct {
				if earlier := seen[inner]; earlier == nil {
					seen[inner] = &holder{inner, extend(h.path, i), h.depth + 1, h.twice}
					queue = append(queue, seen[inner])
				} else if earlier.depth > h.depth {
					earlier.twice = true
				}
			}
		}
	}
	if found == nil {
		return StructField{}, false
	}
	return found.at(index), true
}

func extend(path []int, i int) []int { return append(path[:len(path):len(path)], i) }

func VisibleFields(t Type) []StructField {
	if t == nil {
		panic(message("reflect: VisibleFields(nil)"))
	}
	if t.Kind() != Struct {
		panic(message("reflect.VisibleFields of non-struct type"))
	}
	zhbox.ChargeDoubt("the tables that VisibleFields builds are not modelled")
	var all []StructField
	shallowest, rivals := map[string]int{}, map[string]bool{}
	open := map[*rtype]bool{}
	var visit func(t *rtype, path []int)
	visit = func(t *rtype, path []int) {
		open[t] = true
		for i, f := range t.fieldList() {
			f.StructField = f.at(extend(path, i))
			all = append(all, f.StructField)
			if depth := shallowest[f.Name]; depth == 0 || len(f.Index) <= depth {
				shallowest[f.Name], rivals[f.Name] = len(f.Index), len(f.Index) == depth
			}
			if inner := f.typ.embeddable(); f.Anonymous && inner.kind == Struct && !open[inner] {
				visit(inner, f.Index)
			}
		}
		open[t] = false
	}
	visit(t.common(), nil)
	visible := []StructField{}
	for _, f := range all {
		if len(f.Index) == shallowest[f.Name] && !rivals[f.Name] {
			visible = append(visible, f)
		}
	}
	return visible
}

func (v Value) NumField() int {
	v.mustBe(Struct, "NumField")
	return v.typ.number
}

func (v Value) Field(i int) Value {
	v.mustBe(Struct, "Field")
	if uint(i) >= uint(v.typ.number) {
		panic(message("reflect: Field index out of range"))
	}
	f := &v.typ.fieldList()[i]
	switch {
	case v.flag&flagAddressable == 0:
		v.typ.clr.ReadField(f.clr)
	case zhbox.Rule("reflect-tables"):
		// A field box has one size, whatever its types, by the time that boxes keep them.
		zhbox.ChargeField((*struct{})(v.ptr), (*byte)(unsafe.Add(v.ptr, f.offset)))
	default:
		v.typ.clr.FieldAliasBox(f.clr)
	}
	f.typ.clr.TypedValue(f.typ.sized)
	return f.typ.at(unsafe.Add(v.ptr, f.offset), v.flag&(flagUnexported|flagAddressable)|f.flag)
}

func (v Value) FieldByIndex(index []int) Value {
	f, err := v.FieldByIndexErr(index)
	if err != nil {
		panic(message("reflect: indirection through nil pointer to embedded struct"))
	}
	return f
}

func (v Value) FieldByIndexErr(index []int) (Value, error) {
	v.mustBe(Struct, "FieldByIndex")
	for _, i := range index {
		if v.typ.embeddable() != v.typ {
			if v.typ.clr.Element(); v.IsNil() {
				return Value{}, errors.New("reflect: indirection through nil pointer to embedded struct field " + v.typ.elem.Name())
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v, nil
}

func (v Value) FieldByName(name string) Value {
	v.mustBe(Struct, "FieldByName")
	return v.fieldIfFound(v.typ.FieldByName(name))
}

func (v Value) FieldByNameFunc(match func(string) bool) Value {
	v.mustBe(Struct, "FieldByNameFunc")
	return v.fieldIfFound(v.typ.FieldByNameFunc(match))
}

func (v Value) fieldIfFound(f StructField, found bool) Value {
	bridge.Common()
	if !found {
		return Value{}
	}
	return v.FieldByIndex(f.Index)
}
