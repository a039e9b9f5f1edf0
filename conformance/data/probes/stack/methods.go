package stack

type words []int

var (
	someWords = words{1, 2}
	someGrid  = &struct{ cells [2]int }{}
)

func ProbeSameElement() bool {
	rest := someWords[1:]
	return &someWords[1] == &rest[0] && &someWords[0] != &rest[0]
}

func ProbeSameFieldElement() bool { return &someGrid.cells[0] == &someGrid.cells[1] }

type Number struct{ n int }

var keptNumber *Number

func (z *Number) Add(x, y *Number) *Number {
	if x == y {
		z.n = 2 * x.n
	} else {
		z.n = x.n + y.n
	}
	return z
}

func (z *Number) Keep() { keptNumber = z }

func ProbeMethodTemporaries() int {
	x, z := &Number{n: 2}, &Number{}
	z.Add(x, x)
	z.Add(z, x)
	const debug = false
	if debug {
		x.Keep()
	}
	return z.n
}

func ProbeKeptReceiver() int {
	z := &Number{n: 1}
	z.Keep()
	return z.n
}
