package testing

import (
	"errors"
	"fmt"
	"internal/zhbox"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

type InternalBenchmark struct {
	Name string
	F    func(b *B)
}

// benchLimit is the value of -test.benchtime: a count if that is positive, else a virtual duration.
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

// B measures virtual time, and what its own goroutine is charged.
type B struct {
	common
	N int

	result      BenchmarkResult
	timing      bool
	since       time.Time
	counted     uint64 // the meters when the timer last started
	bytes       uint64
	showAllocs  bool
	quiet       bool
	parallelism int
	looped      int // the iterations that Loop has begun
}

func (b *B) StartTimer() {
	if !b.timing {
		b.timing, b.since = true, time.Now()
		b.counted, b.bytes = zhbox.Meters()
	}
}

func (b *B) StopTimer() {
	if b.timing {
		counted, bytes := zhbox.Meters()
		b.result.MemAllocs += counted - b.counted
		b.result.MemBytes += bytes - b.bytes
		b.result.T += time.Since(b.since)
		b.timing = false
	}
}

func (b *B) ResetTimer() {
	b.result = BenchmarkResult{Bytes: b.result.Bytes}
	if b.timing {
		b.timing = false
		b.StartTimer()
	}
}

func (b *B) Elapsed() time.Duration {
	if b.timing {
		return b.result.T + time.Since(b.since)
	}
	return b.result.T
}

func (b *B) SetBytes(n int64)     { b.result.Bytes = n }
func (b *B) ReportAllocs()        { b.showAllocs = true }
func (b *B) SetParallelism(p int) { b.parallelism = p }

func (b *B) ReportMetric(n float64, unit string) {
	if b.result.Extra == nil {
		b.result.Extra = map[string]float64{}
	}
	b.result.Extra[unit] = n
}

func (b *B) Run(name string, f func(b *B)) bool {
	b.ranChild = true
	rounds := 1
	if b.name == "" && !b.quiet {
		rounds = options.count
	}
	for range rounds {
		child := &B{showAllocs: b.showAllocs, quiet: b.quiet}
		child.isBenchmark = true
		if !b.runChild(&child.common, name, nil, func(*T) { child.measure(f) }) {
			return false
		}
		if child.result.N > 0 {
			b.result = child.result
		}
	}
	return true
}

// measure runs the benchmark with ever more iterations, until they are enough.
func (b *B) measure(f func(b *B)) {
	for n := 1; n > 0 && !b.failed; n = b.nextCount() {
		b.N = n
		b.ResetTimer()
		b.StartTimer()
		f(b)
		b.StopTimer()
		b.runCleanups()
		if _, partial := b.suite.allows(b.name); b.ranChild || partial {
			return
		}
		if b.looped > 0 {
			break
		}
	}
	b.result.N = b.N
	if b.failed || b.quiet {
		return
	}
	line := b.name + " \t" + b.result.String()
	if (options.benchMem || b.showAllocs) && !zhbox.Rule("go") {
		line += "\t" + b.result.MemString()
	}
	emit(b.name, line+"\n")
}

// nextCount is 0 if b.N iterations were enough.
func (b *B) nextCount() int {
	const most = 1_000_000_000
	limit := options.benchTime
	if !options.registered {
		limit.duration = time.Second
	}
	if limit.count > b.N {
		return limit.count
	}
	elapsed := b.Elapsed()
	if limit.count > 0 || elapsed >= limit.duration || b.N >= most {
		return 0
	}
	wanted := 1.2 * float64(b.N) * float64(limit.duration) / float64(max(elapsed, 1))
	return max(int(min(wanted, 100*float64(b.N), most)), b.N+1)
}

func (b *B) loop() bool {
	if b.looped == 0 {
		b.ResetTimer()
	} else if b.looped == b.N {
		next := b.nextCount()
		if next == 0 {
			b.StopTimer()
			return false
		}
		b.N = next
	}
	b.looped++
	return true
}

type PB struct {
	left *int
}

func (pb *PB) Next() bool {
	*pb.left--
	return *pb.left >= 0
}

// RunParallel adds what its goroutines are charged to the benchmark's figures.
func (b *B) RunParallel(body func(*PB)) {
	left := b.N
	workers := max(b.parallelism, 1) * runtime.GOMAXPROCS(0)
	done := make(chan struct{}, workers)
	for range workers {
		go func() {
			defer func() {
				counted, bytes := zhbox.Meters()
				b.result.MemAllocs += counted
				b.result.MemBytes += bytes
				done <- struct{}{}
			}()
			body(&PB{&left})
		}()
	}
	for range workers {
		<-done
	}
}

func (c *common) reportBenchmark(action string) {
	heading := strings.ToUpper(action)
	if action == "pass" {
		heading = "BENCH"
	}
	if c.failed || len(c.output) > 0 && !c.skipped || c.skipped && options.verbose.on {
		emit(c.name, "--- "+heading+": "+c.name+"\n"+string(c.output))
	}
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
	root := &B{quiet: true}
	root.suite = newSuite("", "")
	root.Run("Benchmark", f)
	return root.result
}

type BenchmarkResult struct {
	N         int
	T         time.Duration
	Bytes     int64
	MemAllocs uint64
	MemBytes  uint64
	Extra     map[string]float64
}

func (r BenchmarkResult) perOp(unit string, total float64) float64 {
	if reported, ok := r.Extra[unit]; ok || r.N <= 0 {
		return reported
	}
	return total / float64(r.N)
}

func (r BenchmarkResult) NsPerOp() int64 { return int64(r.perOp("ns/op", float64(r.T))) }
func (r BenchmarkResult) AllocsPerOp() int64 {
	return int64(r.perOp("allocs/op", float64(r.MemAllocs)))
}
func (r BenchmarkResult) AllocedBytesPerOp() int64 {
	return int64(r.perOp("B/op", float64(r.MemBytes)))
}

func (r BenchmarkResult) MemString() string {
	return fmt.Sprintf("%8d B/op\t%8d allocs/op", r.AllocedBytesPerOp(), r.AllocsPerOp())
}

func (r BenchmarkResult) String() string {
	text := fmt.Sprintf("%8d", r.N)
	if nanos := r.perOp("ns/op", float64(r.T)); nanos != 0 {
		text += formatMetric(nanos, "ns/op")
	}
	if r.Bytes > 0 && r.T > 0 {
		text += fmt.Sprintf("\t%7.2f MB/s", float64(r.Bytes)*float64(r.N)/1e6/r.T.Seconds())
	}
	var units []string
	for unit := range r.Extra {
		if unit != "ns/op" && unit != "B/op" && unit != "allocs/op" {
			units = append(units, unit)
		}
	}
	slices.Sort(units)
	for _, unit := range units {
		text += formatMetric(r.Extra[unit], unit)
	}
	return text
}

// formatMetric shows four significant digits, with the decimal points of a column in line.
func formatMetric(value float64, unit string) string {
	decimals, width := 0, 10
	for limit := 999.95; value != 0 && max(value, -value) < limit && decimals < 7; limit /= 10 {
		decimals++
		width = 11 + decimals
	}
	return fmt.Sprintf("\t%*.*f %s", width, decimals, value, unit)
}
