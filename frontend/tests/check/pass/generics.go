package p

type Number interface{ ~int | ~float64 }

type List[T any] struct {
	next  *List[T]
	value T
}

type Set[K comparable] = map[K]struct{}

type Adder[A Adder[A]] interface{ Add(A) A }

func (l *List[T]) All(yield func(int, T) bool) {
	for i := 0; l != nil && yield(i, l.value); i, l = i+1, l.next {
	}
}

func Map[S ~[]E, E, R any](s S, f func(E) R) (out []R) {
	for _, e := range s {
		out = append(out, f(e))
	}
	return
}

func Sum[N Number](ns ...N) N {
	if len(ns) == 0 {
		return 0
	}
	return ns[0] + Sum(ns[1:]...)
}

func Identity[T any](t T) T { return t }

func Make[T any, P interface {
	*T
	Reset()
}]() (t T) {
	P(&t).Reset()
	return
}

func Get[T any](source interface{ Get() T }) T { return source.Get() }

func Prefix[S string | []byte](s S) ([]byte, byte) { return append([]byte(nil), s[:1]...), s[0] }

type counter int

func (c *counter) Reset()    { *c = 0 }
func (c counter) Get() uint8 { return uint8(c) }

func use(l *List[string]) (float64, []int, func(bool) bool, uint8, *int) {
	seen := Set[string]{}
	for _, s := range l.All {
		seen[s] = struct{}{}
	}
	return Sum(1, 2.5), Map([]int{1}, Identity), Identity, Get(Make[counter]()), new(len(seen))
}
