package stack

// In each of these a callee copies an array out of its caller's frame. go2cs shares the backing, which is a slot's.

var keptValue any

func (d digest) first() int { return int(d.h[0]) }

//go:noinline
func keep(x any) { keptValue = x }

//go:noinline
func keepCopy(d *digest) { keep(*d) }

//go:noinline
func load[T any](p *T) T { return *p }

//go:noinline
func bind(d *digest) func() int { return d.first }

//go:noinline
func start(d *digest, done chan int) { go func(d digest) { done <- d.first() }(*d) }

//go:noinline
func lend(how int, done chan int) (d digest, f func() int) {
	switch how {
	case 0:
		keepCopy(new(digest))
	case 1:
		return load(new(digest)), nil
	case 2:
		f = bind(new(digest))
	default:
		start(new(digest), done)
	}
	return d, f
}

func HazardInterface() int {
	lend(0, nil)
	return keptValue.(digest).first()
}

func HazardGeneric() int {
	d, _ := lend(1, nil)
	return d.first()
}

func HazardMethodValue() int {
	_, f := lend(2, nil)
	return f()
}

func HazardGo() int {
	done := make(chan int)
	lend(3, done)
	return <-done
}
