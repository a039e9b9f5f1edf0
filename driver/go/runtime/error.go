package runtime

import "internal/zhbox"

// Error is what a run-time panic carries.
type Error interface {
	error
	RuntimeError()
}

// errorString's message has the usual prefix, and plainError's has none.
type (
	errorString string
	plainError  string
	boundsError struct{ text string }
	memoryError struct{ addr uintptr }
)

func (errorString) RuntimeError() {}
func (plainError) RuntimeError()  {}
func (boundsError) RuntimeError() {}
func (memoryError) RuntimeError() {}

func (e errorString) text() string  { return "runtime error: " + string(e) }
func (e plainError) Error() string  { return string(e) }
func (e boundsError) Error() string { return "runtime error: " + e.text }
func (memoryError) Error() string {
	return "runtime error: invalid memory address or nil pointer dereference"
}

// Error is converted from Go's, so it makes its text anew.
func (e errorString) Error() string {
	text := e.text()
	zhbox.ChargeText(len(text))
	return text
}

// PanicNilError is what panic(nil) carries.
type PanicNilError struct {
	_ [0]*PanicNilError
}

func (*PanicNilError) RuntimeError() {}
func (*PanicNilError) Error() string {
	return "panic called with nil argument"
}

// TypeAssertionError is what a failed type assertion carries.
type TypeAssertionError struct {
	have, want, static zhbox.Type
}

func (*TypeAssertionError) RuntimeError() {}

func (e *TypeAssertionError) Error() string {
	const prefix = "interface conversion: "
	want, toInterface := zhbox.StringOf(e.want), zhbox.KindOf(e.want) == zhbox.Interface
	static := "interface"
	if e.static != 0 && !toInterface {
		static = zhbox.StringOf(e.static)
	}
	if e.have == 0 {
		return prefix + static + " is nil, not " + want
	}
	have := zhbox.StringOf(e.have)
	if toInterface {
		return prefix + have + " is not " + want + ": missing method " + zhbox.MissingMethod(e.have, e.want)
	}
	text := prefix + static + " is " + have + ", not " + want
	if have != want {
		return text
	}
	_, havePkg := zhbox.NameOf(e.have)
	if _, wantPkg := zhbox.NameOf(e.want); havePkg != wantPkg {
		return text + " (types from different packages)"
	}
	return text + " (types from different scopes)"
}

// Package math/bits panics with these.
var (
	divideError   error = errorString("integer divide by zero")
	overflowError error = errorString("integer overflow")
)

// asPanic is the value that a run-time error panics with. In go2cs that is only its text.
func asPanic(err Error) any {
	if zhbox.Rule("fix-runtime-errors") {
		return err
	}
	return asMessage(err)
}

// Programs count frames from a deferred call to the fault, so each of these has as many as gc's.

func panicNil(addr uintptr) { panicmem(addr) }
func panicmem(addr uintptr) { gopanic(asPanic(memoryError{addr})) }
func panicShift()           { gopanic(asPanic(errorString("negative shift amount"))) }
func panicNilMap()          { gopanic(asPanic(plainError("assignment to entry in nil map"))) }

func panicDivide() {
	chargeFault()
	gopanic(divideError)
}

func panicMapChanged() {
	crash("InvalidOperationException", "a map gained a key during range")
}

func crashOverflow() {
	crash("OverflowException", "the least integer was divided by -1")
}

func panicUncomparable(t zhbox.Type) {
	gopanic(asPanic(errorString("comparing uncomparable type " + zhbox.StringOf(t))))
}

func panicUnhashable(t zhbox.Type) {
	gopanic(asPanic(errorString("hash of unhashable type " + zhbox.StringOf(t))))
}

func panicAssert(have, want, static zhbox.Type) {
	gopanic(asPanic(&TypeAssertionError{have, want, static}))
}

// unsignedBound is an index or a bound that only looks negative. The next check fails, and prints it.
var unsignedBound int

func noteUnsignedBound(x int) { unsignedBound = x }

// formatBound spells a bound that is out of range.
func formatBound(x int) (text string, isNegative bool) {
	isUnsigned := x == unsignedBound
	if unsignedBound = 0; isUnsigned {
		return digits(uint64(x), 10), false
	}
	return itoa(x), x < 0
}

func panicIndex(i, length int) {
	index, isNegative := formatBound(i)
	text := "index out of range [" + index + "]"
	if !isNegative || !zhbox.Rule("fix-runtime-errors") {
		text += " with length " + itoa(length)
	}
	gopanic(asPanic(boundsError{text}))
}

// The ways in which a slice expression fails. Bound x is out of range, and y is its limit.
const (
	highOverLength = 1 + iota
	highOverCapacity
	lowOverHigh
	maxOverLength
	maxOverCapacity
	highOverMax
	lowOverHighOfThree

	// ofString is added if the operand is a string.
	ofString = 8
)

func panicSlice(code, x, y int) {
	if code > ofString && !zhbox.Rule("fix-runtime-errors") {
		crash("ArgumentException", "the bounds of a substring are out of range")
	}
	if !zhbox.Rule("fix-runtime-errors") {
		code = golibFault(code, x)
	}
	bound, isNegative := formatBound(x)
	limit := itoa(y)
	length, capacity := " with length "+limit, " with capacity "+limit
	if isNegative {
		limit, length, capacity = "", "", ""
	}
	var text string
	switch code % ofString {
	case highOverLength:
		text = "[:" + bound + "]" + length
	case highOverCapacity:
		text = "[:" + bound + "]" + capacity
	case lowOverHigh:
		text = "[" + bound + ":" + limit + "]"
	case maxOverLength:
		text = "[::" + bound + "]" + length
	case maxOverCapacity:
		text = "[::" + bound + "]" + capacity
	case highOverMax:
		text = "[:" + bound + ":" + limit + "]"
	case lowOverHighOfThree:
		text = "[" + bound + ":" + limit + ":]"
	}
	gopanic(asPanic(boundsError{"slice bounds out of range " + text}))
}

// golibFault is the way of failing whose words go2cs's runtime library has for this one.
func golibFault(code, x int) int {
	if x < 0 && code <= lowOverHigh {
		crash("ArgumentOutOfRangeException", "a bound of a slice expression is negative")
	}
	switch code {
	case highOverLength, highOverMax:
		return highOverCapacity
	case maxOverLength:
		return maxOverCapacity
	case lowOverHighOfThree:
		return lowOverHigh
	}
	return code
}

func panicSliceToArray(have, want int) {
	gopanic(asPanic(boundsError{"cannot convert slice with length " + itoa(have) +
		" to array or pointer to array with length " + itoa(want)}))
}

func panicRangeState(state int) {
	const continued = "range function continued iteration after "
	text := "range function recovered a loop body panic and did not resume panicking"
	switch state {
	case 0:
		text = continued + "function for loop body returned false"
	case 1:
		text = continued + "loop body panic"
	case 2:
		text = continued + "whole loop exit"
	}
	gopanic(asPanic(errorString(text)))
}

func panicWrap(t zhbox.Type, method string) {
	if zhbox.KindOf(t) == zhbox.Pointer {
		t, _, _ = zhbox.Shape(t)
	}
	name, pkg := zhbox.NameOf(t)
	gopanic(asPanic(plainError("value method " + pkg + "." + name + "." + method +
		" called using nil *" + name + " pointer")))
}
