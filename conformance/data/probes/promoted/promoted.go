// Package promoted defers and binds methods that are promoted from embedded fields.
package promoted

import "sync"

type file struct{ id int }
type closer interface{ Close() }
type session struct{ *file }
type deep struct{ session }
type wrapped struct{ closer }
type inline struct{ file }

var shut int

func (f *file) Close()      { shut = f.id }
func (f *file) Flush() int  { shut = f.id; return 0 }
func (f *file) Write(n int) { shut = f.id + n }

func ran(f func()) int { f(); return shut }

func ProbePointer() int {
	return ran(func() { s := &session{&file{1}}; defer s.Close(); s.file = &file{2} })
}
func ProbeResult() int {
	return ran(func() { s := &session{&file{1}}; defer s.Flush(); s.file = &file{2} })
}
func ProbeArgument() int {
	return ran(func() { s := &session{&file{1}}; defer s.Write(0); s.file = &file{2} })
}
func ProbeOuterMoves() int {
	return ran(func() { s := &session{&file{1}}; defer s.Close(); s = &session{&file{2}} })
}
func ProbeSpelled() int {
	return ran(func() { s := &session{&file{1}}; defer s.file.Close(); s.file = &file{2} })
}
func ProbeDeep() int {
	return ran(func() { s := &deep{session{&file{1}}}; defer s.Close(); s.file = &file{2} })
}
func ProbeInterface() int {
	return ran(func() { s := &wrapped{&file{1}}; defer s.Close(); s.closer = &file{2} })
}
func ProbeInline() int { return ran(func() { s := &inline{file{1}}; defer s.Close(); s.id = 2 }) }

func ProbeBound() int { s := &session{&file{1}}; f := s.Close; s.file = &file{2}; return ran(f) }

func later(f func()) func() { return f }

func ProbePassed() int {
	s := &session{&file{1}}
	f := later(s.Close)
	s.file = &file{2}
	return ran(f)
}

type guarded struct{ *sync.Mutex }

func ProbeForeign() int {
	first, second := new(sync.Mutex), new(sync.Mutex)
	first.Lock()
	second.Lock()
	func() { g := &guarded{first}; defer g.Unlock(); g.Mutex = second }()
	if first.TryLock() {
		return 1
	}
	return 2
}
