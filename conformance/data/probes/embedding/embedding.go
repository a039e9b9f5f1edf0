// Package embedding prices embedded fields and the fields and methods they promote.
package embedding

type core struct{ n int }

func (c *core) inc()        { c.n++ }
func (c core) get() int     { return c.n }
func (c *core) self() *core { return c }

type getter interface{ get() int }
type selfer interface{ self() *core }
type outer struct {
	pad int
	core
}
type deep struct {
	outer
	more int
}
type linked struct {
	*core
	pad int
}
type overLinked struct{ linked }
type holdsLinked struct{ l linked }
type wraps struct{ getter }
type block struct{ a [2]int }
type overBlock struct{ block }
type ints []int
type overInts struct{ ints }

func (o *outer) viaReceiver()  { o.inc() }
func (o *outer) fluent()       { o.self() }
func (o *outer) named()        { o.core.self() }
func (o *outer) address() *int { return &o.n }
func viaParameter(o *outer)    { o.inc() }
func ViaExported(o *outer)     { o.inc() }
func FluentExported(o *outer)  { o.self() }

var (
	base          = &core{1}
	shared        = &outer{}
	sharedDeep    = &deep{}
	sharedLinked  = &linked{core: base}
	global        outer
	valueGetter   getter = outer{}
	pointerGetter getter = shared
	pointerSelfer selfer = shared
	deepSelfer    selfer = sharedDeep
	linkedSelfer  selfer = sharedLinked
	keep          *int
	keepCore      *core
	keepGetter    getter
	keepFunc      func()
)

func ProbeFieldRead() int                    { return shared.pad + sharedDeep.pad }
func ProbeFieldAddress() int                 { keep = &shared.n; return 1 }
func ProbeFieldAddressSpelled() int          { keep = &shared.core.n; return 1 }
func ProbeDeepFieldAddress() int             { keep = &sharedDeep.n; return 1 }
func ProbeEmbedAddress() int                 { keepCore = &shared.core; return 1 }
func ProbeDeepEmbedAddress() int             { keepCore = &sharedDeep.core; return 1 }
func ProbeLinkedFieldAddress() int           { keep = &sharedLinked.n; return 1 }
func ProbeLocalFieldAddress() int            { var o outer; keep = &o.n; *keep = 4; return o.n }
func ProbeReceiverFieldAddress() int         { keep = shared.address(); return 1 }
func ProbeMethodOnPointerGlobal() int        { shared.inc(); return 1 }
func ProbeMethodOnPointerLocal() int         { o := shared; o.inc(); return 1 }
func ProbeValueMethodOnPointerLocal() int    { o := shared; o.get(); return 1 }
func ProbeFluentOnPointerLocal() int         { o := shared; o.self(); return 1 }
func ProbeDeepMethod() int                   { d := sharedDeep; d.inc(); return 1 }
func ProbeDeepFluent() int                   { d := sharedDeep; d.self(); return 1 }
func ProbeMethodOnGlobal() int               { global.inc(); return 1 }
func ProbeFluentOnGlobal() int               { global.self(); return 1 }
func ProbeFluentOnLocal() int                { var o outer; o.self().n = 3; return o.n }
func ProbeDeepFluentOnLocal() int            { var d deep; d.self().n = 3; return d.n }
func ProbeMethodViaReceiver() int            { shared.viaReceiver(); return 1 }
func ProbeFluentViaReceiver() int            { shared.fluent(); return 1 }
func ProbeFluentSpelled() int                { shared.named(); return 1 }
func ProbeMethodViaParameter() int           { viaParameter(shared); return 1 }
func ProbeMethodViaExported() int            { ViaExported(shared); return 1 }
func ProbeFluentViaExported() int            { FluentExported(shared); return 1 }
func ProbeLinkedMethod() int                 { l := sharedLinked; l.inc(); return 1 }
func ProbeLinkedFluent() int                 { l := sharedLinked; l.self(); return 1 }
func ProbeLinkedZero() int                   { var l linked; return l.pad }
func ProbeLinkedEmptyLiteral() int           { l := linked{}; return l.pad }
func ProbeLinkedPartialLiteral() int         { l := linked{pad: 2}; return l.pad }
func ProbeLinkedFullLiteral() int            { l := linked{core: base}; return l.pad }
func ProbeLinkedNilLiteral() int             { l := linked{nil, 2}; return l.pad }
func ProbeLinkedNew() int                    { return new(linked).pad }
func ProbeLinkedNested() int                 { var o overLinked; return o.pad }
func ProbeLinkedInField() int                { var h holdsLinked; return h.l.pad }
func ProbeLinkedInFieldLiteral() int         { h := holdsLinked{linked{core: base}}; return h.l.pad }
func ProbeLinkedMake() int                   { return len(make([]linked, 3)) }
func ProbeLinkedArray() int                  { var a [2]linked; return a[1].pad }
func ProbeBlockZero() int                    { var o overBlock; return o.a[1] }
func ProbeBlockLiteral() int                 { o := overBlock{block{[2]int{1, 2}}}; return o.a[1] }
func ProbeBlockCopy() int                    { var o overBlock; p := o; p.a[0] = 5; return o.a[0] }
func ProbeEmbeddedSlice() int                { var o overInts; return len(o.ints) }
func ProbeCallThroughValue() int             { return valueGetter.get() }
func ProbeCallThroughPointer() int           { pointerGetter.get(); return 1 }
func ProbeFluentThroughInterface() int       { pointerSelfer.self(); return 1 }
func ProbeDeepFluentThroughInterface() int   { deepSelfer.self(); return 1 }
func ProbeLinkedFluentThroughInterface() int { linkedSelfer.self(); return 1 }
func ProbeEmbeddedInterface() int            { w := wraps{valueGetter}; return w.get() }
func ProbeEmbeddedInterfaceToInterface() int {
	keepGetter = wraps{valueGetter}
	return keepGetter.get()
}
func ProbePromotedMethodValue() int { o := shared; keepFunc = o.inc; return 1 }
