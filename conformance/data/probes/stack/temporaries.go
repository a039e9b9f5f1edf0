package stack

var (
	short = "abc"
	long  = "0123456789012345678901234567890123456789"
	text  string
)

//go:noinline
func measure(s string) int { return len(s) }

//go:noinline
func call(f func() int) int { return f() }

//go:noinline
func isSet(x any) int {
	if _, ok := x.(counter); ok {
		return 1
	}
	return 0
}

//go:noinline
func total(bytes ...byte) int { return sum(bytes) }

func ProbeTemporaries() int {
	n := some
	return measure(short+short) + sum([]byte(short)) + call(func() int { return n }) + isSet(counter{n: n}) + total(1, 2)
}

func ProbeLongText() int { return measure(long + short) }

func ProbeKeptText() int {
	text = short + short
	return len(text)
}
