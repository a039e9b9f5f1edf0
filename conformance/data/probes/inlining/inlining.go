// Package inlining calls small functions in loops.
package inlining

type samples []float64

type stream struct {
	pending samples
	total   float64
	isDirty bool
}

var shared = &stream{pending: make(samples, 0, 8)}

func (s *stream) size() int { return len(s.pending) }

func (s *stream) flush() { s.pending = s.pending[:0] }

func (s *stream) insert(v float64) {
	s.pending = append(s.pending, v)
	s.isDirty = true
	if len(s.pending) == cap(s.pending) {
		s.flush()
	}
}

func ProbeShort() (n int) {
	for i := 0; i < 8; i++ {
		n += shared.size()
	}
	return n * 0
}

func ProbeWithAppend() int {
	for i := 0; i < 8; i++ {
		shared.insert(1)
	}
	return 0
}
