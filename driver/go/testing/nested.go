package testing

// Tests that a test runs for itself, as those of assertion libraries do, often expecting them to fail. They print to
// os.Stdout, and the host hears nothing of them.

import (
	"os"
	_ "unsafe"
)

//go:linkname unsupported runtime.unsupported
func unsupported(feature string)

// These match names themselves, so they have no use for the function.

func RunTests(_ func(pattern, name string) (bool, error), tests []InternalTest) (ok bool) {
	root := new(T)
	root.suite = newSuite("-test.run", options.run)
	root.suite.nestedOutput = os.Stdout
	for _, test := range tests {
		root.Run(test.Name, test.F)
	}
	root.runParallelChildren()
	if root.suite.lacked != "" {
		unsupported(root.suite.lacked)
	}
	return !root.failed
}

func RunExamples(match func(pattern, name string) (bool, error), examples []InternalExample) (ok bool) {
	var tests []InternalTest
	for _, example := range examples {
		tests = append(tests, InternalTest{example.Name, example.run})
	}
	return RunTests(match, tests)
}

func RunBenchmarks(_ func(pattern, name string) (bool, error), benchmarks []InternalBenchmark) {
	runBenchmarks(benchmarks)
}

func (c *common) isNested() bool { return c.suite != nil && c.suite.nestedOutput != nil }

// emit prints text on the test's behalf.
func (c *common) emit(text string) {
	if c.isNested() {
		c.suite.nestedOutput.WriteString(text)
	} else {
		emit(c.name, text)
	}
}
