package testing

import (
	"internal/zhbox"
	"strconv"
	"strings"
	"time"
	_ "unsafe"
)

type T struct {
	common
	bubbled bool // whether it is inside synctest.Test
}

func (t *T) mustNotBeBubbled(method string) {
	if t.bubbled {
		panic("testing: t." + method + " called inside synctest bubble")
	}
}

// owner is the runtime's view of a test.
type owner = interface {
	Abandon(feature string) bool
	Abandoned() bool
}

//go:linkname setOwner runtime.setOwner
func setOwner(owner)

//go:linkname getOwner runtime.getOwner
func getOwner() owner

//go:linkname markSpoiled runtime.markSpoiled
func markSpoiled()

//go:linkname retryIfSpoiled runtime.retryIfSpoiled
func retryIfSpoiled()

type ownedBy struct{ test *common }

// Abandon gives up on the test. Its other goroutines may be waiting for the one that is ending, so
// it gets only a moment to clean up.
func (o ownedBy) Abandon(feature string) bool {
	if c := o.test; c.unsupported == "" && !c.done {
		c.unsupported = feature
		c.cutShort()
		for test := c; test != nil; test = test.parent {
			test.hasAbandoned = true
		}
		time.AfterFunc(time.Second, c.finish)
	}
	return true
}

func (o ownedBy) Abandoned() bool { return o.test.unsupported != "" }

// runningTest is the one that the goroutine works for, or nil.
func runningTest() *common {
	o, _ := getOwner().(ownedBy)
	return o.test
}

func (t *T) Run(name string, f func(t *T)) bool {
	t.mustNotBeBubbled("Run")
	zhbox.ChargeOpaque("a subtest")
	child := new(T)
	return t.runChild(&child.common, name, child, f)
}

// What -test.resume says of a test. The host has the same numbers.
const (
	passedEarlier = iota
	failedEarlier
	// diedEarlier is said of the tests around the subtest in which a program ended. They run again, for the rest.
	diedEarlier
)

// runChild returns when the child is done or has turned parallel. It reports that it has not failed.
func (c *common) runChild(child *common, name string, t *T, f func(*T)) bool {
	defer workFor(workFor(harness))
	name = c.suite.fullName(c.name, name)
	if allowed, _ := c.suite.allows(name); !allowed || options.failFast && c.suite.failures > 0 {
		return true
	}
	c.ranChild = true
	fate, isKnown := options.resume.first(name)
	if isKnown && fate != diedEarlier {
		return fate == passedEarlier
	}
	child.name, child.parent, child.suite, child.account = name, c, c.suite, c.account
	if isKnown {
		child.Fail()
		child.cutShort()
	}
	child.creator = callers(0, stackLimit)
	child.signal = make(chan struct{}, 2)
	child.announce("run", "=== RUN   ")
	go tRunner(child, t, f)
	<-child.signal
	if c.returned && c.name != "" && child.unsupported == "" && !child.returned && child.done {
		// The child stopped its parent, by calling the parent's FailNow or SkipNow.
		c.stopAgain()
	}
	return !child.failed
}

func (c *common) stopAgain() {
	if c.skipped {
		c.SkipNow()
	}
	c.FailNow()
}

func (c *common) announce(action, prefix string) {
	if c.isBenchmark {
		if !c.isSilent {
			c.announceBenchmark()
		}
		return
	}
	if !c.isNested() {
		zhbox.Event(action, c.name, "", 0)
	}
	if options.verbose.on {
		lastSpeaker = c.name
		c.emit(prefix + c.name + "\n")
	}
}

// tRunner is a test's goroutine. Tests expect it to be their direct caller, by this name and in this file.
func tRunner(c *common, t *T, f func(*T)) {
	setOwner(ownedBy{c})
	c.openWholeBill()
	defer func() {
		workFor(harness)
		if failure := recover(); failure != nil && c.unsupported == "" {
			c.crash(failure)
		}
		if !c.returned && !c.parent.returned && c.unsupported == "" {
			c.crash("test executed panic(nil) or runtime.Goexit")
		}
		c.finish()
	}()
	defer c.runCleanups()
	defer func() {
		if c.returned {
			c.runParallelChildren()
		}
	}()
	c.started = time.Now()
	workFor(c.account)
	f(t)
	c.returned = true
}

