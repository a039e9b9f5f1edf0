package rules

import (
	"probes/rules/lib"
	"sync"
)

type num struct{ n int }

var keptNum *num

func (v *num) set(n int) *num      { v.n = n; return v }
func (v *num) add(a, b *num) *num  { v.n = a.n + b.n; return v }
func (v *num) reset() *num         { return v.set(0) }
func (v *num) leak() *num          { keptNum = v; return v }
func (v *num) take(a *num) *num    { keptNum = a; return v }
func (v *num) tried() (*num, bool) { return v, true }

type point struct {
	x, y num
	cell lib.Cell
	mu   sync.Mutex
}

var origin = &point{}

func (p *point) setX() int      { p.x.set(3); return p.x.n }
func (p *point) useResult() int { keptNum = p.x.set(4); return keptNum.n }
func (p *point) leakX() int     { p.x.leak(); return 1 }
func (p *point) tryX() int      { p.x.tried(); return 1 }
func (p *point) resetX() int    { p.x.reset(); return p.x.n }
func (p *point) sum() int       { p.y.n = 2; p.x.add(&p.y, &p.y); return p.x.n }
func (p *point) give() int      { p.x.take(&p.y); return 1 }
func (p *point) setCell() int   { p.cell.Set(6); return p.cell.N }

func ProbePrimary() int            { return origin.setX() }
func ProbePrimaryResultKept() int  { return origin.useResult() }
func ProbePrimaryLeaks() int       { return origin.leakX() }
func ProbePrimaryMixedReturn() int { return origin.tryX() }
func ProbePrimaryChain() int       { return origin.resetX() }
func ProbePrimaryParams() int      { return origin.sum() }
func ProbePrimaryParamKept() int   { return origin.give() }
func ProbePrimaryForeign() int     { return origin.setCell() }

func ProbeTwinIdentity() int {
	if p := &origin.x; p.set(1) == p {
		return 1
	}
	return 0
}

type segment struct{ from, to num }

func (s *segment) double() *segment {
	var t num
	t.add(&s.from, &s.from)
	s.to.add(&t, &t).add(&s.to, &t)
	return s
}

func (s *segment) expose() *segment { keptNum = &s.to; return s }

func ProbeAliasChain() int { s := segment{from: num{1}}; return s.double().to.n }
func ProbeAliasKept() int  { var s segment; s.expose(); keptNum.n = 8; return s.to.n }

func (p *point) locked() int { p.mu.Lock(); p.mu.Unlock(); return 1 }

func ProbeLock() int          { return origin.locked() }
func ProbeLockFromLocal() int { p := origin; p.mu.Lock(); p.mu.Unlock(); return 1 }
