package runtime

// This file supplies functions that the standard library declares without a body.

import (
	"internal/bridge"
	"internal/zhbox"
	"unsafe"
)

// Locks. Spinning never helps, since the holder cannot be running.

//go:linkname syncAcquire sync.runtime_Semacquire
func syncAcquire(s *uint32) { semacquire(s, "semacquire") }

//go:linkname syncRelease sync.runtime_Semrelease
func syncRelease(s *uint32, _ bool, _ int) { semrelease(s) }

//go:linkname syncCheckList sync.runtime_notifyListCheck
func syncCheckList(uintptr) {}

//go:linkname syncThrow sync.throw
func syncThrow(message string) { fatal(message) }

//go:linkname syncFatal sync.fatal
func syncFatal(message string) { fatal(message) }

//go:linkname syncPin sync.runtime_procPin
func syncPin() int { pinned++; return 0 }

//go:linkname syncUnpin sync.runtime_procUnpin
func syncUnpin() { pinned-- }

//go:linkname innerAcquire internal/sync.runtime_SemacquireMutex
func innerAcquire(s *uint32, _ bool, _ int) { semacquire(s, "sync.Mutex.Lock") }

//go:linkname innerRelease internal/sync.runtime_Semrelease
func innerRelease(s *uint32, _ bool, _ int) { semrelease(s) }

//go:linkname innerCanSpin internal/sync.runtime_canSpin
func innerCanSpin(int) bool { return false }

//go:linkname innerNanotime internal/sync.runtime_nanotime
func innerNanotime() int64 { return nanotime() }

//go:linkname innerFatal internal/sync.fatal
func innerFatal(message string) { fatal(message) }

//go:linkname pollAcquire internal/poll.runtime_Semacquire
func pollAcquire(s *uint32) { semacquire(s, "semacquire") }

//go:linkname pollRelease internal/poll.runtime_Semrelease
func pollRelease(s *uint32) { semrelease(s) }

// The process.

//go:linkname exit syscall.Exit
func exit(status int) { zhbox.Exit(status) }

//go:linkname pageSize syscall.Getpagesize
func pageSize() int { return 4096 }

//go:linkname beforeExit os.runtime_beforeExit
func beforeExit(int) {}

//go:linkname brokenPipe os.sigpipe
func brokenPipe() {}

func entersyscall()      {}
func exitsyscall()       {}
func getAuxv() []uintptr { return nil }

func vgetrandom([]byte, uint32) (int, bool) { return 0, false }

// Memory.

//go:linkname internalMakeWeak internal/weak.runtime_registerWeakPointer
func internalMakeWeak(p unsafe.Pointer) unsafe.Pointer { return makeWeak(p) }

//go:linkname internalMakeStrong internal/weak.runtime_makeStrongFromWeak
func internalMakeStrong(p unsafe.Pointer) unsafe.Pointer { return makeStrong(p) }

//go:linkname publicMakeWeak weak.runtime_registerWeakPointer
func publicMakeWeak(p unsafe.Pointer) unsafe.Pointer { return makeWeak(p) }

//go:linkname publicMakeStrong weak.runtime_makeStrongFromWeak
func publicMakeStrong(p unsafe.Pointer) unsafe.Pointer { return makeStrong(p) }

//go:linkname registerCache crypto/internal/boring/bcache.registerCache
func registerCache(cache unsafe.Pointer) { onCollection(func() { *(*unsafe.Pointer)(cache) = nil }) }

//go:linkname cloneMap maps.clone
func cloneMap(m any) any {
	t, data := zhbox.Split(m)
	if !zhbox.Rule("go") {
		bridge.TypeAt(t).CloneMap(*(*int)(data))
	}
	return zhbox.Join(t, zhbox.MapClone(data))
}

// Cryptography.

//go:linkname randFatal crypto/rand.fatal
func randFatal(message string) { fatal(message) }

//go:linkname sysrandFatal crypto/internal/sysrand.fatal
func sysrandFatal(message string) { fatal(message) }

//go:linkname fipsFatal crypto/internal/fips140.fatal
func fipsFatal(message string) { fatal(message) }

//go:linkname fipsIndicator crypto/internal/fips140.getIndicator
func fipsIndicator() uint8 { return current.fipsIndicator }

//go:linkname setFipsIndicator crypto/internal/fips140.setIndicator
func setFipsIndicator(indicator uint8) { current.fipsIndicator = indicator }

//go:linkname isFipsBypassed crypto/fips140.isBypassed
func isFipsBypassed() bool { return current.fipsBypassed }

//go:linkname bypassFips crypto/fips140.setBypass
func bypassFips() { current.fipsBypassed = true }

//go:linkname enforceFips crypto/fips140.unsetBypass
func enforceFips() { current.fipsBypassed = false }

// Labels for profiles, and annotations for traces, which nothing reads.

//go:linkname setLabels runtime/pprof.runtime_setProfLabel
func setLabels(labels unsafe.Pointer) { current.labels = labels }

//go:linkname getLabels runtime/pprof.runtime_getProfLabel
func getLabels() unsafe.Pointer { return current.labels }

//go:linkname beginTask runtime/trace.userTaskCreate
func beginTask(_, _ uint64, _ string) {}

//go:linkname endTask runtime/trace.userTaskEnd
func endTask(uint64) {}

//go:linkname markRegion runtime/trace.userRegion
func markRegion(_, _ uint64, _ string) {}

//go:linkname logToTrace runtime/trace.userLog
func logToTrace(_ uint64, _, _ string) {}
