// What unsafe shows of an interface's data word: the value if it has a pointer's shape, and else its address.
package main

import (
	"fmt"
	"reflect"
	"unsafe"
)

type words struct{ table, data unsafe.Pointer }

func data[I any](x *I) *unsafe.Pointer { return &(*words)(unsafe.Pointer(x)).data }

type number float64

func (n number) String() string { return fmt.Sprint(float64(n)) }

type small struct{ a, b int16 }

func (s small) String() string { return fmt.Sprint(s.a + s.b) }

type wrapper struct{ p *int }

func (w wrapper) String() string { return fmt.Sprint(*w.p) }

type empty struct{}

func (empty) String() string { return "empty" }

func held[T any](v T) T {
	var x any = v
	return *(*T)(*data(&x))
}

func isDirect(x any, p unsafe.Pointer) bool { return *data(&x) == p }

func main() {
	fmt.Println(held(7), held(int8(-3)), held(true), held(2.5), held("text"), held(small{1, 2}), held([1]int{4}))
	var constant any = 300
	fmt.Println(*(*int)(*data(&constant)))

	n := 5
	p := unsafe.Pointer(&n)
	fmt.Println(isDirect(&n, p), isDirect(wrapper{&n}, p), isDirect([1]*int{&n}, p), isDirect(p, p))
	fmt.Println(isDirect(uintptr(p), p), isDirect(empty{}, nil), isDirect(0, nil))

	var s fmt.Stringer = number(10)
	other := number(7)
	*data(&s) = unsafe.Pointer(&other)
	fmt.Println(s, s.(number)+1, s == fmt.Stringer(number(7)), reflect.ValueOf(s).Float())
	fmt.Println(map[any]int{number(7): 1}[s])

	for _, s := range []fmt.Stringer{small{3, 4}, wrapper{&n}, empty{}} {
		again := reflect.ValueOf(s).Interface()
		fmt.Println(s.String(), again == any(s))
	}
	made := reflect.ValueOf([]uint16{9}).Index(0).Interface()
	fmt.Println(*(*uint16)(*data(&made)))

	type code int8
	panic(code(-2))
}
