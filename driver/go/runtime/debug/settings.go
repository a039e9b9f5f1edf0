package debug

// The real bodies are in gc's runtime. The settings are remembered, and change nothing.

import (
	"runtime"
	"time"
)

var (
	gcPercent    int32 = 100
	memoryLimit  int64 = 1<<63 - 1
	maxStack           = 1_000_000_000
	maxThreads         = 10_000
	panicOnFault bool
)

func exchange[T any](setting *T, value T) T {
	*setting, value = value, *setting
	return value
}

func setGCPercent(percent int32) int32 { return exchange(&gcPercent, max(percent, -1)) }
func setMaxStack(bytes int) int        { return exchange(&maxStack, bytes) }
func setMaxThreads(threads int) int    { return exchange(&maxThreads, threads) }
func setPanicOnFault(on bool) bool     { return exchange(&panicOnFault, on) }
func SetTraceback(level string)        {}
func freeOSMemory()                    { runtime.GC() }
func modinfo() string                  { return "" }

func setMemoryLimit(limit int64) int64 {
	if limit < 0 {
		return memoryLimit
	}
	return exchange(&memoryLimit, limit)
}

// readGCStats gives the length and the end of each recent pause, the time of the last collection, the
// number of collections and their total length. A collection takes no virtual time.
func readGCStats(out *[]time.Duration) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	pauses := make([]time.Duration, 2*min(int(stats.NumGC), len(stats.PauseNs)))
	*out = append(append((*out)[:0], pauses...), 0, time.Duration(stats.NumGC), 0)
}
