// Package shells has values that reach an interface without a conversion, which .NET bridges at run time.
package shells

import (
	"errors"
	"fmt"
	"io"
	"time"
)

type Shape interface{ Area() int }

type Square struct{ side int }
type circle struct{ radius int }
type Frame struct{ Square }

func (s Square) Area() int  { return s.side * s.side }
func (c *circle) Area() int { return 3 * c.radius * c.radius }

type scaler interface {
	scale(by int, label string) (int, bool)
}

func (s Square) scale(by int, label string) (int, bool) { return s.side * by, label == "" }

var square, pointer, round, framed any = Square{2}, &Square{2}, &circle{1}, Frame{Square{3}}

func ProbeOwnValue() int      { return square.(Shape).Area() }
func ProbeOwnPointer() int    { return pointer.(Shape).Area() }
func ProbeOwnUnexported() int { return round.(Shape).Area() }
func ProbeOwnPromoted() int   { return framed.(Shape).Area() }

func ProbeCallAsserted() int {
	n, _ := square.(scaler).scale(2, "")
	return n
}

func ProbeCallSwitched() int {
	switch s := square.(type) {
	case scaler:
		n, _ := s.scale(2, "")
		return n
	}
	return 0
}

func ProbeCallChecked() int {
	if s, ok := square.(scaler); ok {
		n, _ := s.scale(2, "")
		return n
	}
	return 0
}

func ProbeCallOfPointer() int {
	n, _ := pointer.(scaler).scale(2, "")
	return n
}

var wait any = time.Second

func ProbePrintStringer() int { return len(fmt.Sprint(wait)) }
func ProbePrintError() int    { return len(fmt.Sprint(io.EOF)) }
func ProbeWrapError() int     { return len(fmt.Errorf("reading: %w", errors.New("failed")).Error()) }

type node struct{ id int }

var (
	first      = &node{1}
	name   any = "name"
	byNode     = map[any]int{first: 1, name: 2, 7: 3}
	seven      = 7
)

func ProbePointerKey() int { return byNode[first] }
func ProbeSameKey() int    { return byNode[name] }
func ProbeEqualKey() int   { return byNode[seven] }

func describe(r any) int {
	if text, ok := r.(string); ok {
		return len(text)
	}
	return 0
}

func ProbeRuntimeMessage() (n int) {
	defer func() { n = describe(recover()) }()
	var none map[int]int
	none[seven] = 1
	return 0
}
