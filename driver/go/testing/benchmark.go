package testing

import (
	"fmt"
	"internal/zhbox"
	"runtime"
	"strconv"
	"strings"
	"time"
)

type InternalBenchmark struct {
	Name string
	F    func(b *B)
}

// B measures what every goroutine is charged while its timer runs, as Go's counts every goroutine's allocations.
type B struct {
	common
	N int

	result      BenchmarkResult
	bill        billID
	pacer       pacer
	timing      bool
	since       time.Time
	resetAt     int64 // in ticks
	parallelism int

	looped   int  // the iterations that Loop has begun
	isWarm   bool // whether the function has run before
	loopCold bool // whether Loop gave up, since its first iteration paid for what happens once
}

func (b *B) StartTimer() {
	if !b.timing {
		b.timing, b.since = true, time.Now()
		pauseBill(b.bill, false)
	}
}

func (b *B) StopTimer() {
	if b.timing {
		pauseBill(b.bill, true)
		b.result.T += time.Since(b.since)
		b.timing = false
	}
}

func (b *B) ResetTimer() {
	b.result = BenchmarkResult{Bytes: b.result.Bytes}
	b.since, b.resetAt = time.Now(), zhbox.Ticks()
	clearBill(b.bill)
}

func (b *B) Elapsed() time.Duration {
	defer workFor(workFor(harness))
	if b.timing {
		return b.result.T + time.Since(b.since)
	}
	return b.result.T
}

func (b *B) SetBytes(n int64)     { b.result.Bytes = n }
func (b *B) ReportAllocs()        {}
func (b *B) SetParallelism(p int) { b.parallelism = p }

func (b *B) ReportMetric(n float64, unit string) {
	if b.result.Extra == nil {
		b.result.Extra = map[string]float64{}
	}
	b.result.Extra[unit] = n
}

func (b *B) Run(name string, f func(b *B)) bool {
	b.StopTimer()
	b.ranChild = true
	child := new(B)
	child.isBenchmark, child.isSilent = true, b.isSilent
	ok := b.runChild(&child.common, name, nil, func(*T) { child.measure(f) })
	if child.result.N > 0 {
		b.result = child.result
	}
	return ok
}

// measure runs the benchmark once, which warms it up and starts any sub-benchmarks. If it has none, it is billed.
func (b *B) measure(f func(b *B)) {
	defer workFor(workFor(harness))
	defer func() { dropBill(b.bill) }()
	counts, repeats := options.procs, options.count
	if b.isSilent || counts == nil {
		counts = procCounts{runtime.GOMAXPROCS(0)}
	}
	if b.isSilent {
		repeats = 1
	}
	for _, procs := range counts {
		name := b.name
		if runtime.GOMAXPROCS(procs); procs != 1 && options.procs != nil {
			name += "-" + strconv.Itoa(procs)
		}
		for range repeats {
			if !b.runRounds(name, f) {
				return
			}
			b.publish(name)
		}
	}
}

// runRounds reports whether the open bill is a measurement.
func (b *B) runRounds(name string, f func(b *B)) bool {
	goal, _ := options.iterations.first(name)
	b.pacer = pacer{goal: int(goal)}
	for n := 1; n > 0; {
		wasCold := !b.isWarm && options.benchTime.isDefault()
		b.runRound(n, f)
		if _, partial := b.suite.allows(b.name); b.failed || b.ranChild || partial {
			return false
		}
		switch {
		case b.loopCold || wasCold && b.looped == 0:
			b.pacer = pacer{goal: int(goal)}
		case b.looped > 0:
			return true
		default:
			n = b.pacer.next(b.round())
		}
	}
	return true
}

func (b *B) runRound(n int, f func(b *B)) {
	dropBill(b.bill)
	b.N, b.looped, b.loopCold, b.bill = n, 0, false, openProgramBill()
	b.ResetTimer()
	b.StartTimer()
	workFor(nobody)
	f(b)
	workFor(harness)
	b.StopTimer()
	b.runCleanups()
	b.isWarm = true
}

// round is what the iterations since the timer's reset have taken.
func (b *B) round() round {
	counted, bytes := billTotal(b.bill)
	ticks, moved := zhbox.Ticks()-b.resetAt, int64(bytes)+b.result.Bytes*int64(b.N)
	return round{b.N, counted, bytes, ticks, ticks + moved/bytesPerTick, b.Elapsed()}
}

