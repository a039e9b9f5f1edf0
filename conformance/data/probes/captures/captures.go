// Package captures prices display classes, delegates and the forms of defer.
package captures

type pair struct{ a, b int }
type tally struct{ n int }
type stopper interface{ stop() }
type cleanup func()

func (t *tally) stop()         { t.n++ }
func (t *tally) add(n int)     { t.n += n }
func (t *tally) result() int   { return 0 }
func (t *tally) captured() int { return call(func() int { return t.n * 0 }) }
func (t *tally) deferred()     { defer t.stop() }
func (p pair) show()           {}
func (p pair) captured() int   { return call(func() int { return p.a }) }

var (
	total     int
	never     bool
	word              = "word"
	list              = []int{1, 2}
	filled            = map[int]int{1: 2}
	shared            = &tally{}
	asStopper stopper = shared
	asCleanup cleanup = tick
	asFunc            = tick
	keep      func() int
)

func call(f func() int) int  { return f() }
func tick()                  { total++ }
func one() int               { return 1 }
func take(s string, b byte)  {}
func takeMany(v ...int)      {}
func twice(n int) int        { return 2 * n }
func ofInt(n int) int        { return call(func() int { return n }) }
func ofStruct(p pair) int    { return call(func() int { return p.a }) }
func ofSlice(s []int) int    { return call(func() int { return s[0] }) }
func ofPointer(t *tally) int { return call(func() int { return t.n * 0 }) }
func early(n int) int {
	if !never {
		return 0
	}
	return call(func() int { return n })
}
func adder(n int) func() int { return func() int { n++; return n } }

