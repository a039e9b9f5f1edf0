// Package localtypes declares types inside generic functions.
package localtypes

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func key[T any]() any    { type key struct{ n int }; return key{1} }
func number[T any]() any { type number int; return number(1) }

func mine[T any](v any) (any, bool) {
	type mark struct{}
	_, ok := v.(mark)
	return mark{}, ok
}

type owner[T any] struct{}

func (owner[T]) key() any { type key struct{}; return key{} }

func ProbeStruct() int { return bit(key[int]() == key[string]()) }
func ProbeNumber() int { return bit(number[int]() == number[string]()) }
func ProbeMethod() int { return bit(owner[int]{}.key() == owner[string]{}.key()) }
func ProbeKeys() int   { return len(map[any]int{key[int](): 1, key[string](): 2}) }

func ProbeAssert() int {
	v, _ := mine[int](nil)
	_, ok := mine[string](v)
	return bit(ok)
}
