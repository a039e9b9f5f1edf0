package reflect

import (
	"internal/bridge"
	"internal/zhbox"
	"strconv"
	"unicode"
)

func compose(kind Kind, elem *rtype, key zhbox.Type, number int) *rtype {
	return typeAt(zhbox.Compose(zhbox.Kind(kind), elem.word, key, number))
}

func (t *rtype) pointerTo() *rtype {
	if t.pointer == nil {
		t.pointer = compose(Pointer, t, 0, 0)
	}
	return t.pointer
}

func (t *rtype) sliceOf() *rtype {
	if t.slice == nil {
		t.slice = compose(Slice, t, 0, 0)
	}
	return t.slice
}

func PointerTo(t Type) Type {
	bridge.MakeGenericType()
	return t.common().pointerTo().derived(false)
}

func PtrTo(t Type) Type { return PointerTo(t) }

func SliceOf(t Type) Type {
	notImplemented("typelinks")
	return t.common().sliceOf()
}

func ArrayOf(length int, elem Type) Type {
	if length < 0 {
		panic(message("reflect: negative length passed to ArrayOf"))
	}
	if size := elem.Size(); size > 0 && uintptr(length) > ^uintptr(0)/size {
		panic(message("reflect.ArrayOf: array size would exceed virtual address space"))
	}
	notImplemented("typelinks")
	return compose(Array, elem.common(), 0, length)
}

func ChanOf(dir ChanDir, t Type) Type {
	if dir < RecvDir || dir > BothDir {
		panic(message("reflect.ChanOf: invalid dir"))
	}
	if t.Size() >= 1<<16 {
		panic(message("reflect.ChanOf: element size too large"))
	}
	notImplemented("typelinks")
	return compose(Chan, t.common(), 0, int(dir))
}

func MapOf(key, elem Type) Type {
	if !key.Comparable() {
		panic(message("reflect.MapOf: invalid key type " + key.String()))
	}
	notImplemented("typelinks")
	return compose(Map, elem.common(), key.common().word, 0)
}

func FuncOf(in, out []Type, variadic bool) Type {
	if variadic && (len(in) == 0 || in[len(in)-1].Kind() != Slice) {
		panic(message("reflect.FuncOf: last arg of variadic func must be slice"))
	}
	if len(in)+len(out) > 128 {
		panic(message("reflect.FuncOf: too many arguments"))
	}
	failsOnNil()
	return typeAt(zhbox.ComposeFunc(wordsOf(in), wordsOf(out), variadic))
}

func wordsOf(types []Type) []zhbox.Type {
	words := make([]zhbox.Type, len(types))
	for i, t := range types {
		words[i] = t.common().word
	}
	return words
}

func StructOf(fields []StructField) Type {
	parts := make([]zhbox.Field, len(fields))
	names := map[string]bool{}
	for i, f := range fields {
		if problem := fieldProblem(i, f); problem != "" {
			panic(message("reflect.StructOf: " + problem))
		}
		if names[f.Name] && f.Name != "_" {
			panic(message("reflect.StructOf: duplicate field " + f.Name))
		}
		names[f.Name] = true
		parts[i] = zhbox.Field{Name: f.Name, Pkg: f.PkgPath, Tag: string(f.Tag), Type: f.Type.common().word, Embedded: f.Anonymous}
	}
	notImplemented("addReflectOff")
	return typeAt(zhbox.ComposeStruct(parts))
}

func fieldProblem(i int, f StructField) string {
	numbered, named := "field "+strconv.Itoa(i), `field "`+f.Name+`"`
	for at, r := range f.Name {
		if r != '_' && !unicode.IsLetter(r) && (at == 0 || !unicode.IsDigit(r)) {
			return numbered + " has invalid name"
		}
	}
	switch {
	case f.Name == "":
		return numbered + " has no name"
	case f.Type == nil:
		return numbered + " has no type"
	case f.Anonymous && f.PkgPath != "":
		return named + " is anonymous but has PkgPath set"
	case f.PkgPath == "" && (f.Name[0] == '_' || f.Name[0] >= 'a' && f.Name[0] <= 'z'):
		return named + " is unexported but missing PkgPath"
	}
	return ""
}