func ProbeBytes() int { var x, y byte = 1, 2; return call(func() int { return int(x + y) }) }
func ProbeMixed() int {
	x, s, f := int32(1), word, true
	return call(func() int {
		if f {
			return int(x)
		}
		return len(s)
	})
}
func ProbeString() int       { s := word; return call(func() int { return len(s) }) }
func ProbePointer() int      { t := shared; return call(func() int { return t.n * 0 }) }
func ProbeMap() int          { m := filled; return call(func() int { return m[1] }) }
func ProbeInterface() int    { s := asStopper; return call(func() int { s.stop(); return 1 }) }
func ProbeFunc() int         { f := one; return call(func() int { return f() }) }
func ProbeStructRead() int   { p := pair{1, 2}; return call(func() int { return p.a }) }
func ProbeArrayRead() int    { var a [2]int; return call(func() int { return a[0] }) }
func ProbeSliceWritten() int { s := list; call(func() int { s = s[1:]; return 0 }); return len(s) }
func ProbeSliceTwice() int {
	s := list
	x := call(func() int { return s[0] })
	return x + call(func() int { return s[1] })
}
func ProbeBoxedInt() int         { x := 1; p := &x; *p = 2; return call(func() int { return x }) }
func ProbeIntParameter() int     { return ofInt(1) }
func ProbeStructParameter() int  { return ofStruct(pair{1, 2}) }
func ProbeSliceParameter() int   { return ofSlice(list) }
func ProbePointerParameter() int { return ofPointer(shared) }
func ProbePointerReceiver() int  { return shared.captured() }
func ProbeValueReceiver() int    { return pair{1, 2}.captured() }
func ProbeEarlyReturn() int      { return early(1) }
func ProbeReturned() int         { return adder(1)() }
func ProbeBranchNotTaken() int {
	x := 1
	if never {
		return call(func() int { return x })
	}
	return x
}
func ProbeInnerScopeNotEntered() int {
	if never {
		x := 1
		return call(func() int { return x })
	}
	return 2
}
func ProbeSnapshotNotReached() int {
	s := list
	if never {
		return call(func() int { return s[0] })
	}
	return 2
}
func ProbeTwoScopes() int {
	x := 1
	if !never {
		y := 2
		return call(func() int { return x + y })
	}
	return 0
}
func ProbeTwoScopesApart() int {
	x := 1
	n := call(func() int { return x })
	if !never {
		y := 2
		n += call(func() int { return y })
	}
	return n
}
func ProbeThreeScopes() int {
	x := 1
	if !never {
		y := 2
		if !never {
			z := 3
			return call(func() int { return x + y + z })
		}
	}
	return 0
}
func ProbeIfInit() int {
	if x := one(); !never {
		y := 2
		return call(func() int { return x + y })
	}
	return 0
}
func ProbeSwitchCase() int {
	x := 1
	switch one() {
	case 1:
		y := 2
		return call(func() int { return x + y })
	}
	return 0
}
func ProbeLoopOverOuter() int {
	x, n := 1, 0
	for i := 0; i < 3; i++ {
		n += call(func() int { return x })
	}
	return n
}
func ProbeLoopOverBoth() int {
	x, n := 1, 0
	for i := 0; i < 3; i++ {
		n += call(func() int { return x + i })
	}
	return n
}
func ProbeLoopOverOuterSlice() int {
	s, n := list, 0
	for i := 0; i < 3; i++ {
		n += call(func() int { return s[0] })
	}
	return n
}
func ProbeRangeVariables() int {
	n := 0
	for i, v := range list {
		n += call(func() int { return i + v })
	}
	return n
}
func ProbeRangeVariableAndLocal() int {
	n := 0
	for _, v := range list {
		w := v
		n += call(func() int { return v + w })
	}
	return n
}
func ProbeNested() int { x := 1; return call(func() int { return call(func() int { return x }) }) }
func ProbeNestedWithLocal() int {
	x := 1
	return call(func() int { y := 2; return call(func() int { return x + y }) })
}
func ProbeNestedCalledTwice() int {
	x := 1
	keep = func() int { return call(func() int { return x }) }
	return keep() + keep()
}
func ProbeLocalFunctionBesideLambda() int {
	x, y := 1, 2
	f := func() int { return x }
	return f() + call(func() int { return y })
}
func ProbeLocalFunctionInLambda() int {
	x := 1
	f := func() int { return x }
	return call(func() int { return f() })
}
func ProbeLambdaInLocalFunction() int {
	x := 1
	f := func() int { return call(func() int { return x }) }
	return f()
}
func ProbeDeclaredWithVar() int { x := 1; var f = func() int { return x }; return f() }
func ProbeRecursive() int {
	var f func(int) int
	f = func(n int) int {
		if n == 0 {
			return 0
		}
		return 1 + f(n-1)
	}
	return f(3)
}
func ProbeInPlaceNoCapture() int           { return func() int { return 1 }() }
func ProbeMethodValueArgument() int        { t := shared; return call(t.result) }
func ProbeMethodValueOfGlobal() int        { keep = shared.result; return keep() }
func ProbeMethodExpression() int           { f := (*tally).result; return f(shared) }
func ProbeDeferWithResult() int            { defer one(); return 1 }
func ProbeDeferArgumentAndResult() int     { defer twice(2); return 1 }
func ProbeDeferMixedArguments() int        { defer take(word, 1); return 1 }
func ProbeDeferVariadic() int              { defer takeMany(1, 2); return 1 }
func ProbeDeferPointerMethod() int         { t := shared; defer t.stop(); return 1 }
func ProbeDeferMethodWithArgument() int    { t := shared; defer t.add(1); return 1 }
func ProbeDeferMethodWithResult() int      { t := shared; defer t.result(); return 1 }
func ProbeDeferMethodOfLocal() int         { var t tally; defer t.stop(); return 1 }
func ProbeDeferMethodOfReceiver() int      { shared.deferred(); return 1 }
func ProbeDeferInterfaceMethod() int       { s := asStopper; defer s.stop(); return 1 }
func ProbeDeferFuncVariable() int          { f := asFunc; defer f(); return 1 }
func ProbeDeferNamedFunc() int             { f := asCleanup; defer f(); return 1 }
func ProbeDeferLiteralWithArgument() int   { defer func(n int) { total += n }(1); return 1 }
func ProbeDeferCapturingWithArgument() int { x := 1; defer func(n int) { total += n + x }(1); return 1 }
func ProbeDeferClose() int                 { c := make(chan int); defer close(c); return 1 }
func ProbeDeferDelete() int                { defer delete(filled, 7); return 1 }
func ProbeDeferRecover() int               { defer func() { recover() }(); return 1 }
func ProbeDeferFive() int {
	for i := 0; i < 5; i++ {
		defer tick()
	}
	return 1
}
func ProbeDeferForty() int {
	for i := 0; i < 40; i++ {
		defer tick()
	}
	return 1
}
func parameterAndLocal(n int) int        { x := 1; defer func() { total += n + x }(); return 1 }
func parameterAndResult(n int) (r int)   { defer func() { r += n }(); return 1 }
func parameterAndLocalNoDefer(n int) int { x := 1; return call(func() int { return n + x }) }
func ProbeDeferParameterAndLocal() int   { return parameterAndLocal(1) }
func ProbeDeferParameterAndResult() int  { return parameterAndResult(1) }
func ProbeParameterAndLocal() int        { return parameterAndLocalNoDefer(1) }
