package testing

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// How many iterations a benchmark gets. Its time here says nothing of .NET's, so by default it gets only enough
// for its cost per iteration to settle. Work is counted in ticks, of which the VM does some tens of millions a second.
const (
	growth = 10
	// A steady benchmark still gets this many iterations, in case some are dearer, if they are modest work.
	wantedIterations = 1000
	modestWork       = 200_000
	// An unsteady one gets up to this many, and this much work.
	mostIterations = 1_000_000
	mostWork       = 2_000_000
	// Copying and clearing memory takes time, but no ticks.
	bytesPerTick = 64

	// A figure is steady if more iterations would move it by less than this share, or these amounts.
	steadyShare   = 0.01
	steadyObjects = 0.01
	steadyBytes   = 0.5

	// mostTimed is the most iterations that a -test.benchtime duration leads to, as in Go.
	mostTimed = 1_000_000_000
)

// benchLimit is the value of -test.benchtime: a count, a virtual duration, or by default neither.
type benchLimit struct {
	count    int
	duration time.Duration
}

func (l *benchLimit) Set(text string) (err error) {
	*l = benchLimit{}
	if count, ok := strings.CutSuffix(text, "x"); ok {
		l.count, err = strconv.Atoi(count)
	} else {
		l.duration, err = time.ParseDuration(text)
	}
	if err != nil || l.count <= 0 && l.duration <= 0 {
		return errors.New("not a positive duration or count")
	}
	return nil
}

func (l *benchLimit) String() string {
	if l.count > 0 {
		return strconv.Itoa(l.count) + "x"
	}
	return l.duration.String()
}

func (l *benchLimit) isDefault() bool { return *l == benchLimit{} }

// A round is what some iterations took.
type round struct {
	n              int
	counted, bytes uint64
	ticks, work    int64
	elapsed        time.Duration
}

// A pacer chooses the iterations of each round from those before. The first round has one.
type pacer struct {
	// goal, if positive, is where an earlier run ended. The same rounds lead there, so that the two compare.
	goal     int
	previous round
	unsteady bool
}

// next is 0 if this round was enough.
func (p *pacer) next(now round) int {
	previous := p.previous
	p.previous = now
	if limit := options.benchTime; !limit.isDefault() {
		return limit.next(now)
	}
	// What one more iteration takes leaves out the set-up that every round has.
	more := float64(now.n - previous.n)
	settled := func(total, before uint64, slack float64) bool {
		average, marginal := float64(total)/float64(now.n), (float64(total)-float64(before))/more
		return max(average-marginal, marginal-average) <= max(average*steadyShare, slack)
	}
	p.unsteady = !settled(now.counted, previous.counted, steadyObjects) || !settled(now.bytes, previous.bytes, steadyBytes)
	nextWork := float64(now.work-previous.work) / more * float64(now.n*growth)
	switch {
	case p.goal > 0:
		return p.towardsGoal(now.n)
	case now.n == 1 && nextWork > mostWork:
		return 2
	case now.n == 1:
		return growth
	case !p.unsteady && (now.n >= wantedIterations || nextWork > modestWork):
		return 0
	case now.n >= mostIterations || nextWork > mostWork:
		return 0
	}
	return now.n * growth
}

func (p *pacer) towardsGoal(n int) int {
	if n >= p.goal {
		return 0
	}
	next := p.goal
	for next/growth > n {
		next /= growth
	}
	return next
}

func (l benchLimit) next(now round) int {
	if l.count > now.n {
		return l.count
	}
	if l.count > 0 || now.elapsed >= l.duration || now.n >= mostTimed {
		return 0
	}
	wanted := 1.2 * float64(now.n) * float64(l.duration) / float64(max(now.elapsed, 1))
	return max(int(min(wanted, 100*float64(now.n), mostTimed)), now.n+1)
}
