package debug

// The real bodies are in gc's runtime. The settings are remembered, and change nothing.

import (
	"runtime"
	"time"
	_ "unsafe"
)

//go:linkname collectorSettings runtime.collectorSettings
func collectorSettings() (percent *int32, memoryLimit *int64)

var (
	maxStack     = 1_000_000_000
	maxThreads   = 10_000
	panicOnFault bool
)

func exchange[T any](setting *T, value T) T {
	*setting, value = value, *setting
	return value
}

func setMaxStack(bytes int) int     { return exchange(&maxStack, bytes) }
func setMaxThreads(threads int) int { return exchange(&maxThreads, threads) }
func setPanicOnFault(on bool) bool  { return exchange(&panicOnFault, on) }
func SetTraceback(level string)     {}
func freeOSMemory()                 { runtime.GC() }
func modinfo() string               { return "" }

func setGCPercent(percent int32) int32 {
	setting, _ := collectorSettings()
	return exchange(setting, max(percent, -1))
}

func setMemoryLimit(limit int64) int64 {
	_, setting := collectorSettings()
	if limit < 0 {
		return *setting
	}
	return exchange(setting, limit)
}

// readGCStats gives the length and the end of each recent pause, the time of the last collection, the
// number of collections and their total length. A collection takes no virtual time.
func readGCStats(out *[]time.Duration) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	pauses := make([]time.Duration, 2*min(int(stats.NumGC), len(stats.PauseNs)))
	*out = append(append((*out)[:0], pauses...), 0, time.Duration(stats.NumGC), 0)
}
