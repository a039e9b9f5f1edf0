// Package initliterals takes addresses in the function literals of initialisers.
package initliterals

func set(p *any)      { *p = 9 }
func grow(p *[]int)   { *p = append(*p, 9) }
func count(v any) int { n, _ := v.(int); return n }

var result = func() (v any) { set(&v); return }()
var local = func() any { var v any; set(&v); return v }()
var param = func(v any) any { set(&v); return v }(nil)
var slice = func() []int { s := []int{1}; grow(&s); return s }()
var sliceResult = func() (s []int) { grow(&s); return }()
var Fill = func(p *[]int) { *p = []int{1, 2} }
var viaFunc = func() []int { var s []int; Fill(&s); return s }()
var later = func() int { var v any; set(&v); return count(v) }
var nested = func() int { return func() (v any) { set(&v); return }().(int) }

func ProbeResult() int      { return count(result) }
func ProbeLocal() int       { return count(local) }
func ProbeParameter() int   { return count(param) }
func ProbeSlice() int       { return len(slice) }
func ProbeSliceResult() int { return len(sliceResult) }
func ProbeViaFunc() int     { return len(viaFunc) }
func ProbeLater() int       { return later() }
func ProbeNested() int      { return nested() }
