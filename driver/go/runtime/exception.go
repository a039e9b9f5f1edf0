package runtime

// What .NET allocates to throw an exception and to walk a stack. Part of it does not repeat: a frame costs
// nothing if the JIT has inlined it, and each has the path of its assembly and, with symbols, of its source.
// So only what is certain is charged, and the bill is a lower bound.

import (
	"internal/zhbox"
	"unsafe"
)

// lastMessage is where the latest run-time error has its text, which is a .NET string.
var lastMessage unsafe.Pointer

// asMessage is the value that go2cs panics with for a run-time error. It formats the text unless that is constant.
//
//zhbox:part-of panic
func asMessage(err Error) any {
	var text string
	if constant, ok := err.(errorString); ok {
		text = constant.text()
	} else {
		text = err.Error()
	}
	switch err.(type) {
	case boundsError, *TypeAssertionError:
		// A string is two bytes shorter than an array of as many units.
		zhbox.ChargeBacking[uint16](len(text)-1, false)
	case memoryError:
		chargeFault()
	}
	var message any = text
	_, lastMessage = zhbox.Split(message)
	return message
}

// takeString is for a string that comes out of an interface. A .NET string is converted each time.
//
//zhbox:part-of assert
func takeString(x any) {
	if t, data := zhbox.Split(x); data == lastMessage {
		zhbox.ChargeText(len(*(*string)(data)))
		zhbox.ChargeBoxed(t)
	}
}

// chargeFault is for the exception that the CLR throws for a nil pointer or a division, ahead of golib's.
//
//zhbox:part-of panic
func chargeFault() { zhbox.ChargeClass("exception") }

// chargeThrow is for a panic, up to the first function that defers, which catches it and keeps its trace.
//
//zhbox:part-of panic
func chargeThrow(f *deferFrame) {
	zhbox.ChargeOpaque("a thrown exception")
	zhbox.ChargeClass("panic-exception")
	if f != nil {
		frames := framesUpToCatch()
		chargeUnwinding(frames)
		chargeStackTrace(frames)
	}
}

// chargeRethrow is for a function whose deferred calls have not recovered. GoFrame.Run throws from its finally
// block, which is a frame too.
//
//zhbox:part-of panic
func chargeRethrow() { chargeUnwinding(3) }

// framesUpToCatch counts the frames that an exception passes and the JIT cannot have inlined: the one that
// throws, the one that catches, func literals, which are called through delegates, and golib's checks.
func framesUpToCatch() (n int) {
	pcs := make([]uintptr, maxFrames)
	pcs = pcs[:zhbox.Callers(runningStack, 0, pcs)]
	checks := 0
	for _, pc := range pcs {
		at := locate(pc)
		if at == nil || at.hidden {
			continue
		}
		switch name := at.function.name; {
		case name == "runtime.panicIndex" || name == "runtime.panicSlice" || name == "runtime.panicAssert":
			checks++
		case hasPrefix(name, "runtime."):
		case zhbox.FrameDefers(pc):
			return n + 1 + checks
		case n == 0 || isLiteral(name):
			n++
		}
	}
	return max(n, 1) + checks
}

// isLiteral reports whether gc's name for a function ends as in main.f.func1.
func isLiteral(name string) bool {
	const suffix = ".func"
	end := len(name)
	for end > 0 && name[end-1] >= '0' && name[end-1] <= '9' {
		end--
	}
	return end < len(name) && end >= len(suffix) && name[end-len(suffix):end] == suffix
}

// An unwindRecord is the CLR's StackTraceElement.
type unwindRecord struct {
	ip, sp, method uintptr
	flags          int32
}

// An unwindHeader comes first in the array of those.
type unwindHeader struct {
	size, keepAlive int32
	thread          uintptr
}

// chargeUnwinding is for the array in which an exception notes the frames that it passes. It doubles.
func chargeUnwinding(frames int) {
	header, record := zhbox.ElementBytes(zhbox.TypeFor[unwindHeader]()), zhbox.ElementBytes(zhbox.TypeFor[unwindRecord]())
	for room := 1; room < 2*frames; room *= 2 {
		zhbox.ChargeBacking[int8](header+room*record, false)
	}
}

// chargeStackTrace is new StackTrace(fNeedFileInfo: true).
func chargeStackTrace(frames int) {
	zhbox.ChargeClass("stack-trace")
	// Its helper has an array for each thing that it knows of a frame, and it has one of the frames.
	const wide, narrow = 7, 7
	for range wide {
		zhbox.ChargeBacking[uintptr](frames, false)
	}
	for range narrow {
		zhbox.ChargeBacking[int32](frames, false)
	}
	zhbox.ChargeBacking[bool](frames, false)
	for range frames {
		zhbox.ChargeClass("stack-frame")
	}
}

// chargeStackWalk is for go2cs's captureCallers, which traces the whole stack: at least itself, the function
// of this package that calls it, and that one's caller.
func chargeStackWalk() {
	zhbox.ChargeOpaque("a stack walk")
	chargeStackTrace(3)
}
