// The order of initialisation, and the lines that the run time reports.
package main

import (
	"fmt"
	"runtime"
)

func note(name string, _ ...int) int {
	fmt.Println("init", name)
	return 0
}

var (
	waits = note("waits", later)
	free  = note("free")
	later int
	last  = note("last")
)

func lineOfPanic(f func()) {
	defer func() {
		recover()
		for depth := 1; ; depth++ {
			if pc, _, line, _ := runtime.Caller(depth); runtime.FuncForPC(pc).Name()[:5] == "main." {
				fmt.Println("line", line)
				return
			}
		}
	}()
	f()
}

func list(items ...int) []int { return items }

func main() {
	lineOfPanic(func() {
		later = list(
			1,
		)[1]
	})
	lineOfPanic(func() {
		list(
			1,
		)[1] = 2
	})
	lineOfPanic(func() {
		_ = list(
			1,
		)[2:]
	})
//line grammar.y:7
	_, file, line, _ := runtime.Caller(0)
	fmt.Println(file, line)
}