// publish prints a line that benchstat can read, and gives the host the bill. No figure in it is a time.
func (b *B) publish(name string) {
	last := b.round()
	b.result.N, b.result.MemAllocs, b.result.MemBytes = b.N, last.counted, last.bytes
	if b.isSilent {
		// The caller gets these figures, so its course may depend on prices. The host tells that by this reading.
		zhbox.Meters()
		return
	}
	line := fmt.Sprintf("%s \t%8d%s", name, b.N, b.result.ownMetrics())
	if zhbox.Rule("go") {
		emit(b.name, line+formatMetric(float64(last.ticks)/float64(b.N), "steps/op")+"\n")
		return
	}
	emit(b.name, fmt.Sprintf("%s\t%8d B/op\t%8d allocs/op\n", line, last.bytes/uint64(b.N), last.counted/uint64(b.N)))
	kind := "benchmark"
	if b.pacer.unsteady {
		kind = "unsteady benchmark"
	}
	closeBill(b.bill, name, kind, b.N)
}

// loop runs all its rounds in one call of the benchmark, so each round takes in those before it.
func (b *B) loop() bool {
	switch {
	case b.looped == 0:
		b.ResetTimer()
	case b.looped == 2 && !b.isWarm && options.benchTime.isDefault() && b.firstWasDearer():
		b.loopCold = true
		return false
	case b.looped == b.N:
		next := b.pacer.next(b.round())
		if next == 0 {
			b.StopTimer()
			return false
		}
		b.N = next
	}
	b.looped++
	return true
}

// firstWasDearer compares the two iterations so far.
func (b *B) firstWasDearer() bool {
	counted, bytes := billTotal(b.bill)
	return counted < 2*b.pacer.previous.counted || bytes < 2*b.pacer.previous.bytes
}

type PB struct {
	left *int
}

func (pb *PB) Next() bool {
	*pb.left--
	return *pb.left >= 0
}

func (b *B) RunParallel(body func(*PB)) {
	defer workFor(workFor(harness))
	left := b.N
	workers := max(b.parallelism, 1) * runtime.GOMAXPROCS(0)
	done := make(chan struct{}, workers)
	for range workers {
		go func() {
			defer func() {
				workFor(harness)
				done <- struct{}{}
			}()
			workFor(nobody)
			body(&PB{&left})
		}()
	}
	for range workers {
		<-done
	}
	if left >= 0 && !b.failed && b.unsupported == "" {
		b.Fatal("RunParallel: body exited without pb.Next() == false")
	}
}

// announcedBenchmarks is whether the lines that go before the first benchmark's have been printed.
var announcedBenchmarks bool

func (c *common) announceBenchmark() {
	if !announcedBenchmarks {
		announcedBenchmarks = true
		emit("", "goos: "+runtime.GOOS+"\ngoarch: "+runtime.GOARCH+"\n")
		zhbox.Event("package", "", "", 0)
	}
	zhbox.Event("run", c.name, "", 0)
	if options.verbose.json {
		emit(c.name, "=== RUN   "+c.name+"\n")
	}
	if options.verbose.on {
		emit(c.name, c.name+"\n")
	}
}

func (c *common) reportBenchmark(action string) {
	heading := strings.ToUpper(action)
	if action == "pass" {
		heading = "BENCH"
	}
	if c.failed || len(c.output) > 0 && !c.skipped || c.skipped && options.verbose.on {
		emit(c.name, "--- "+heading+": "+c.name+"\n"+firstLines(string(c.output)))
	}
}

// firstLines shortens a benchmark's log, which each round repeats.
func firstLines(log string) string {
	const most = 10
	if lines := strings.SplitAfterN(log, "\n", most+1); len(lines) > most && lines[most] != "" {
		return strings.Join(lines[:most], "") + "\t... [output truncated]\n"
	}
	return log
}

func runBenchmarks(benchmarks []InternalBenchmark) (ok bool) {
	if options.bench == "" {
		return true
	}
	root := new(B)
	root.suite = newSuite("-test.bench", options.bench)
	for _, benchmark := range benchmarks {
		root.Run(benchmark.Name, benchmark.F)
	}
	return !root.failed
}

func Benchmark(f func(b *B)) BenchmarkResult {
	defer workFor(workFor(harness))
	root := new(B)
	root.isSilent = true
	root.suite = newSuite("", "")
	root.Run("Benchmark", f)
	return root.result
}
