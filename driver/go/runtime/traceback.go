package runtime

import "internal/zhbox"

// A location is what is known of a program counter.
type location struct {
	function *Func
	file     string
	line     int
	hidden   bool // gc's stack would have no such frame
}

var locations map[uintptr]*location

// locate gives nil for what is no program counter.
func locate(pc uintptr) *location {
	if known := locations[pc]; known != nil {
		return known
	}
	name, file, line, entry, wrapper, ok := zhbox.FrameInfo(pc)
	if !ok {
		return nil
	}
	switch name {
	case "runtime.unwind", "runtime.deferExit", "runtime.walk", "runtime.callerPC", "runtime.traceback":
		wrapper = true
	case "runtime.panicNil":
		name = "runtime.sigpanic"
	}
	if locations == nil {
		locations = map[uintptr]*location{}
	}
	found := &location{&Func{name, entry}, gcPath(name, file), line, wrapper || hasPrefix(name, "internal/zhbox.")}
	locations[pc] = found
	return found
}

// gcPath moves a replacement's file into GOROOT, where programs expect the standard library. The functions that
// are on the stacks of ordinary code get the name of gc's file too.
func gcPath(function, file string) string {
	const builtIn = "<zhbox>/"
	if !hasPrefix(file, builtIn) {
		return file
	}
	switch file = file[len(builtIn):]; {
	case hasPrefix(function, "main."):
		return "_testmain.go"
	case function == "runtime.goexit":
		file = "runtime/asm_amd64.s"
	case function == "runtime.main":
		file = "runtime/proc.go"
	case function == "runtime.sigpanic":
		file = "runtime/signal_unix.go"
	case hasPrefix(function, "runtime.Caller"):
		file = "runtime/extern.go"
	case hasPrefix(function, "reflect.Value."):
		file = "reflect/value.go"
	case hasPrefix(function, "sync.(*Once)."):
		file = "sync/once.go"
	}
	return GOROOT() + "/src/" + file
}

func hasPrefix(s, prefix string) bool { return len(s) >= len(prefix) && s[:len(prefix)] == prefix }

// walk fills pcs with the frames of a stack, from the top. On the running stack, that is walk's caller.
func walk(stack, skip int, pcs []uintptr) int {
	batch := make([]uintptr, min(skip+len(pcs), 256)+4)
	n := 0
	for seen := 0; n < len(pcs); seen += len(batch) {
		got := zhbox.Callers(stack, seen, batch)
		for _, pc := range batch[:got] {
			if at := locate(pc); at == nil || at.hidden {
				continue
			}
			if skip > 0 {
				skip--
			} else if n < len(pcs) {
				pcs[n] = pc
				n++
			}
		}
		if got < len(batch) {
			break
		}
	}
	return n
}

const runningStack = -1

var onePC = make([]uintptr, 1)

// callerPC gives 0 if the stack is not so deep.
func callerPC(skip int) uintptr {
	if walk(runningStack, skip, onePC) == 0 {
		return 0
	}
	return onePC[0]
}

// stackOf lists frames from its caller up, and charges nothing.
func stackOf(skip, limit int) []uintptr {
	pcs := make([]uintptr, limit)
	return pcs[:walk(runningStack, skip+1, pcs)]
}

func Callers(skip int, pc []uintptr) int {
	chargeStackWalk()
	return walk(runningStack, skip, pc)
}

func Caller(skip int) (pc uintptr, file string, line int, ok bool) {
	chargeStackWalk()
	if pc = callerPC(skip + 1); pc == 0 {
		return 0, "", 0, false
	}
	at := locate(pc)
	// go2cs converts Caller, which asks for one program counter and then for its frame.
	zhbox.ChargeBacking[uintptr](1, true)
	if !zhbox.Rule("go") {
		CallersFrames(onePC).Next()
	}
	return pc, at.file, at.line, true
}

type Func struct {
	name  string
	entry uintptr
}

// hasFuncs reports whether there is a table of functions. What go2cs does for later releases of Go is not known.
func hasFuncs() bool { return !hasPrefix(Version(), "go1.23") || zhbox.Rule("fix-func-for-pc") }

func FuncForPC(pc uintptr) *Func {
	if !hasFuncs() {
		return nil
	}
	return funcForPC(pc)
}

func funcForPC(pc uintptr) *Func {
	if at := locate(pc); at != nil {
		return at.function
	}
	return nil
}

//zhbox:box-receiver
func (f *Func) Name() string {
	if f == nil {
		return ""
	}
	return f.name
}

func (f *Func) Entry() uintptr { return f.entry }

func (f *Func) FileLine(pc uintptr) (file string, line int) {
	if at := locate(pc); at != nil {
		return at.file, at.line
	}
	return "?", 0
}

type Frame struct {
	PC       uintptr
	Func     *Func
	Function string
	File     string
	Line     int
	Entry    uintptr
}

type Frames struct {
	rest []uintptr
}

func CallersFrames(callers []uintptr) *Frames {
	// go2cs converts this, and its Frames has room for two, each with an embedded pointer.
	zhbox.ChargeBox[Frames]()
	zhbox.ChargeBacking[Frame](2, true)
	zhbox.ChargeClassOf[Func]("nil-box")
	zhbox.ChargeClassOf[Func]("nil-box")
	return &Frames{callers}
}

func (f *Frames) Next() (frame Frame, more bool) {
	for len(f.rest) > 0 {
		pc := f.rest[0]
		at := locate(pc)
		if at != nil && frame.PC != 0 {
			return frame, true
		}
		if f.rest = f.rest[1:]; at != nil {
			frame = Frame{pc, FuncForPC(pc), at.function.name, at.file, at.line, at.function.entry}
			if hasPrefix(frame.Function, "runtime.") && !hasPrefix(frame.Function, "runtime.Caller") {
				zhbox.ChargeDoubt("the stack on .NET has none of the frames of Go's runtime")
			}
			zhbox.ChargeText(len(frame.Function))
			zhbox.ChargeText(len(frame.File))
			if pc > frame.Entry {
				frame.PC--
			}
		}
	}
	return frame, false
}

func Stack(buf []byte, all bool) int {
	chargeStackWalk()
	text := traceback(current, "running")
	for gp := oldest; all && gp != nil && len(text) < len(buf); gp = gp.younger {
		if gp != current && !gp.system {
			text += "\n" + traceback(gp, gp.state)
		}
	}
	return copy(buf, text)
}

// maxFrames is the number of frames that a traceback looks at.
const maxFrames = 100

func traceback(gp *g, state string) string {
	stack := gp.stack
	if gp == current {
		stack = runningStack
	}
	pcs := make([]uintptr, maxFrames)
	pcs = pcs[:walk(stack, 0, pcs)]
	text := ""
	for _, pc := range pcs {
		switch name := locate(pc).function.name; {
		case name == "runtime.gopanic" && text != "":
			text += "panic(...)" + position(pc)
		case name == "main.main":
			text += name + "()" + position(pc)
		case !hasPrefix(name, "runtime.") || name == "runtime.Goexit":
			text += name + "(...)" + position(pc)
		}
	}
	if len(pcs) == maxFrames {
		text += "...additional frames elided...\n"
	}
	if gp.createdAt != 0 {
		text += "created by " + locate(gp.createdAt).function.name + " in goroutine " + itoa(gp.parent) + position(gp.createdAt)
	}
	return "goroutine " + itoa(gp.id) + " [" + state + "]:\n" + text
}

func position(pc uintptr) string {
	at := locate(pc)
	return "\n\t" + at.file + ":" + itoa(at.line) + " +" + hex(pc-at.function.entry) + "\n"
}
