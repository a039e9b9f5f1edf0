package p

import "unsafe" // ERROR "imported and not used"

type T struct{ f int }

func (*T) m() {}

type I interface{ m() }

var _ I = T{}            // ERROR "method m has pointer receiver"
var _ int8 = 200         // ERROR "as int8 value in variable declaration (overflows)"
var _ = T{g: 1}          // ERROR "unknown field g"
var _ map[func()]int     // ERROR "invalid map key type func()"
var _ = 1 / 0            // ERROR "division by zero"
var _ = T{}.F            // ERROR "but does have field f"
var _ = [2]int{}[2]      // ERROR "out of bounds"
var _ = nil              // ERROR "use of untyped nil"
var _ = int32(1) + T{}.f // ERROR "mismatched types int32 and int"

func pair[P comparable](a, b P) {}
func none[P any]()              {}

func calls() {
	pair(1, "a")       // ERROR "cannot infer P"
	pair(calls, calls) // ERROR "func() does not satisfy comparable"
	none()             // ERROR "cannot infer P"
	calls(1)           // ERROR "too many arguments in call to calls"
}
