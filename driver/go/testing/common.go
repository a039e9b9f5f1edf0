package testing

import (
	"fmt"
	"internal/zhbox"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
	_ "unsafe"
)

// common is what tests, benchmarks and fuzz tests share. Nothing in this package is preempted, but
// the packages that it calls may be.
type common struct {
	name   string
	parent *common
	suite  *suite
	// signal tells the parent to go on: once if the test turns parallel, and once when it is done.
	signal chan struct{}
	// barrier holds back the parallel children until the test's own function has returned.
	barrier  chan struct{}
	parallel []*common

	failed, skipped bool
	returned, done  bool
	isParallel      bool
	isBenchmark     bool
	isSilent        bool // as under testing.Benchmark
	changesProcess  bool // so it cannot be parallel
	ranChild        bool
	unsupported     string

	account     int
	wholeBill   billID
	wasCutShort bool
	// hasAbandoned is set if it or a subtest needed an unsupported feature.
	hasAbandoned bool

	started time.Time
	elapsed time.Duration
	output  []byte // held until the result is printed
	helpers map[string]bool
	creator []uintptr // the stack that started it

	cleanups []func()
	tempRoot string
	tempDirs int
	extras
}

type TB interface {
	Cleanup(func())
	Error(args ...any)
	Errorf(format string, args ...any)
	Fail()
	FailNow()
	Failed() bool
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Helper()
	Log(args ...any)
	Logf(format string, args ...any)
	Name() string
	Setenv(key, value string)
	Skip(args ...any)
	SkipNow()
	Skipf(format string, args ...any)
	Skipped() bool
	TempDir() string
	since124
	since125
	private()
}

func (c *common) private()      {}
func (c *common) Name() string  { return c.name }
func (c *common) Failed() bool  { return c.failed }
func (c *common) Skipped() bool { return c.skipped }

func (c *common) Fail() {
	if c.unsupported != "" {
		return
	}
	if c.done {
		panic("Fail in goroutine after " + c.name + " has completed")
	}
	for test := c; test != nil; test = test.parent {
		test.failed = true
	}
}

func (c *common) FailNow() {
	c.Fail()
	c.cutShort()
	c.returned = true
	runtime.Goexit()
}

func (c *common) SkipNow() {
	c.skipped, c.returned = true, true
	runtime.Goexit()
}

func (c *common) Log(args ...any)                   { c.log(fmt.Sprintln(args...)) }
func (c *common) Logf(format string, args ...any)   { c.log(fmt.Sprintf(format, args...)) }
func (c *common) Error(args ...any)                 { c.Log(args...); c.Fail() }
func (c *common) Errorf(format string, args ...any) { c.Logf(format, args...); c.Fail() }
func (c *common) Fatal(args ...any)                 { c.Log(args...); c.FailNow() }
func (c *common) Fatalf(format string, args ...any) { c.Logf(format, args...); c.FailNow() }
func (c *common) Skip(args ...any)                  { c.Log(args...); c.SkipNow() }
func (c *common) Skipf(format string, args ...any)  { c.Logf(format, args...); c.SkipNow() }

// callers is runtime.Callers without its charge.
//
//go:linkname callers runtime.stackOf
func callers(skip, limit int) []uintptr

func (c *common) Helper() { c.markHelper() }

// markHelper marks the caller of its caller.
func (c *common) markHelper() {
	defer workFor(workFor(harness))
	if c.helpers == nil {
		c.helpers = map[string]bool{}
	}
	for _, pc := range callers(2, 1) {
		c.helpers[funcForPC(pc).Name()] = true
	}
}

const stackLimit = 50

// site is the innermost line that is in neither this package nor a helper. If a whole subtest is
// helpers, the search goes on where it was started.
func (c *common) site() string {
	var found uintptr
	stack := callers(0, stackLimit)
search:
	for test := c; test != nil; test, stack = test.parent, test.creator {
		for _, pc := range stack {
			name := funcForPC(pc).Name()
			if pkg, _, _ := strings.Cut(name, "."); pkg == "testing" || pkg == "runtime" || pkg == "reflect" {
				continue
			}
			if found = pc; !test.helpers[name] {
				break search
			}
		}
	}
	if found == 0 {
		return ""
	}
	file, line := funcForPC(found).FileLine(found)
	if !options.fullPath {
		file = file[strings.LastIndexByte(file, '/')+1:]
	}
	return file + ":" + strconv.Itoa(line) + ": "
}

func (c *common) log(text string) {
	zhbox.ChargeOpaque("a test's log")
	defer workFor(workFor(harness))
	if c.unsupported == "" {
		c.write("    " + c.site() + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n        ") + "\n")
	}
}

// lastSpeaker is the test to which a reader of verbose output would ascribe the next line.
var lastSpeaker string

// write adds whole lines to the test's output.
func (c *common) write(lines string) {
	switch {
	case c.done && c.parent.name == "":
		panic("Log in goroutine after " + c.name + " has completed: " + lines)
	case c.done:
		c.parent.write(lines)
	case options.verbose.on && c.name != "":
		if lastSpeaker != c.name && !options.verbose.json && !c.isBenchmark {
			c.emit("=== NAME  " + c.name + "\n")
		}
		lastSpeaker = c.name
		c.emit(lines)
	default:
		c.output = append(c.output, lines...)
	}
}

func (c *common) Cleanup(f func()) { c.cleanups = append(c.cleanups, f) }

// runCleanups runs them all, last first, even if one of them panics or stops the test.
func (c *common) runCleanups() {
	c.cancel()
	if last := len(c.cleanups) - 1; last >= 0 {
		defer c.runCleanups()
		cleanup := c.cleanups[last]
		c.cleanups = c.cleanups[:last]
		cleanup()
	}
}

func (c *common) TempDir() string {
	zhbox.ChargeOpaque("a temporary directory")
	defer workFor(workFor(harness))
	if c.tempRoot == "" {
		root, err := os.MkdirTemp("", strings.Map(fileNameRune, c.name[:min(len(c.name), 64)]))
		if err != nil {
			c.Fatalf("TempDir: %v", err)
		}
		c.tempRoot = root
		c.Cleanup(func() {
			defer workFor(workFor(harness))
			c.tempRoot = ""
			if err := os.RemoveAll(root); err != nil {
				c.Errorf("TempDir RemoveAll cleanup: %v", err)
			}
		})
	}
	c.tempDirs++
	dir := fmt.Sprintf("%s/%03d", c.tempRoot, c.tempDirs)
	if err := os.Mkdir(dir, 0o777); err != nil {
		c.Fatalf("TempDir: %v", err)
	}
	return dir
}

func fileNameRune(r rune) rune {
	if r == '-' || r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
		return r
	}
	return -1
}

const parallelConflict = "testing: a test that calls t.Parallel cannot change the environment or the directory"

// changeProcess notes that the test is about to do what others must not see.
func (c *common) changeProcess() {
	for test := c; test != nil; test = test.parent {
		if test.isParallel {
			panic(parallelConflict)
		}
	}
	c.changesProcess = true
}

func (c *common) Setenv(key, value string) {
	defer workFor(workFor(harness))
	c.changeProcess()
	previous, wasSet := os.LookupEnv(key)
	if err := os.Setenv(key, value); err != nil {
		c.Fatalf("cannot set environment variable: %v", err)
	}
	c.Cleanup(func() {
		defer workFor(workFor(harness))
		if wasSet {
			os.Setenv(key, previous)
		} else {
			os.Unsetenv(key)
		}
	})
}

//go:linkname funcForPC runtime.funcForPC
func funcForPC(pc uintptr) *runtime.Func
