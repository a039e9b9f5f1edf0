// Package testing replaces Go's whole, as go2cs's does. It reports to the host through events, bills
// AllocsPerRun as go2cs measures it, and goes on past a test that needs what zhbox cannot do.
package testing

import (
	"flag"
	"fmt"
	"internal/zhbox"
	"os"
	"runtime"
	"slices"
	"strings"
)

type InternalTest struct {
	Name string
	F    func(*T)
}

// options holds the flags.
var options struct {
	registered bool

	verbose                             verbosity
	short, failFast, fullPath, benchMem bool
	run, skip, bench, list, fuzz        string
	benchTime                           benchLimit
	count, parallel                     int
	procs                               procCounts
	shuffle                             shuffling

	// These are the host's, and not Go's.
	answers, iterations, resume dictation
	billTests                   bool
	omit                        string
}

// verbosity is the value of -test.v.
type verbosity struct {
	on bool
	// json is whether a program reads the output, so that each result is printed as it comes.
	json bool
}

func (v *verbosity) Set(text string) error {
	if text != "true" && text != "false" && text != "test2json" {
		return fmt.Errorf("invalid flag -test.v=%s", text)
	}
	v.on, v.json = text != "false", text == "test2json"
	return nil
}

func (v *verbosity) IsBoolFlag() bool { return true }
func (v *verbosity) Get() any         { return v.on }
func (v *verbosity) String() string {
	if v.on {
		return "true"
	}
	return "false"
}

func Init() {
	if options.registered {
		return
	}
	options.registered = true
	flag.Var(&options.verbose, "test.v", "print each test's name and log")
	flag.BoolVar(&options.short, "test.short", false, "ask long tests to do less")
	flag.BoolVar(&options.failFast, "test.failfast", false, "start no test after one has failed")
	flag.BoolVar(&options.fullPath, "test.fullpath", false, "log whole file paths")
	flag.BoolVar(&options.benchMem, "test.benchmem", false, "no effect: benchmarks always print what they allocate")
	flag.StringVar(&options.run, "test.run", "", "run only the tests that match `regexp`")
	flag.StringVar(&options.skip, "test.skip", "", "leave out the tests that match `regexp`")
	flag.StringVar(&options.bench, "test.bench", "", "run the benchmarks that match `regexp`")
	flag.StringVar(&options.list, "test.list", "", "list what matches `regexp`, and run nothing")
	flag.StringVar(&options.fuzz, "test.fuzz", "", "not supported: only the seeds of fuzz tests run")
	flag.Var(&options.benchTime, "test.benchtime", "run each benchmark for `d`, or N times if d is Nx")
	flag.IntVar(&options.count, "test.count", 1, "run everything `n` times")
	flag.IntVar(&options.parallel, "test.parallel", 1, "run at most `n` tests at once")
	flag.Var(&options.procs, "test.cpu", "run the tests under each GOMAXPROCS in the `list`")
	flag.Var(&options.shuffle, "test.shuffle", "shuffle the tests: off, on or a `seed`")
	flag.Var(&options.answers, "test.answers", "what AllocsPerRun returns, as a `list` of tests and numbers")
	flag.Var(&options.iterations, "test.iterations", "the last b.N of benchmarks, as a `list` of names and numbers")
	flag.BoolVar(&options.billTests, "test.billtests", false, "bill each test and example whole")
	flag.StringVar(&options.omit, "test.omit", "", "leave out the functions in the `list`, which has spaces between")
	flag.Var(&options.resume, "test.resume", "how tests fared in an earlier program, as a `list` of names and numbers")
	flag.String("test.timeout", "0s", "no effect: the host keeps real time")
}

func Testing() bool     { return options.registered }
func Short() bool       { return parsed("Short", options.short) }
func Verbose() bool     { return parsed("Verbose", options.verbose.on) }
func CoverMode() string { return "" }
func Coverage() float64 { return 0 }

func parsed(function string, value bool) bool {
	if !options.registered {
		panic("testing: " + function + " called before Init")
	}
	if !flag.Parsed() {
		panic("testing: " + function + " called before Parse")
	}
	return value
}

type M struct {
	tests      []InternalTest
	benchmarks []InternalBenchmark
	fuzzTests  []InternalFuzzTarget
	examples   []InternalExample
	exitCode   int
}

func MainStart(tests []InternalTest, benchmarks []InternalBenchmark, fuzz []InternalFuzzTarget, examples []InternalExample) *M {
	Init()
	return &M{tests: tests, benchmarks: benchmarks, fuzzTests: fuzz, examples: examples}
}

