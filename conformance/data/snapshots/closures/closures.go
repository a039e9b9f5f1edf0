package closures

type pair struct{ a, b int }

func show(n int) {}

func number() func() int {
	n := 1
	return func() int { return n }
}

func whole() func() int {
	p := pair{1, 2}
	return func() int { return p.a }
}

func deferred() {
	p := pair{1, 2}
	defer show(p.a)
}
