// runtime.Caller puts the standard library's functions in GOROOT, those that are replaced too.
package main

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
)

func show() {
	for skip := 1; ; skip++ {
		pc, file, _, ok := runtime.Caller(skip)
		if !ok {
			return
		}
		name := runtime.FuncForPC(pc).Name()
		if name == "runtime.main" || name == "runtime.gopanic" || name == "reflect.Value.Call" || name == "sync.(*Once).Do" {
			fmt.Println(name, file[strings.LastIndex(file, "/src/"):])
		}
	}
}

func main() {
	defer func() { recover() }()
	defer new(sync.Once).Do(func() { reflect.ValueOf(show).Call(nil) })
	panic("unwinding")
}
