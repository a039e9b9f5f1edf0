// Package strays has constructs that go2cs writes in a way of their own.
package strays

import "unsafe"

type word [6]byte
type limbs [4]uint64
type wide limbs
type counter struct{ n int32 }

func (c *counter) bump() int32 { c.n++; return c.n }

type counters [3]counter
type optional = *bool

var sink any

func catch(f func()) (n int) {
	defer func() {
		if recover() != nil {
			n = 1
		}
	}()
	f()
	return 0
}

var zero = 0

func ProbeEmptyNamed() int           { w := word{}; sink = &w; return len(w) }
func ProbeLengthOfLiteral() int      { return len(word{}) }
func ProbeLengthOfSliceLiteral() int { return len([]byte{1, 2}) }

var table = &counters{}

func ProbeMethodOnElement() int         { p := table; return int(p[0].bump()) * 0 }
func ProbeMethodOnElementOfGlobal() int { return int(table[0].bump()) * 0 }

var bare = &[3]counter{}

func ProbeMethodOnBareElement() int { p := bare; return int(p[0].bump()) * 0 }
func total(p *limbs) (n int) {
	for i := range p {
		n += i
	}
	return n
}

var shared limbs

func ProbeRangePointer() int { return total(&shared) }
func ProbePanicSum() int     { return catch(func() { panic("pn1" + "pn2") }) }
func ProbePanicLiteral() int { return catch(func() { panic("pn1") }) }
func ProbeDivideText() (n int) {
	defer func() { n = len(recover().(error).Error()) }()
	return 1 / zero
}
func ProbeEmbeddedBasic() int {
	var x struct {
		*int
		optional
	}
	sink = x
	return 0
}

type pt struct{ x, y int }

var origin = &pt{}

func ProbeSameType() int { sink = (*pt)(unsafe.Pointer(origin)); return 0 }

var channel = make(chan [3]int, 1)
var grid = map[string][3]int{"x": {1}}

func ProbeMapArrayToAny() int { sink = grid["x"]; return 0 }

var bytesSoFar = make([]byte, 0, 16)
var high byte = 200

func ProbeAppendRunes() int { return len(append(bytesSoFar, high, high+1)) }
