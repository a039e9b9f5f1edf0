package runtime

import "internal/zhbox"

// A deferFrame lives in the frame of a function that defers.
type deferFrame struct {
	outer   *deferFrame
	pending *deferred
	depth   int
	count   int
}

type deferred struct {
	next *deferred
	call func()
}

// inlineDefers is the number of calls that golib's GoFrame holds without a list.
const inlineDefers = 4

func deferEnter(f *deferFrame, depth int) {
	gp := current
	f.outer, f.pending, f.depth, f.count = gp.frames, nil, depth, 0
	gp.frames = f
}

func deferPush(f *deferFrame, d *deferred, call func()) {
	if !zhbox.Rule("fix-nil-defer") && call == nil {
		return
	}
	d.next, d.call = f.pending, call
	f.pending = d
	if !zhbox.Rule("go") {
		if f.count++; f.count > inlineDefers {
			chargeListAdd(f.count - inlineDefers - 1)
		}
	}
}

// deferInFrame is for a call that the C# makes itself, in a finally block, so that no list holds it.
func deferInFrame(f *deferFrame, d *deferred, call func()) {
	f.count = 0
	deferPush(f, d, call)
}

func deferExit(f *deferFrame) {
	for d := f.pending; d != nil; d = f.pending {
		f.pending = d.next
		d.call()
	}
	current.frames = f.outer
}

// A panicking is a panic or a Goexit that is running deferred calls, on top of the stack.
type panicking struct {
	earlier   *panicking
	value     any
	depth     int // of the frame that makes those calls
	recovered bool
	goexit    bool
}

//zhbox:operation panic
func gopanic(v any) {
	if v == nil && zhbox.Rule("fix-runtime-errors") && debugSetting("panicnil") != "1" {
		v = new(PanicNilError)
	}
	if !zhbox.Rule("go") {
		chargeThrow(current.frames)
	}
	p := &panicking{earlier: current.panic, value: v}
	unwind(p)
	if isAbandoned() {
		finish()
	}
	die(p.describe())
}

func Goexit() {
	zhbox.ChargeOpaque("a thrown exception")
	unwind(&panicking{earlier: current.panic, goexit: true})
}

// unwind runs the goroutine's deferred calls. It returns only from a panic that none recovers.
func unwind(p *panicking) {
	gp := current
	gp.panic, p.depth = p, zhbox.FrameDepth()
	for f := gp.frames; f != nil; f = gp.frames {
		d := f.pending
		if d == nil {
			gp.frames = f.outer
			chargeRethrow()
			continue
		}
		f.pending = d.next
		d.call()
		if !p.recovered {
			continue
		}
		// Panics that began above the frame end with this one, but a Goexit goes on.
		for p != nil && p.depth > f.depth && !p.goexit {
			p = p.earlier
		}
		gp.panic = p
		if p == nil || p.depth <= f.depth {
			zhbox.Resume(f.depth)
		}
		p.depth = zhbox.FrameDepth()
	}
	if p.goexit {
		finish()
	}
}

// gorecover is recover, as called from the frame at this depth.
func gorecover(depth int) any {
	p := current.panic
	if p == nil || p.recovered || p.goexit || zhbox.Rule("fix-recover-depth") && depth != p.depth+1 {
		return nil
	}
	p.recovered = true
	// go2cs keeps one panic for a goroutine, so this ends those that it has replaced.
	for earlier := p.earlier; earlier != nil && !zhbox.Rule("fix-nested-panic"); earlier = earlier.earlier {
		earlier.recovered = !earlier.goexit
	}
	return p.value
}

// shiftRecover lets the function that the frame at this depth calls recover in its stead.
// It reports whether that frame could, in which case the caller must shift back.
func shiftRecover(depth, by int) bool {
	p := current.panic
	if p == nil || depth != p.depth+1 {
		return false
	}
	p.depth += by
	return true
}

// describe lists the panics under way, oldest first.
func (p *panicking) describe() string {
	if p == nil {
		return ""
	}
	text := p.earlier.describe()
	if p.goexit {
		return text
	}
	if text != "" {
		text += "\t"
	}
	text += "panic: " + indent(formatPanicValue(p.value))
	if p.recovered {
		text += " [recovered]"
	}
	if fault, ok := p.value.(memoryError); ok && p == current.panic {
		text += "\n[signal SIGSEGV: segmentation violation code=0x1 addr=" + hex(fault.addr) + " pc=0x0]"
	}
	return text + "\n"
}

func indent(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if out = append(out, text[i]); text[i] == '\n' {
			out = append(out, '\t')
		}
	}
	return string(out)
}

// die ends the program as gc ends one that has panicked.
func die(report string) {
	printstring(report + "\n" + traceback(current, "running"))
	zhbox.Exit(2)
}

func fatal(message string) { die("fatal error: " + message + "\n") }

// crash stands for a .NET exception that recover does not see.
func crash(exception, message string) {
	die("Unhandled exception. System." + exception + ": " + message + "\n")
}
