package bridge

// GoReflect.TypeNaming.cs, which builds each name anew from .NET strings.

import "internal/zhbox"

// String is a reflect.Type's.
func (t *Type) String(sized bool) string {
	if zhbox.Rule("go") {
		return t.spelling()
	}
	name := GoString(t.typeName(sized))
	if name != t.spelling() && FixesTypes() {
		return t.spelling()
	}
	return name
}

// spelling is Go's own.
func (t *Type) spelling() string {
	if t.text == "" {
		t.text = zhbox.StringOf(t.Word)
	}
	return t.text
}

// Name is what follows the last dot of a named type's String, even if that is in a type argument.
func (t *Type) Name() string {
	if zhbox.Rule("go") {
		return t.name
	}
	name := ""
	if t.isNamed {
		name = t.typeName(false)
		if dot := lastIndex(name, '.'); dot >= 0 {
			name = Joined(name[dot+1:])
		}
	}
	if GoString(name) != t.name && FixesTypes() {
		return t.name
	}
	return name
}

// PkgPath is a reflect.Type's.
func (t *Type) PkgPath() string {
	if !t.isNamed && !FixesTypes() {
		if t.Kind == zhbox.Struct && t.Number > 0 {
			zhbox.Distrust("go2cs gives an unnamed struct the package that first spells it")
		}
		return ""
	}
	return GoString(packagePath(t.pkg))
}

// packagePath is GoPackageClassPath, which makes the path from a namespace and the name of a class.
func packagePath(path string) string {
	if slash := lastIndex(path, '/'); slash >= 0 && !zhbox.Rule("go") {
		folder := Joined(path[:slash])
		if lastIndex(folder, '/') >= 0 || lastIndex(folder, '.') >= 0 {
			Joined(folder)
		}
		Joined(path)
	}
	return path
}

func lastIndex(s string, c byte) int {
	i := len(s) - 1
	for i >= 0 && s[i] != c {
		i--
	}
	return i
}

// typeName is GoTypeName.
func (t *Type) typeName(sized bool) string {
	if t.isNamed {
		if t.pkg == "" || t.Kind == zhbox.UnsafePointer {
			return t.spelling()
		}
		qualifier := t.spelling()[:len(t.spelling())-len(t.name)]
		return Joined(qualifier + t.bareName())
	}
	t.partTypes()
	switch t.Kind {
	case zhbox.Array:
		if !sized {
			break
		}
		if len(t.Lengths) > 1 {
			ChargeIndices(len(t.Lengths) - 1)
		}
		if t.Number >= cachedNumbers {
			Joined(decimal(t.Number))
		}
		return Joined("[" + decimal(t.Number) + "]" + t.Elem.typeName(t.Elem.Kind == zhbox.Array))
	case zhbox.Map:
		return Joined("map[" + t.Key.typeName(sized) + "]" + t.Elem.typeName(sized))
	case zhbox.Pointer:
		return Joined("*" + t.Elem.typeName(sized))
	case zhbox.Chan:
		if t.Number != bothDirections {
			zhbox.ChargeDoubt("go2cs knows a channel's direction only if the value was made with it")
			return Joined(t.spelling())
		}
		return Joined("chan " + t.Elem.typeName(false))
	case zhbox.Func:
		return t.funcName()
	case zhbox.Struct:
		return t.structName()
	case zhbox.Interface:
		if len(t.Methods()) > 0 {
			zhbox.ChargeOpaque("the name of an unnamed interface")
		}
		return t.spelling()
	}
	return Joined("[]" + t.Elem.typeName(false))
}

// bareName is goBareTypeName.
func (t *Type) bareName() string {
	if !t.isGeneric() {
		return t.name
	}
	open := 0
	for t.name[open] != '[' {
		open++
	}
	t.typeArguments()
	t.typeArguments()
	b := newBuilder(Joined(t.name[:open]))
	for i := range t.numTypeArguments() {
		b.add(separator(i, "[", ","))
		if argument := TypeAt(zhbox.TypeArgument(t.Word, i)); argument.isNamed && argument.pkg != "" {
			b.add(Joined(packagePath(argument.pkg) + "." + argument.bareName()))
		} else {
			b.add(argument.typeName(false))
		}
	}
	b.add("]")
	return b.String()
}

// separator is what comes before item i of a list.
func separator(i int, first, later string) string {
	if i == 0 {
		return first
	}
	return later
}

// funcName is goFuncTypeString.
func (t *Type) funcName() string {
	params, results := t.FuncShape()
	if arguments := params + min(results, 1); arguments > 0 {
		chargeTypes(arguments) // those of Func or Action
	}
	b := newBuilder("func(")
	for i := range params {
		b.add(separator(i, "", ", "))
		param := t.param(i)
		if i == params-1 && zhbox.IsVariadic(t.Word) {
			b.add("...")
			param.ElementType()
			param = param.Elem
		}
		b.add(param.typeName(false))
	}
	b.add(")")
	for i := range results {
		if results == 1 {
			b.add(" ")
		} else {
			b.add(separator(i, " (", ", "))
		}
		b.add(t.param(params + i).typeName(false))
	}
	if results > 1 {
		b.add(")")
	}
	return b.String()
}

// structName is goStructTypeString.
func (t *Type) structName() string {
	if t.Number == 0 {
		return t.spelling()
	}
	b := newBuilder("struct { ")
	for i, f := range t.Fields() {
		b.add(separator(i, "", "; "))
		name := f.Type.typeName(f.Type.IsStamped())
		if name != f.Name {
			Joined("." + f.Name) // to see whether the field is embedded
		}
		if !f.Embedded {
			b.add(f.Name + " ")
		}
		b.add(name)
		if f.Tag != "" {
			b.add(" ")
			b.add(quoteTag(f.Tag))
		}
	}
	b.add(" }")
	return b.String()
}

// quoteTag is quoteGoTag.
func quoteTag(tag string) string {
	const special, letters = "\"\\\a\b\f\n\r\t\v", `"\abfnrtv`
	b := newBuilder(`"`)
	for _, r := range tag {
		if i := lastIndex(special, byte(r)); i >= 0 && r == rune(special[i]) {
			b.add(`\` + letters[i:i+1])
		} else {
			b.add(string(r))
		}
	}
	b.add(`"`)
	return b.String()
}
