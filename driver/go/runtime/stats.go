package runtime

import "internal/zhbox"

// MemStats describes zhbox's own heap, which is like neither gc's nor the CLR's.
type MemStats struct {
	Alloc, TotalAlloc, Sys, Lookups, Mallocs, Frees                    uint64
	HeapAlloc, HeapSys, HeapIdle, HeapInuse, HeapReleased, HeapObjects uint64
	StackInuse, StackSys, MSpanInuse, MSpanSys, MCacheInuse, MCacheSys uint64
	BuckHashSys, GCSys, OtherSys, NextGC, LastGC, PauseTotalNs         uint64
	PauseNs, PauseEnd                                                  [256]uint64
	NumGC, NumForcedGC                                                 uint32
	GCCPUFraction                                                      float64
	EnableGC, DebugGC                                                  bool
	BySize                                                             [61]struct {
		Size           uint32
		Mallocs, Frees uint64
	}
}

func ReadMemStats(m *MemStats) {
	live, total, objects, freed, cycles := zhbox.HeapStats()
	m.Alloc, m.HeapAlloc, m.HeapInuse, m.HeapSys, m.Sys = live, live, live, live, live
	m.TotalAlloc, m.Mallocs, m.NextGC = total, objects, 2*live
	m.Frees, m.HeapObjects = freed, objects-freed
	m.NumGC, m.NumForcedGC, m.EnableGC = uint32(cycles), forcedCollections, true
}

// The collector's settings are remembered for packages debug and metrics, and change nothing.
var (
	gcPercent   int32 = 100
	memoryLimit int64 = 1<<63 - 1
)

func collectorSettings() (*int32, *int64) { return &gcPercent, &memoryLimit }

func goroutineCensus() (alive, runnable, created int) {
	for gp := runHead; gp != nil; gp = gp.next {
		if !gp.system {
			runnable++
		}
	}
	return goroutines, runnable, lastID
}

// There are no profiles: a bill is zhbox's profile.

var MemProfileRate int = 512 * 1024

type StackRecord struct {
	Stack0 [32]uintptr
}

type MemProfileRecord struct {
	AllocBytes, FreeBytes     int64
	AllocObjects, FreeObjects int64
	Stack0                    [32]uintptr
}

type BlockProfileRecord struct {
	Count, Cycles int64
	StackRecord
}

func untilZero(pcs []uintptr) []uintptr {
	n := 0
	for n < len(pcs) && pcs[n] != 0 {
		n++
	}
	return pcs[:n]
}

func (r *StackRecord) Stack() []uintptr         { return untilZero(r.Stack0[:]) }
func (r *MemProfileRecord) Stack() []uintptr    { return untilZero(r.Stack0[:]) }
func (r *MemProfileRecord) InUseBytes() int64   { return r.AllocBytes - r.FreeBytes }
func (r *MemProfileRecord) InUseObjects() int64 { return r.AllocObjects - r.FreeObjects }

func noProfile() (int, bool) {
	unsupported("profiling")
	return 0, false
}

func MemProfile(p []MemProfileRecord, inuseZero bool) (n int, ok bool) { return noProfile() }
func BlockProfile(p []BlockProfileRecord) (n int, ok bool)             { return noProfile() }
func MutexProfile(p []BlockProfileRecord) (n int, ok bool)             { return noProfile() }
func ThreadCreateProfile(p []StackRecord) (n int, ok bool)             { return noProfile() }
func GoroutineProfile(p []StackRecord) (n int, ok bool)                { return noProfile() }
func SetCPUProfileRate(hz int)                                         { noProfile() }
func CPUProfile() []byte                                               { noProfile(); return nil }
func SetBlockProfileRate(rate int)                                     {}
func SetMutexProfileFraction(rate int) int                             { return 0 }

func StartTrace() error { unsupported("tracing"); return nil }
func StopTrace()        {}
func ReadTrace() []byte { return nil }
