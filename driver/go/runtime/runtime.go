// Package runtime replaces Go's whole. The real one is made of assembly, compiler magic and a heap of
// its own; this one is the part of zhbox's machine that is easier to write in Go.
//
// Nothing here is preempted, so nothing here needs a lock.
package runtime

import (
	"internal/goos"
	"internal/zhbox"
	"unsafe"
)

const (
	Compiler        = "gc"
	GOOS     string = goos.GOOS
	GOARCH   string = "amd64"
)

// main runs the program on the first stack.
func main(inits func(), main func()) {
	startScheduler()
	inits()
	zhbox.BeginMainBill()
	main()
	zhbox.Exit(0)
}

// toolchain gives the root and the version of the Go that the program was loaded from.
func toolchain() (root, version string)

func GOROOT() string {
	root, _ := toolchain()
	return root
}

func Version() string {
	_, version := toolchain()
	return version
}

// procs is only ever reported: goroutines take turns on one thread.
var procs = cpus

const cpus = 1

func GOMAXPROCS(n int) int {
	previous := procs
	if n > 0 {
		procs = n
	}
	return previous
}

func SetDefaultGOMAXPROCS() { procs = cpus }
func NumCPU() int           { return cpus }
func NumCgoCall() int64     { return 0 }
func LockOSThread()         {}
func UnlockOSThread()       {}
func Breakpoint()           { unsupported("breakpoints") }

func SetCgoTraceback(version int, traceback, context, symbolizer unsafe.Pointer) {}

// unsupported is called for whatever zhbox cannot run. It does not return.
func unsupported(feature string) {
	if owner := current.owner; owner != nil && owner.Abandon(feature) {
		lacked = feature
		Goexit()
	}
	zhbox.Unsupported(feature)
}

// lacked is the latest feature for want of which a goroutine was ended.
var lacked string

// spoiled is set once a top-level test has ended in which that happened. It may have left a lock held, or a
// sync.Once half done.
var spoiled bool

func markSpoiled() { spoiled = true }

// retryIfSpoiled is called as a test deadlocks or panics. Only a fresh program can tell whether that is its own
// doing, so the host is asked for one.
func retryIfSpoiled() {
	if spoiled {
		zhbox.Event("retry", "", "", 0)
		zhbox.Unsupported(lacked)
	}
}

// abandonWaiter gives up on an owner that waits for a lock, which an ended goroutine of its own top-level test may
// have held. What an earlier test may have held is a matter for a fresh program.
func abandonWaiter() bool {
	retryIfSpoiled()
	for gp := newest; gp != nil; gp = gp.older {
		if owner := gp.owner; owner != nil && hasPrefix(gp.state, "sync.") && !owner.Abandoned() {
			if owner.Abandon(lacked) && owner.Abandoned() {
				return true
			}
		}
	}
	return false
}

// An owner answers for a goroutine and for those that it starts. Tests are owners.
type owner = interface {
	// Abandon reports whether the program can go on without the feature and the running goroutine.
	Abandon(feature string) bool
	// Abandoned reports whether that has happened, so that what follows from it is no news.
	Abandoned() bool
}

func setOwner(o owner) { current.owner = o }
func getOwner() owner  { return current.owner }

func isAbandoned() bool { return current.owner != nil && current.owner.Abandoned() }