// crash reports the test and those around it as failed, and panics. The outermost does not end before the
// program does, so that the panic's text is its output.
func (c *common) crash(failure any) {
	retryIfSpoiled()
	for test := c; test.parent != nil; test = test.parent {
		test.failed = true
		if action := test.report(); test.parent.parent != nil {
			test.end(action)
		} else if !test.isNested() {
			zhbox.Event("crash", test.name, c.name, 0)
		}
	}
	panic(failure)
}

func (t *T) Parallel() {
	t.mustNotBeBubbled("Parallel")
	defer workFor(workFor(harness))
	if t.isParallel {
		panic("testing: t.Parallel called multiple times")
	}
	if t.changesProcess {
		panic(parallelConflict)
	}
	t.isParallel = true
	t.elapsed += time.Since(t.started)
	parent := t.parent
	if parent.barrier == nil {
		parent.barrier = make(chan struct{})
	}
	parent.parallel = append(parent.parallel, &t.common)
	t.announce("pause", "=== PAUSE ")
	t.signal <- struct{}{}
	<-parent.barrier
	t.suite.running <- struct{}{}
	t.announce("cont", "=== CONT  ")
	t.started = time.Now()
}

func (t *T) Deadline() (deadline time.Time, ok bool) {
	t.mustNotBeBubbled("Deadline")
	return
}

// runParallelChildren lends the test's turn to them, and waits for them all.
func (c *common) runParallelChildren() {
	if c.parallel == nil {
		return
	}
	defer workFor(workFor(harness))
	c.elapsed += time.Since(c.started)
	<-c.suite.running
	close(c.barrier)
	for _, child := range c.parallel {
		<-child.signal
	}
	c.barrier, c.parallel = nil, nil
	c.suite.running <- struct{}{}
	c.started = time.Now()
}

func (c *common) finish() {
	if c.done {
		return
	}
	if c.unsupported != "" {
		c.skipped = true
		c.write("    zhbox does not support " + c.unsupported + "\n")
		if c.suite.lacked = c.unsupported; !c.isNested() {
			zhbox.Event("unsupported", c.name, c.unsupported, 0)
		}
	}
	c.done = true
	c.closeWholeBill()
	c.end(c.report())
	if c.hasAbandoned && c.parent.name == "" && !c.isNested() {
		markSpoiled()
	}
	if c.isParallel {
		<-c.suite.running
	}
	c.signal <- struct{}{}
}

// report prints the result, and gives the event that goes with it.
func (c *common) report() (action string) {
	c.elapsed += time.Since(c.started)
	action = "pass"
	if c.failed {
		action = "fail"
		c.suite.failures++
	} else if c.skipped {
		action = "skip"
	}
	if c.isBenchmark {
		c.reportBenchmark(action)
		return action
	}
	if c.failed || options.verbose.on {
		hundredths := int(c.elapsed+5*time.Millisecond) / 1e7
		seconds := strconv.Itoa(hundredths/100) + "." + strconv.Itoa(100 + hundredths%100)[1:]
		text := "--- " + strings.ToUpper(action) + ": " + c.name + " (" + seconds + "s)\n" + string(c.output)
		if options.verbose.json || c.parent.name == "" {
			c.emit(text)
		} else {
			indented := "    " + strings.ReplaceAll(text[:len(text)-1], "\n", "\n    ") + "\n"
			c.parent.output = append(c.parent.output, indented...)
		}
	}
	c.output = nil
	return action
}

func (c *common) end(action string) {
	if !c.isSilent && !c.isNested() {
		zhbox.Event(action, c.name, "", int64(c.elapsed))
	}
}
