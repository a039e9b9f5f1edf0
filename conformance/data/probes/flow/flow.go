// Package flow has corners of statements and of the order in which they run.
package flow

import "errors"

var trace int

func mark(n int) int        { trace = trace*10 + n; return n }
func pair(n int) (int, int) { return mark(n), n }
func sum(a, b int) int      { return a + b }
func traced(f func()) int   { trace = 0; f(); return trace }
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func ProbeSpreadOrder() int { return traced(func() { _ = mark(1) + sum(pair(2)) }) }
func ProbeSpreadShortCircuit() int {
	return traced(func() {
		if mark(1) == 0 && sum(pair(2)) > 0 {
			mark(3)
		}
	})
}
func ProbeSpreadInAssignedAnd() int {
	return traced(func() { ok := mark(1) == 0 && sum(pair(2)) > 0; _ = ok })
}
func ProbeSpreadInReturn() int {
	trace = 0
	_ = func() bool { return mark(1) == 0 && sum(pair(2)) > 0 }()
	return trace
}
func ProbeSpreadLoop() int {
	return traced(func() {
		for i := 0; i < 3 && sum(pair(2)) > 0; i++ {
			mark(1)
		}
	})
}
func ProbeSwitchTagOnce() int {
	return traced(func() {
		switch mark(3) {
		case mark(1):
		case mark(2), mark(3):
			mark(4)
		}
	})
}
func ProbeSwitchTagConstants() int {
	return traced(func() {
		switch mark(3) {
		case 1:
		case 2, 3:
			mark(4)
		}
	})
}
func ProbeDefaultFirst() int {
	return traced(func() {
		switch n := 2; n {
		default:
			mark(9)
			fallthrough
		case 1:
			mark(1)
		case 2:
			mark(2)
		}
	})
}
func ProbeDefaultMiddle() int {
	return traced(func() {
		switch n := 7; n {
		case 1:
			mark(1)
		default:
			mark(9)
			fallthrough
		case 2:
			mark(2)
		}
	})
}
func ProbeDefaultFirstPlain() int {
	return traced(func() {
		n := 2
		switch {
		default:
			mark(9)
		case n == 2:
			mark(2)
		}
	})
}
func ProbeFallIntoDefault() int {
	return traced(func() {
		switch n := 1; n {
		case 1:
			mark(1)
			fallthrough
		default:
			mark(9)
		case 2:
			mark(2)
		}
	})
}
func ProbeFallChangesTag() int {
	return traced(func() {
		n := 1
		switch n {
		case 1:
			n = 3
			mark(1)
		case 2:
			mark(2)
			fallthrough
		case 3:
			mark(3)
		}
	})
}
func ProbeFallSkipsCase() int {
	return traced(func() {
		switch {
		case mark(1) == 1:
			fallthrough
		case mark(2) == 0:
			mark(3)
		}
	})
}
func ProbeBreakInSwitch() int {
	return traced(func() {
		for i := 1; i < 4; i++ {
			switch {
			case i == mark(2):
				break
			default:
				mark(i)
			}
		}
	})
}
func ProbeContinueInSwitch() int {
	return traced(func() {
		for i := 1; i < 4; i++ {
			switch i {
			case 1:
				if i == 1 {
					break
				}
				fallthrough
			case 2:
				continue
			}
			mark(i)
		}
	})
}
func ProbeLabelledContinue() int {
	return traced(func() {
	outer:
		for i := 1; i < 3; i++ {
			for {
				mark(i)
				continue outer
			}
		}
	})
}
func ProbeLoopVariable() int {
	var fs []func() int
	for i := 0; i < 3; i++ {
		fs = append(fs, func() int { i++; return i })
	}
	return fs[0]()*100 + fs[0]()*10 + fs[2]()
}
func ProbeLoopVariableWritten() int {
	n := 0
	for i := 0; i < 5; i++ {
		func() { i++ }()
		n++
	}
	return n
}
func ProbeRangeBoundOnce() int {
	n, k := 3, 0
	for range n {
		n--
		k++
	}
	return k
}
func ProbeRangeAppend() int {
	s := []int{1, 2}
	for _, v := range s {
		s = append(s, v)
	}
	return len(s)
}
func ProbeRangeOuterVariable() int {
	i := 9
	for i = range []int{1, 2, 3} {
	}
	return i
}
func ProbeRangeEmptyOuter() int {
	i := 9
	for i = range []int{} {
	}
	return i
}
func ProbeRangeBadText() int {
	n := 0
	for i, r := range string([]byte{0xe2, 0x82, 'a', 0xff}) {
		n = n*7 + i + int(r)
	}
	return n
}
func ProbeRangeDelete() int {
	m := map[int]int{1: 1, 2: 2, 3: 3}
	n := 0
	for k := range m {
		clear(m)
		n += k / k
	}
	return n
}
func ProbeRangeUpdate() int {
	m := map[int]int{1: 1, 2: 2}
	for k := range m {
		m[k]++
	}
	return m[1] + m[2]
}
func ProbeOpAssignOnce() int {
	return traced(func() { s := []int{0, 0}; s[mark(1)] += 2; s[mark(1)]++ })
}
func ProbeAndNotOnce() int { return traced(func() { s := []int{0, 0}; s[mark(1)] &^= 2 }) }
func ProbeShiftAssignOnce() int {
	return traced(func() { s := []uint8{0, 1}; s[mark(1)] <<= uint(mark(2)) })
}
func ProbeMapAssignOrder() int {
	return traced(func() { m := map[int]int{}; m[mark(1)] = mark(2); m[mark(3)] += mark(4) })
}

