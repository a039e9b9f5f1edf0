// Calls, methods, made functions and made types.
package main

import (
	"fmt"
	"io"
	"reflect"
	"strings"
)

type Counter struct{ n int8 }

func (c Counter) Plus(by ...int8) (int8, string) {
	for _, each := range by {
		c.n += each
	}
	return c.n, fmt.Sprint(by)
}

func (c *Counter) Set(n int8) { c.n = n }

type Inner struct{ A, B int }
type Other struct{ B, C int }
type Outer struct {
	Inner
	*Other
	C string `json:"c,omitempty" note:"a \"b\""`
}

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	c := &Counter{}
	v := reflect.ValueOf(c)
	v.MethodByName("Set").Call([]reflect.Value{reflect.ValueOf(int8(3))})
	out := v.Method(0).Call([]reflect.Value{reflect.ValueOf(int8(1)), reflect.ValueOf(int8(2))})
	fmt.Println(out[0], out[1], v.Type().Method(0).Type, v.Method(0).Type())
	fmt.Println(v.Elem().Method(0).Interface().(func(...int8) (int8, string))(-9))

	var swap func(byte, string) (string, byte)
	reflect.ValueOf(&swap).Elem().Set(reflect.MakeFunc(reflect.TypeOf(swap), func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{in[1], in[0]}
	}))
	fmt.Println(swap(1, "one"))

	var reader io.Reader = strings.NewReader("abc")
	fmt.Println(reflect.ValueOf(&reader).Elem().Method(0).Call([]reflect.Value{reflect.ValueOf(make([]byte, 2))})[0])

	outer := reflect.TypeFor[Outer]()
	for _, name := range []string{"A", "B", "C"} {
		f, ok := outer.FieldByName(name)
		fmt.Println(name, f.Index, ok, f.Tag.Get("note"))
	}
	for _, f := range reflect.VisibleFields(outer) {
		fmt.Print(f.Name, f.Index, " ")
	}
	made := reflect.StructOf([]reflect.StructField{{Name: "X", Type: reflect.MapOf(reflect.TypeOf(""), reflect.ArrayOf(2, outer)), Tag: "k"}})
	fmt.Println(made, reflect.ChanOf(reflect.RecvDir, reflect.FuncOf(nil, []reflect.Type{made.Field(0).Type}, false)))

	ready := make(chan float32, 1)
	ready <- 1.5
	fmt.Println(reflect.Select([]reflect.SelectCase{{Dir: reflect.SelectDefault}, {Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ready)}}))
	fmt.Println(reflect.ValueOf(300).Convert(reflect.TypeFor[uint8]()), reflect.ValueOf(233).Convert(reflect.TypeFor[string]()))

	try(func() { v.Elem().Field(0).SetInt(1) })
	try(func() { reflect.ValueOf(1).SetInt(1) })
	try(func() { reflect.ValueOf("").Int() })
	try(func() { v.Method(1).Call(nil) })
	try(func() { v.Elem().Set(reflect.ValueOf(1)) })
}
