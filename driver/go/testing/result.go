package testing

import (
	"fmt"
	"slices"
	"time"
)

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
	return text + r.ownMetrics()
}

// ownMetrics shows what the benchmark has reported in units of its own.
func (r BenchmarkResult) ownMetrics() (text string) {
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
