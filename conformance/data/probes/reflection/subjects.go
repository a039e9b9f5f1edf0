// Package reflection puts a value of each sort of type through each part of reflect.
package reflection

import (
	"errors"
	"reflect"
	"time"
)

type (
	Count  int
	Wide   int64
	Handle uintptr
	Label  string
	Flag   bool
	Ratio  float64
	List   []int
	Blob   []byte
	Triple [3]int
	Index  map[string]int

	Namer interface{ Name() string }
	Point struct{ X, Y int }
	Spot  Point

	Record struct {
		Name string `json:"name,omitempty"`
		age  int
	}
	Buffer struct {
		Data [4]int
		N    int
	}
	Outer struct {
		Point
		Z int
	}
	Linked struct {
		*Point
		Z int
	}
	Pair[T any] struct{ X, Y T }
)

func (Point) Name() string { return "point" }

// A subject is a value in the forms that reflect takes it in.
type subject struct {
	held, equal any
	typ         reflect.Type
	value       reflect.Value // of held
	variable    reflect.Value // addressable
}

var subjects []*subject

func add[T any](make func() T) {
	variable := new(T)
	*variable = make()
	s := &subject{held: make(), equal: make(), variable: reflect.ValueOf(variable).Elem()}
	s.typ, s.value = s.variable.Type(), reflect.ValueOf(s.held)
	subjects = append(subjects, s)
}

func addValue[T any](value T) { add(func() T { return value }) }

func init() {
	addValue(true)
	addValue(int8(7))
	addValue(int64(7))
	addValue(uint(7))
	addValue(uintptr(7))
	addValue(float32(1.5))
	addValue(complex64(1i))
	addValue[string]("hello")
	addValue(Count(7))
	addValue(Wide(7))
	addValue(Handle(7))
	addValue(Label("hello"))
	addValue(Flag(true))
	addValue(Ratio(1.5))
	addValue(time.Duration(7))
	addValue([3]int{1, 2, 3})
	addValue([2][3]int{{1, 2, 3}, {4, 5, 6}})
	addValue(Triple{1, 2, 3})
	addValue(Point{1, 2})
	addValue(Spot{1, 2})
	addValue(Record{"n", 3})
	addValue(Buffer{N: 1})
	addValue(Outer{Point{1, 2}, 3})
	addValue(Pair[int]{1, 2})
	addValue(make(chan int, 1))
	add(func() Linked { return Linked{&Point{1, 2}, 3} })
	add(func() []int { return []int{1, 2, 3} })
	add(func() []byte { return []byte{1, 2, 3} })
	add(func() []any { return []any{Count(1), Point{1, 2}} })
	add(func() List { return List{1, 2, 3} })
	add(func() Blob { return Blob{1, 2, 3} })
	add(func() map[string]int { return map[string]int{"a": 1, "b": 2} })
	add(func() Index { return Index{"a": 1} })
	add(func() *Point { return &Point{1, 2} })
	add(func() *[3]int { return &[3]int{1, 2, 3} })
	add(func() any { return Count(7) })
	add(func() error { return errors.New("failed") })
	add(func() Namer { return Point{1, 2} })
}

// each gives the number of subjects that it tried, which are those of the kinds, or else all.
func each(try func(s *subject), kinds ...reflect.Kind) (n int) {
	for _, s := range subjects {
		isWanted := len(kinds) == 0
		for _, kind := range kinds {
			isWanted = isWanted || s.typ.Kind() == kind
		}
		if isWanted {
			try(s)
			n++
		}
	}
	return n
}
