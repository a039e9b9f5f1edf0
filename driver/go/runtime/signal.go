package runtime

// The only signals are those that the program sends itself.

import (
	"internal/zhbox"
	_ "unsafe"
)

// Sets of signals, by bit.
var wantedSignals, ignoredSignals, pendingSignals uint64

// deadlySignals end a Go program that has not asked for them: HUP, INT, QUIT, ILL, TRAP, ABRT, KILL and TERM.
const deadlySignals uint64 = 1<<1 | 1<<2 | 1<<3 | 1<<4 | 1<<5 | 1<<6 | 1<<sigKill | 1<<15

const sigKill = 9

// signalReceiver holds the goroutine of package os/signal, while it has nothing to do.
var signalReceiver waitQueue

func raise(signal uint32) {
	switch bit := uint64(1) << signal; {
	case signal != sigKill && wantedSignals&bit != 0:
		pendingSignals |= bit
		signalReceiver.wakeAll(true)
	case signal == sigKill || deadlySignals&^ignoredSignals&bit != 0:
		// This is the status that a shell reports.
		zhbox.Exit(128 + int(signal))
	}
}

//go:linkname enableSignal os/signal.signal_enable
func enableSignal(signal uint32) {
	wantedSignals |= 1 << signal
	ignoredSignals &^= 1 << signal
}

//go:linkname disableSignal os/signal.signal_disable
func disableSignal(signal uint32) { wantedSignals &^= 1 << signal }

//go:linkname ignoreSignal os/signal.signal_ignore
func ignoreSignal(signal uint32) {
	disableSignal(signal)
	ignoredSignals |= 1 << signal
}

//go:linkname isSignalIgnored os/signal.signal_ignored
func isSignalIgnored(signal uint32) bool { return ignoredSignals>>signal&1 != 0 }

//go:linkname receiveSignal os/signal.signal_recv
func receiveSignal() (signal uint32) {
	for pendingSignals == 0 {
		signalReceiver.wait(nil, "syscall")
	}
	for pendingSignals>>signal&1 == 0 {
		signal++
	}
	pendingSignals &^= 1 << signal
	return signal
}

//go:linkname awaitSignalsIdle os/signal.signalWaitUntilIdle
func awaitSignalsIdle() {
	for signalReceiver.first == nil && runHead != nil {
		Gosched()
	}
}
