package rules

type latch struct{ held int }

func (l *latch) acquire()   { l.held++ }
func (l *latch) release()   { l.held-- }
func (l *latch) drop(n int) { l.held -= n }

type guarded struct{ l latch }

var guard = &guarded{}

func (g *guarded) simple() int    { g.l.acquire(); defer g.l.release(); return g.l.held }
func (g *guarded) args() int      { g.l.acquire(); defer g.l.drop(1); return g.l.held }
func (g *guarded) named() (n int) { g.l.acquire(); defer g.l.release(); return g.l.held }

func (g *guarded) skippable(first bool) int {
	if first {
		g.l.acquire()
	}
	defer g.l.release()
	return 1
}

func (g *guarded) looping() int {
	g.l.acquire()
	for i := 0; i < 1; i++ {
		defer g.l.release()
	}
	return 1
}

func ProbeDefer() int          { return guard.simple() }
func ProbeDeferArguments() int { return guard.args() }
func ProbeDeferNamed() int     { return guard.named() }
func ProbeDeferSkippable() int { return guard.skippable(true) }
func ProbeDeferLoop() int      { return guard.looping() }

func ProbeDeferRecovers() (n int) {
	var l latch
	defer func() {
		recover()
		n = 7
	}()
	defer l.drop(2)
	return 0
}