// Main runs the tests and exits. It matches names itself, so it has no use for the function.
func Main(_ func(pattern, name string) (bool, error), tests []InternalTest, benchmarks []InternalBenchmark, examples []InternalExample) {
	os.Exit(MainStart(tests, benchmarks, nil, examples).Run())
}

// ExitCode is what Run last returned. The generated main needs it after a TestMain that returns.
func (m *M) ExitCode() int { return m.exitCode }

func (m *M) Run() int {
	m.exitCode = m.run()
	return m.exitCode
}

func (m *M) run() int {
	if !flag.Parsed() {
		flag.Parse()
	}
	if options.parallel < 1 {
		fmt.Fprintln(os.Stderr, "testing: -parallel can only be given a positive integer")
		return 2
	}
	if options.fuzz != "" {
		zhbox.Unsupported("fuzzing")
	}
	if options.list != "" {
		m.list(newFilter("-test.list", options.list, ""))
		return 0
	}
	m.plan()
	defer zhbox.Event("complete", "", "", 0)
	ran, failed := false, false
	options.shuffle.apply(m.tests)
	counts := options.procs
	if counts == nil {
		counts = procCounts{runtime.GOMAXPROCS(0)}
	}
	for _, procs := range counts {
		runtime.GOMAXPROCS(procs)
		for i := 0; i < options.count && !(failed && options.failFast); i++ {
			root := m.runTests()
			ran, failed = ran || root.ranChild, failed || root.failed
		}
	}
	if !ran && options.bench == "" {
		fmt.Fprintln(os.Stderr, "testing: warning: no tests to run")
	}
	// Converted code fails tests that expect Go's counts, and those are no reason to leave it unmeasured.
	if !failed || !options.failFast && !zhbox.Rule("go") {
		failed = !runBenchmarks(m.benchmarks) || failed
	}
	if failed {
		emit("", "FAIL\n")
		return 1
	}
	if options.omit == "" && options.resume == nil {
		emit("", "PASS\n")
	}
	return 0
}

// plan drops what is to be omitted, and tells the host of the rest, in case the program dies before its turn.
func (m *M) plan() {
	omitted := map[string]bool{}
	for _, name := range strings.Fields(options.omit) {
		omitted[name] = true
	}
	isDropped := func(wanted filter, name string) bool {
		allowed, _ := wanted.allows(name)
		if allowed && !omitted[name] {
			zhbox.Event("plan", name, "", 0)
		}
		return omitted[name]
	}
	tests := newFilter("-test.run", options.run, options.skip)
	m.tests = slices.DeleteFunc(m.tests, func(it InternalTest) bool { return isDropped(tests, it.Name) })
	m.fuzzTests = slices.DeleteFunc(m.fuzzTests, func(it InternalFuzzTarget) bool { return isDropped(tests, it.Name) })
	m.examples = slices.DeleteFunc(m.examples, func(it InternalExample) bool { return isDropped(tests, it.Name) })
	if options.bench != "" {
		wanted := newFilter("-test.bench", options.bench, options.skip)
		m.benchmarks = slices.DeleteFunc(m.benchmarks, func(it InternalBenchmark) bool { return isDropped(wanted, it.Name) })
	}
}

// runTests runs the tests, then the seeds of the fuzz tests, then the examples.
func (m *M) runTests() *T {
	root := new(T)
	root.suite = newSuite("-test.run", options.run)
	for _, test := range m.tests {
		root.Run(test.Name, test.F)
	}
	root.runParallelChildren()
	for _, test := range m.fuzzTests {
		f := new(F)
		root.runChild(&f.common, test.Name, nil, func(*T) { test.Fn(f) })
	}
	for _, example := range m.examples {
		root.Run(example.Name, example.run)
	}
	return root
}

func (m *M) list(wanted filter) {
	show := func(name string) {
		if matches, _ := wanted.allows(name); matches {
			emit("", name+"\n")
		}
	}
	for _, test := range m.tests {
		show(test.Name)
	}
	for _, benchmark := range m.benchmarks {
		show(benchmark.Name)
	}
	for _, test := range m.fuzzTests {
		show(test.Name)
	}
	for _, example := range m.examples {
		show(example.Name)
	}
}

// emit prints text on behalf of a test.
func emit(test, text string) { zhbox.Event("output", test, text, 0) }
