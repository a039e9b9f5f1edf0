package metrics

// The real readings are made in gc's runtime. These describe zhbox's machine, as runtime.ReadMemStats does. There,
// a collection takes no time and nothing is set aside, so most figures are 0.

import (
	"math"
	"runtime"
	"unsafe"
)

//go:linkname settings runtime.collectorSettings
func settings() (percent *int32, memoryLimit *int64)

//go:linkname census runtime.goroutineCensus
func census() (alive, runnable, created int)

//go:linkname times runtime.busyAndIdle
func times() (busy, idle int64)

//go:linkname names runtime/metrics_test.runtime_readMetricNames
func names() (all []string) {
	for _, description := range allDesc {
		all = append(all, description.Name)
	}
	return all
}

// readings has whole numbers, with times in nanoseconds. A histogram has its count.
func readings() map[string]uint64 {
	heap := new(runtime.MemStats)
	runtime.ReadMemStats(heap)
	percent, memoryLimit := settings()
	alive, runnable, created := census()
	busy, idle := times()
	return map[string]uint64{
		"/cpu/classes/idle:cpu-seconds":         uint64(idle),
		"/cpu/classes/total:cpu-seconds":        uint64(busy + idle),
		"/cpu/classes/user:cpu-seconds":         uint64(busy),
		"/gc/cycles/automatic:gc-cycles":        uint64(heap.NumGC - heap.NumForcedGC),
		"/gc/cycles/forced:gc-cycles":           uint64(heap.NumForcedGC),
		"/gc/cycles/total:gc-cycles":            uint64(heap.NumGC),
		"/gc/gogc:percent":                      uint64(*percent),
		"/gc/gomemlimit:bytes":                  uint64(*memoryLimit),
		"/gc/heap/allocs-by-size:bytes":         heap.Mallocs,
		"/gc/heap/allocs:bytes":                 heap.TotalAlloc,
		"/gc/heap/allocs:objects":               heap.Mallocs,
		"/gc/heap/frees-by-size:bytes":          heap.Frees,
		"/gc/heap/frees:bytes":                  heap.TotalAlloc - heap.HeapAlloc,
		"/gc/heap/frees:objects":                heap.Frees,
		"/gc/heap/goal:bytes":                   heap.NextGC,
		"/gc/heap/live:bytes":                   heap.HeapAlloc,
		"/gc/heap/objects:objects":              heap.HeapObjects,
		"/memory/classes/heap/objects:bytes":    heap.HeapAlloc,
		"/memory/classes/total:bytes":           heap.Sys,
		"/sched/gomaxprocs:threads":             uint64(runtime.GOMAXPROCS(0)),
		"/sched/goroutines-created:goroutines":  uint64(created),
		"/sched/goroutines/runnable:goroutines": uint64(runnable),
		"/sched/goroutines/running:goroutines":  1,
		"/sched/goroutines/waiting:goroutines":  uint64(alive - runnable - 1),
		"/sched/goroutines:goroutines":          uint64(alive),
		"/sched/threads/total:threads":          1,
	}
}

func runtime_readMetrics(first unsafe.Pointer, n, _ int) {
	kinds := map[string]ValueKind{}
	for _, description := range allDesc {
		kinds[description.Name] = description.Kind
	}
	samples, all := unsafe.Slice((*Sample)(first), n), readings()
	for i := range samples {
		value := Value{kind: kinds[samples[i].Name]}
		switch reading := all[samples[i].Name]; value.kind {
		case KindUint64:
			value.scalar = reading
		case KindFloat64:
			value.scalar = math.Float64bits(float64(reading) / 1e9)
		case KindFloat64Histogram:
			value.pointer = unsafe.Pointer(&Float64Histogram{[]uint64{reading}, []float64{0, math.Inf(1)}})
		}
		samples[i].Value = value
	}
}
