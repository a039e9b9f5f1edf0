// Package stacks asks for the functions of program counters.
package stacks

import (
	"reflect"
	"runtime"
)

func here() uintptr { pc, _, _, _ := runtime.Caller(0); return pc }
func ProbeFuncForPC() int {
	f := runtime.FuncForPC(here())
	if f == nil {
		return -1
	}
	return len(f.Name())
}
func ProbeFuncName() int { return len(runtime.FuncForPC(reflect.ValueOf(here).Pointer()).Name()) }
func ProbeFrameFunc() int {
	pcs := make([]uintptr, 1)
	runtime.Callers(1, pcs)
	f, _ := runtime.CallersFrames(pcs).Next()
	return bit(f.Func != nil) + 2*len(f.Function)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
