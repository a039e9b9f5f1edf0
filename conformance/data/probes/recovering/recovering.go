// Package recovering panics while another panic is under way.
package recovering

func swallow() {
	defer func() { recover() }()
	panic("inner")
}

func quiet() { defer func() {}() }

func caught(f func()) (value int) {
	defer func() {
		if n, ok := recover().(int); ok {
			value = n
		}
	}()
	f()
	return -1
}

func ProbeSwallowed() int { return caught(func() { defer swallow(); panic(1) }) }
func ProbeQuiet() int     { return caught(func() { defer quiet(); panic(1) }) }
func ProbeReplaced() int  { return caught(func() { defer func() { panic(2) }(); panic(1) }) }
func ProbeAgain() int     { return caught(func() { defer func() { recover(); panic(2) }(); panic(1) }) }

func ProbeSwallowedThenRaised() int {
	return caught(func() { defer func() { swallow(); panic(2) }(); panic(1) })
}

func ProbeRecoverAfter() int {
	seen := 0
	return caught(func() {
		defer func() {
			swallow()
			if recover() != nil {
				seen = 10
			}
		}()
		panic(1)
	}) + seen
}

func ProbeRecoverBefore() int {
	return caught(func() { defer func() { recover(); swallow() }(); panic(1) })
}

func ProbeGuardWithoutPanic() int {
	return caught(func() { defer func() { caught(func() {}) }(); panic(1) })
}

func ProbeTwoDeep() int {
	inner := 0
	return caught(func() {
		defer func() { inner = caught(func() { defer swallow(); panic(2) }) }()
		panic(1)
	})*10 + inner
}

func ProbeNotPanicking() int { return caught(func() { defer swallow() }) }

func ProbeDeferredRecover() int {
	return caught(func() { defer func() { defer func() { recover() }() }(); panic(1) })
}
