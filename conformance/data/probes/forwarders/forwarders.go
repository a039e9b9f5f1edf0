// Package forwarders calls promoted methods through interfaces.
package forwarders

import (
	"bytes"
	"probes/forwarders/parts"
	"sync"
)

type bumper interface{ Bump() int }
type selfer interface{ Self() *int }

type core struct{ n int }

func (c *core) Bump() int  { c.n++; return 1 }
func (c *core) Self() *int { return &c.n }

type other struct{ m int }
type single struct{ core }
type double struct{ single }
type pair struct {
	other
	core
}
type pairOfSingle struct {
	other
	single
}
type linked struct{ *single }
type cell[T any] struct{ v T }

func (c *cell[T]) Bump() int { return 1 }

type generic struct{ cell[int] }
type buffered struct{ bytes.Buffer }
type locked struct{ sync.Mutex }
type sizer interface{ Len() int }

var (
	oneBumper, twoBumper, pairBumper, deepPairBumper bumper      = &single{}, &double{}, &pair{}, &pairOfSingle{}
	linkedBumper, linkedPointerBumper                bumper      = linked{&single{}}, &linked{&single{}}
	genericBumper                                    bumper      = &generic{}
	widgetBumper, outerBumper                        bumper      = &parts.Widget{}, &parts.Outer{}
	oneSelfer, twoSelfer, pairSelfer                 selfer      = &single{}, &double{}, &pair{}
	bufferSizer                                      sizer       = &buffered{}
	locker                                           sync.Locker = &locked{}
	unrecorded                                       any         = &lone{}
	widget, outer                                                = &parts.Widget{}, &parts.Outer{}
)

type lone struct{ core }

type kind int

func (k kind) Bump() int { return int(k) }

type node struct {
	kind
	text string
}
type value struct{ n int }

func (v value) Bump() int { return v.n }

type valued struct{ value }

var nodeBumper, valuedBumper bumper = &node{kind: 1}, &valued{}

func ProbeNumber() int      { return nodeBumper.Bump() }
func ProbeValueMethod() int { return valuedBumper.Bump() }

func ProbeOne() int             { return oneBumper.Bump() }
func ProbeTwo() int             { return twoBumper.Bump() }
func ProbePair() int            { return pairBumper.Bump() }
func ProbeDeepPair() int        { return deepPairBumper.Bump() }
func ProbeLinked() int          { return linkedBumper.Bump() }
func ProbeLinkedPointer() int   { return linkedPointerBumper.Bump() }
func ProbeGeneric() int         { return genericBumper.Bump() }
func ProbeForeignHidden() int   { return widgetBumper.Bump() }
func ProbeForeignOuter() int    { return outerBumper.Bump() }
func ProbeOneBox() int          { return *oneSelfer.Self() }
func ProbeTwoBox() int          { return *twoSelfer.Self() }
func ProbePairBox() int         { return *pairSelfer.Self() }
func ProbeBuffer() int          { return bufferSizer.Len() }
func ProbeLocker() int          { locker.Lock(); locker.Unlock(); return 0 }
func ProbeShell() int           { return unrecorded.(bumper).Bump() }
func ProbeDirectHidden() int    { return widget.Bump() }
func ProbeDirectHiddenBox() int { return bit(widget.Self() != nil) }
func ProbeDirectOpen() int      { return outer.Bump() }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
