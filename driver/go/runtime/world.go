package runtime

// What a program learns of the world outside: its process's number, random bytes and the time. Either they are
// the host's, or they follow from the seed and from the work done, and so are the same in every run.

import (
	"internal/zhbox"
	"unsafe"
)

// whichWorld gives the host's process, or else a number that tells the program from others that run beside it.
func whichWorld() (isHosts bool, identity uint64)
func hostClocks() (unixNanos, nanosSinceStart int64)
func hostRandom(buffer []byte)
func hostSleep(nanos int64)

var (
	hostWorld bool
	process   int
)

func startWorld() {
	const firstProcess, processes = 4242, 1<<22 - 4242
	isHosts, identity := whichWorld()
	hostWorld, randomState = isHosts, zhbox.Seed()+identity
	if process = int(identity); !hostWorld {
		process = firstProcess + int(identity%processes)
	}
}

func inHostWorld() bool { return hostWorld }
func processID() int    { return process }

var randomState uint64

// rand is the source of the runtime's randomness: SplitMix64, started from the seed.
func rand() uint64 {
	randomState += 0x9e3779b97f4a7c15
	z := randomState
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func randn(n uint32) uint32 { return uint32(rand() >> 32 * uint64(n) >> 32) }

// fillRandom is the kernel's source, from which keys are made.
func fillRandom(buffer []byte) {
	if hostWorld {
		hostRandom(buffer)
		return
	}
	for i := range buffer {
		buffer[i] = byte(rand())
	}
}

// hostWaiters counts the goroutines that wait for another process. While there is one, a sleep takes real time.
var hostWaiters int

// awaitHost is awaitIO for what only the host knows, so it returns after a moment in any case.
func awaitHost(key unsafe.Pointer, deadline int64) {
	const moment = 2e6
	if soon := nanotime() + moment; deadline <= 0 || soon < deadline {
		deadline = soon
	}
	hostWaiters++
	awaitIO(key, deadline)
	hostWaiters--
}

func goroutineID() int { return current.id }

// idle lets time pass while no goroutine can run.
func idle(nanos int64) {
	if hostWorld || hostWaiters > 0 {
		hostSleep(nanos)
	}
	skipped += nanos
	idled += nanos
}

var idled int64

func busyAndIdle() (busy, idle int64) { return nanotime() - bootNanos - idled, idled }
