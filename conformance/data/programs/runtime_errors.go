// The text of each run-time panic.
package main

import (
	"fmt"
	"io"
	"runtime"
)

type T struct{}

func (T) Close() error { return nil }

func main() {
	s, text, zero, minus := make([]int, 2, 3), "ab", 0, -1
	var nothing any
	var nowhere map[any]int
	closed := make(chan int)
	close(closed)
	for _, fault := range []func(){
		func() { _ = s[zero+2] },
		func() { _ = s[minus] },
		func() { _ = s[:zero+4] },
		func() { _ = text[zero+3:] },
		func() { _ = s[:2:zero] },
		func() { _ = s[: 1 : zero+9] },
		func() { _ = [3]int(s) },
		func() { _ = 1 / zero },
		func() { _ = 1 << minus },
		func() { _ = make([]int, minus) },
		func() { _ = make([]int, 1, zero) },
		func() { _ = make(chan int, minus) },
		func() { _ = nothing.(int) },
		func() { _ = nothing.(io.Closer) },
		func() { _ = any(s).(string) },
		func() { _ = any(T{}).(io.Reader) },
		func() { _ = any(s) == any(s) },
		func() { nowhere[1] = 1 },
		func() { _ = nowhere[s] },
		func() { closed <- 1 },
		func() { close(closed) },
		func() { panic(nil) },
	} {
		func() {
			defer func() { fmt.Println(recover().(runtime.Error)) }()
			fault()
		}()
	}
}