type rec struct{ a, b int }

func ProbeKeyedOrder() int { return traced(func() { _ = rec{b: mark(1), a: mark(2)} }) }
func ProbeDeferArguments() int {
	return traced(func() {
		for i := 1; i < 4; i++ {
			defer mark(i)
		}
	})
}
func ProbeDeferFuncVariable() int {
	return traced(func() { f := func() { mark(1) }; defer f(); f = func() { mark(2) } })
}
func ProbeDeferFuncWithResult() int {
	return traced(func() { f := func() int { return mark(1) }; defer f(); f = func() int { return mark(2) } })
}
func maker() func() int         { mark(1); return func() int { return mark(3) } }
func ProbeDeferCallResult() int { return traced(func() { defer maker()(); mark(2) }) }
func plainMaker() func()        { mark(1); return func() { mark(3) } }
func ProbeDeferCallPlain() int  { return traced(func() { defer plainMaker()(); mark(2) }) }

type stop func()

func namedMaker() stop         { mark(1); return func() { mark(3) } }
func ProbeDeferCallNamed() int { return traced(func() { defer namedMaker()(); mark(2) }) }
func ProbeDeferNamedVariable() int {
	return traced(func() { var f stop = func() { mark(1) }; defer f(); f = func() { mark(2) } })
}

type hooks struct{ done func() int }

func ProbeDeferField() int {
	return traced(func() {
		h := &hooks{func() int { return mark(1) }}
		defer h.done()
		h.done = func() int { return mark(2) }
	})
}
func (r rec) show() { mark(r.a) }
func ProbeDeferDelete() int {
	m := map[int]int{1: 1}
	func() { k := 1; defer delete(m, k); k = 2 }()
	return len(m)
}
func ProbeNamedResultShadow() (n int) {
	defer func() { n *= 2 }()
	{
		n := 4
		return n
	}
}
func ProbeUnnamedAfterRecover() int { defer func() { recover() }(); panic(errors.New("x")) }
func half() (n int, err error) {
	defer func() { recover() }()
	n = 3
	return 5, func() error { panic(1) }()
}
func ProbeResultAfterPanic() int { n, _ := half(); return n }
func ProbeGotoLoop() int {
	i := 0
	var ps []*int
again:
	x := i
	ps = append(ps, &x)
	if i++; i < 3 {
		goto again
	}
	return *ps[0]*10 + *ps[2]
}
func ProbeVariableInLoop() int {
	n := 0
	for i := 0; i < 3; i++ {
		var x [2]int
		x[0]++
		n += x[0]
	}
	return n
}
func ProbeSelectOrder() int {
	return traced(func() {
		c := make(chan int, 1)
		var never chan int
		select {
		case never <- mark(1):
		case c <- mark(2):
			mark(3)
		}
	})
}
func ProbeSelectBreak() int {
	return traced(func() {
		for i := 1; i < 3; i++ {
			select {
			default:
				if i == 1 {
					break
				}
				mark(5)
			}
			mark(i)
		}
	})
}
func ProbeTypeSwitchOnce() int {
	return traced(func() {
		switch v := any(mark(1)).(type) {
		case string, bool:
			_ = v
		default:
			_ = v
			mark(2)
		}
	})
}
func ProbeTypeSwitchDefaultFirst() int {
	switch any(1).(type) {
	default:
		return 1
	case int:
		return 2
	}
}
func ProbeTypeSwitchInt32() int {
	switch any(int32(1)).(type) {
	case int:
		return 1
	default:
		return 2
	}
}
func ProbeTypeSwitchUint32() int {
	var v any = uint32(1)
	switch v.(type) {
	case uint:
		return 1
	case string:
		return 3
	}
	return 2
}
func ProbeTypeSwitchUintptr() int {
	var v any = uintptr(1)
	switch v.(type) {
	case uint:
		return 1
	case uintptr:
		return 3
	}
	return 2
}
func ProbeAssertInt32() int       { var v any = int32(1); _, ok := v.(int); return bit(ok) }
func ProbeBlankAssignPanics() int { var s []int; _ = s[0]; return 1 }
func ProbeBlankDereference() int  { var p *rec; _ = *p; return 1 }
func ProbeCloseTwice() (n int) {
	defer func() { n = bit(recover() != nil) }()
	c := make(chan int)
	close(c)
	close(c)
	return 5
}
func ProbeBadAssertion() (n int) {
	defer func() { n = bit(recover() != nil) }()
	var v any = 1
	_ = v.(string)
	return 5
}
func ProbeNilFuncCall() (n int) {
	defer func() { n = bit(recover() != nil) }()
	var f func()
	f()
	return 5
}
func ProbeUnhashable() (n int) {
	defer func() { n = bit(recover() != nil) }()
	m := map[any]int{}
	m[[]int{1}] = 1
	return 5
}
func ProbeNegativeChannel() (n int) {
	defer func() { n = bit(recover() != nil) }()
	k := -1
	_ = make(chan int, k)
	return 5
}
