// The names that runtime.FuncForPC gives to func values.
package main

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"runtime"
)

type T struct{ bytes.Buffer }

func (T) Value()    {}
func (*T) Pointer() {}

func main() {
	t := new(T)
	for _, f := range []any{main, func() {}, T.Value, (*T).Value, (*T).Pointer, t.Value, t.Pointer, t.Write, io.Reader(t).Read} {
		fmt.Println(runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name())
	}
}
