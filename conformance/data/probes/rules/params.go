// Package rules has, for each rule, code whose bill it changes and code that it must refuse.
package rules

import (
	"probes/rules/lib"
	"sync/atomic"
)

type limbs [4]uint64
type wide struct{ x limbs }

var someWide = &wide{limbs{1, 2, 3, 4}}

func converted(a *[4]uint64) int { return int(a[0]) }
func plain(a *[4]uint64) int     { return int(a[0]) }
func convert(w *wide) int        { return converted((*[4]uint64)(&w.x)) }

func ProbeConverted() int    { return convert(someWide) }
func ProbeNotConverted() int { a := [4]uint64{1, 2, 3, 4}; return plain(&a) }

func (w *wide) inClause() (n int) {
	for i := converted((*[4]uint64)(&w.x)); i < 3; i++ {
		n++
	}
	return n
}

func ProbeConvertedInClause() int { return someWide.keep().inClause() }

func (w *wide) keep() *wide { return w }

func ProbeConvertedFromLocal() int { w := someWide; return converted((*[4]uint64)(&w.x)) }

func ProbeExported() int      { var n int; lib.Store(&n, 3); return n }
func ProbeExportedKeeps() int { n := 4; lib.Keep(&n); return *lib.Kept }

type counter struct{ n uint64 }

var someCounter = &counter{5}

func (c *counter) load() int { return int(atomic.LoadUint64(&c.n)) }

func ProbeLeaf() int          { return someCounter.load() }
func ProbeLeafFromLocal() int { c := someCounter; return int(atomic.LoadUint64(&c.n)) }

type pair struct{ a, b int }

var keptPair *pair

func (p *pair) fill()   { p.a, p.b = 1, 2 }
func total(p *pair) int { return p.a + p.b }
func newPair() *pair    { return new(pair) }

func ProbeNewLocal() int    { p := new(pair); p.fill(); return total(p) }
func ProbeNewLiteral() int  { p := &pair{1, 2}; q := p; q.a++; return total(p) }
func ProbeNewStored() int   { p := new(pair); keptPair = p; return total(p) }
func ProbeNewReturned() int { return total(newPair()) }
func ProbeNewCompared() int {
	if p := new(pair); p != keptPair {
		return 1
	}
	return 0
}

func ProbeNewInLoop() (n int) {
	for i := 0; i < 3; i++ {
		p := new(pair)
		p.a += i
		n += p.a
	}
	return n
}
