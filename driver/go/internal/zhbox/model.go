// Package zhbox is what replacement files stand on: operations of the cost model, which the lowering
// expands, and intrinsics, which the VM supplies. Go has no such package.
package zhbox

import "unsafe"

// Rule reports whether the named rule is on, or with "go" whether that preset is. It is a constant.
func Rule(name string) bool

// TypeFor is the type word of T.
func TypeFor[T any]() Type

// The Charge functions bill the running goroutine, and do nothing else. Names, and the argument counted,
// must be constants. These first ones ask for the operations that converted code has, so the same rules apply.

// ChargeBox is new(T).
func ChargeBox[T any]()

// ChargeField is &owner.f, whose value is field.
func ChargeField[O, F any](owner *O, field *F)

// ChargeElement is &s[i], for an s of type S.
func ChargeElement[S any]()

// ChargeInterface is the conversion of a T to the interface I.
func ChargeInterface[T, I any]()

// ChargePin is the first reading of a box's address.
func ChargePin(address unsafe.Pointer)

// The rest name single objects. Those belong to the operation "hand-written", or to the one that the calling
// function names in a directive: //zhbox:operation select if each call is one, or else //zhbox:part-of select.

func ChargeFieldBox[T any]()
func ChargeElementBox[T any]()
func ChargeDelegate()
func ChargeBacking[T any](n int, counted bool)
func ChargeText(n int)
func ChargeBoxed(t Type)
func ChargeClass(name string)
func ChargeClassOf[T any](name string)
func ChargeClassFor(name string, t Type)

// ChargeOpaque marks the bill's bytes as a lower bound: the CLR's own work decides them.
func ChargeOpaque(what string)

// ChargeDoubt puts the bill's count in doubt, and so its bytes.
func ChargeDoubt(reason string)

// Meters reads the running goroutine's two meters.
func Meters() (counted, bytes uint64)

// BeginBill and EndBill enclose the charges of this goroutine that make one bill. They may nest.
func BeginBill()
func EndBill(label string, result string, runs int)

// BeginMainBill opens the bill of the whole program, if the host wants one. The program's exit closes it.
func BeginMainBill()
