package parameters

func set(p *int) { *p = 1 }

func relay(p *int) { set(p) }

func isNil(p *int) bool { return p == nil }

func Set(p *int) { set(p) }

func reverts() int {
	x := 0
	relay(&x)
	return x
}

func boxed() bool {
	x := 0
	return isNil(&x)
}
