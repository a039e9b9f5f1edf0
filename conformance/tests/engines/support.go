// What the generated programs share. Each mixes all that it computes into one State.
package programs

import (
	"math"
	"runtime"
	"unsafe"
)

type State struct {
	sum   uint64
	words []uint64
	bytes [19]byte
	texts map[string]*Pair
	pair  *Pair
	shape Shape
	step  func(uint64) uint64
}

type Pair struct {
	flag  bool
	small int16
	word  uint64
	text  string
	next  *Pair
	rest  [9]uint64
}

type Shape interface{ Area(uint64) uint64 }

type Square uint64

func (q Square) Area(n uint64) uint64 { return uint64(q) * n }
func (p *Pair) Area(n uint64) uint64  { p.word += n; return p.word }

var edges = [...]uint64{0, 1, 2, 7, 8, 31, 32, 63, 64, 127, 128, 255, 1 << 15, 1 << 31, 1<<32 - 1, 1 << 63, 1<<63 - 1,
	1<<64 - 1, 0x9e3779b97f4a7c15}

var names = [...]string{"", "a", "ab", "b", "a name of more than sixteen bytes"}

func start() *State {
	return &State{words: make([]uint64, 5, 7), texts: map[string]*Pair{}, pair: &Pair{}, shape: Square(3),
		step: func(n uint64) uint64 { return n + 1 }}
}

func (s *State) mix(n uint64) { s.sum = (s.sum^n)*0x100000001b3 + s.sum>>29 }

func (s *State) edge() uint64 {
	s.mix(1)
	return edges[s.sum>>8%uint64(len(edges))]
}

// Which NaN comes of two is up to the processor.
func bits64(x float64) uint64 {
	if x != x {
		return 1
	}
	return math.Float64bits(x)
}

func (s *State) mixText(text string) {
	for _, each := range text {
		s.mix(uint64(each))
	}
}

// survive is deferred. It mixes in a panic's text, and the lines that led to it.
func (s *State) survive() {
	if err, ok := recover().(error); ok {
		s.mixText(err.Error())
		for skip := range 5 {
			_, _, line, _ := runtime.Caller(skip)
			s.mix(uint64(line))
		}
	}
}

func descend(depth uint64, p *Pair) uint64 {
	if depth == 0 {
		return p.word
	}
	var local Pair
	local.word = p.word + depth
	return descend(depth-1, &local) ^ p.Area(1)
}

// race shows where each preemption falls.
func (s *State) race(rounds uint64) {
	done := make(chan bool)
	work := func(id uint64) {
		for range rounds {
			s.mix(id)
		}
		done <- true
	}
	go work(1)
	go work(2)
	<-done
	<-done
}

// leftovers mixes in what earlier calls left above the stack, which the collector may see too.
//
//go:noinline
func (s *State) leftovers() {
	var here uint64
	for offset := uintptr(256); offset < 1024; offset += 8 {
		s.mix(*(*uint64)(unsafe.Add(unsafe.Pointer(&here), offset)))
	}
}
