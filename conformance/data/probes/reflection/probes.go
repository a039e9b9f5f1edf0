package reflection

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"sort"
)

var (
	someType  reflect.Type
	someValue reflect.Value
	someText  string
	something any
	someTruth bool

	namer, intType, countType reflect.Type
	key, one                  reflect.Value
)

func init() {
	namer, intType, countType = reflect.TypeOf((*Namer)(nil)).Elem(), reflect.TypeOf(len(someText)), reflect.TypeOf(Count(1))
	name := "a"
	key, one = reflect.ValueOf(name), reflect.ValueOf(len(name))
}

func ProbeTypeOf() int    { return each(func(s *subject) { someType = reflect.TypeOf(s.held) }) }
func ProbeValueOf() int   { return each(func(s *subject) { someValue = reflect.ValueOf(s.held) }) }
func ProbeType() int      { return each(func(s *subject) { someType = s.variable.Type() }) }
func ProbeInterface() int { return each(func(s *subject) { something = s.variable.Interface() }) }
func ProbeString() int    { return each(func(s *subject) { someText = s.typ.String() }) }
func ProbeName() int      { return each(func(s *subject) { someText = s.typ.Name() }) }
func ProbePkgPath() int   { return each(func(s *subject) { someText = s.typ.PkgPath() }) }
func ProbePointerTo() int { return each(func(s *subject) { someType = reflect.PointerTo(s.typ) }) }
func ProbeAddr() int      { return each(func(s *subject) { someValue = s.variable.Addr() }) }
func ProbeIsZero() int    { return each(func(s *subject) { someTruth = s.variable.IsZero() }) }
func ProbeSet() int       { return each(func(s *subject) { s.variable.Set(s.variable) }) }
func ProbeDeepEqual() int {
	return each(func(s *subject) { someTruth = reflect.DeepEqual(s.held, s.equal) })
}

func ProbeImplements() int { return each(func(s *subject) { someTruth = s.typ.Implements(namer) }) }
func ProbeAssignable() int { return each(func(s *subject) { someTruth = s.typ.AssignableTo(namer) }) }

func ProbeConvertible() int {
	return each(func(s *subject) { someTruth = s.typ.ConvertibleTo(intType) })
}

func ProbeNew() int {
	return each(func(s *subject) { someValue = reflect.New(s.typ) },
		reflect.Bool, reflect.Int, reflect.String, reflect.Slice, reflect.Map, reflect.Struct, reflect.Pointer, reflect.Interface)
}

func ProbeNewArray() int {
	return reflect.New(reflect.TypeOf([5]int16{1, 2, 3, 4, 5})).Elem().Len()
}

func ProbeElem() int {
	return each(func(s *subject) { someValue = s.variable.Elem() }, reflect.Pointer, reflect.Interface)
}

func ProbeElemType() int {
	return each(func(s *subject) { someType = s.typ.Elem() }, reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer, reflect.Chan)
}

func ProbeIndex() int {
	return each(func(s *subject) { someValue, someValue = s.variable.Index(0), s.value.Index(0) }, reflect.Array, reflect.Slice, reflect.String)
}

func ProbeSlice() int {
	return each(func(s *subject) { someValue = s.variable.Slice(0, 1) }, reflect.Slice, reflect.String)
}

func ProbeGrow() int {
	return each(func(s *subject) {
		grown := reflect.New(s.typ).Elem()
		grown.Grow(3)
		grown.SetLen(3)
		grown.Grow(1)
		reflect.Copy(grown, reflect.MakeSlice(s.typ, 2, 3))
	}, reflect.Slice)
}

func ProbeIntegers() int {
	return each(func(s *subject) {
		s.variable.SetInt(s.value.Int())
		someValue = s.variable.Convert(countType)
	}, reflect.Int, reflect.Int8, reflect.Int64)
}

func ProbeStrings() int {
	return each(func(s *subject) { s.variable.SetString(s.variable.String()) }, reflect.String)
}

func ProbeFields() int {
	return each(func(s *subject) {
		for i := 0; i < s.typ.NumField(); i++ {
			someType, someValue, someValue = s.typ.Field(i).Type, s.variable.Field(i), s.value.Field(i)
		}
	}, reflect.Struct)
}

func ProbeFieldByName() int {
	return each(func(s *subject) { someValue = s.variable.FieldByName("Y") }, reflect.Struct)
}

func ProbeMaps() int {
	return each(func(s *subject) {
		made := reflect.MakeMap(s.typ)
		for entries := s.variable.MapRange(); entries.Next(); {
			made.SetMapIndex(entries.Key(), entries.Value())
		}
		someValue = made.MapIndex(made.MapKeys()[0])
	}, reflect.Map)
}

func ProbeChannel() int {
	return each(func(s *subject) {
		s.value.Send(one)
		someValue, someTruth = s.value.Recv()
	}, reflect.Chan)
}

func ProbeMethods() int {
	return each(func(s *subject) {
		if method := s.value.MethodByName("Name"); method.IsValid() {
			someValue = method.Call(nil)[0]
		}
	}, reflect.Struct, reflect.Pointer)
}

func divide(a, b int) (int, bool) { return a / b, a%b == 0 }

var (
	divider  = reflect.ValueOf(divide)
	operands []reflect.Value
)

func ProbeCall() int {
	if operands == nil {
		operands = []reflect.Value{one, one}
	}
	return len(divider.Call(operands)) + divider.Type().NumIn()
}

func ProbePrint() int {
	return len(fmt.Sprintf("%v %+v %T", Outer{Point{1, 2}, 3}, Record{"n", 3}, Pair[Point]{}))
}

func ProbeSortSlice() int {
	points := []Point{{3, 0}, {1, 0}, {2, 0}}
	sort.Slice(points, func(i, j int) bool { return points[i].X < points[j].X })
	return points[0].X
}

var wrapped = fmt.Errorf("reading: %w", &fs.PathError{Op: "open", Err: fs.ErrNotExist})

func ProbeErrorsAs() int {
	var cause *fs.PathError
	errors.As(wrapped, &cause)
	return len(cause.Op)
}

func ProbeDecodeAny() int {
	var decoded any
	json.Unmarshal([]byte(`{"list":[1,"two",null],"on":true}`), &decoded)
	return len(decoded.(map[string]any))
}
