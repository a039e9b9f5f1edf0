// Package addresses prices the less usual ways for a variable to get, keep or lose its box.
package addresses

type pair struct{ a, b int }
type node struct {
	next *node
	v    int
	p    pair
}
type holder struct {
	p     *pair
	items []pair
	arr   [2]pair
	inner node
}
type counter int

func (p *pair) bump()                 { p.a++ }
func (p *pair) self() *pair           { return p }
func (p pair) leak() *int             { return &p.a }
func (c *counter) bump()              { *c++ }
func (c *counter) self() *counter     { return c }
func (h *holder) viaItems()           { h.items[0].self() }
func (h *holder) viaArray()           { h.arr[0].self() }
func (h *holder) viaPointer()         { h.p.self() }
func (h *holder) viaNested()          { h.inner.p.self() }
func (h *holder) bumpNested()         { h.inner.p.bump() }
func (h *holder) nestedAddress() *int { return &h.inner.v }
func (h *holder) lowered()            { set(&h.inner.v) }
func (n *node) loweredField()         { set(&n.v) }

var (
	shared   = &holder{p: &pair{}, items: make([]pair, 2)}
	chain    = &node{next: &node{}}
	global   holder
	globals  [2]pair
	table    = map[int]*pair{1: {}}
	keep     *int
	keepPair *pair
	keepAny  any
	never    bool
)

func set(p *int)                      { *p = 1 }
func setPair(p *pair)                 { p.b = 1 }
func setBoth(p, q *int)               { *p, *q = 1, 2 }
func setArray(p *[2]int)              { p[1] = 1 }
func sliceArray(p *[2]int) int        { return len(p[:]) }
func setSlice(p *[]int)               { *p = nil }
func setPointer(p **pair)             { *p = nil }
func setAny(p *any)                   { *p = nil }
func forwardField(n *node)            { set(&n.p.a) }
func Exported(h *holder)              { h.inner.p.bump() }
func ExportedFluent(h *holder)        { h.inner.p.self() }
func ExportedLowering(n *node)        { set(&n.v) }
func get() *holder                    { return shared }
func two() (int, int)                 { return 1, 2 }
func run(f func())                    { f() }
func ofParameter(n int) int           { set(&n); return n }
func ofResult() (r int)               { set(&r); return }
func ofSliceParameter(s []int) *[]int { return &s }
func many(p ...*int) int              { return len(p) }

func ProbeCopiedIntoLiteral() int      { x := 1; keepPair = &pair{x, 2}; return x }
func ProbeExpressionInLiteral() int    { x := 1; keepPair = &pair{x + 1, 2}; return x }
func ProbeCopiedIntoValueLiteral() int { x := 1; p := pair{x, 2}; return p.a }
func ProbeTupleDeclaration() int       { x, y := two(); keep = &x; return y }
func ProbeIfInit() int {
	if x := 1; !never {
		keep = &x
	}
	return 1
}
func ProbeTypeSwitchVariable() int {
	keepAny = shared
	switch h := keepAny.(type) {
	case *holder:
		keep = &h.inner.v
	}
	return 1
}
func ProbeShadowed() int {
	x := 1
	{
		x := 2
		keep = &x
	}
	return x
}
func ProbeLoopWithoutIterations() int {
	for i := 0; i < 0; i++ {
		keep = &i
	}
	return 1
}
func ProbeRangeKey() int {
	for i := range shared.items {
		keep = &i
	}
	return *keep
}
func ProbeValueReceiverAddress() int     { keep = pair{}.leak(); return 1 }
func ProbeNamedIntMethod() int           { var c counter; c.bump(); return int(c) }
func ProbeNamedIntFluent() int           { var c counter; *c.self() = 2; return int(c) }
func ProbeSliceParameter() int           { return len(*ofSliceParameter(nil)) }
func ProbeMapLocal() int                 { m := table; p := &m; return len(*p) }
func ProbeInterfaceLocal() int           { var v any; p := &v; *p = shared; return 1 }
func ProbeAddressToAny() int             { x := 1; keepAny = &x; return x }
func ProbeAddressInPack() int            { x, y := 1, 2; return many(&x, &y) }
func ProbeSliceLiteralAddress() int      { p := &[]int{1, 2}; return len(*p) }
func ProbeNewSlice() int                 { return len(*new([]int)) }
func ProbeNewEmpty() int                 { keepAny = new(struct{}); return 1 }
func ProbeDereferenceAddress() int       { keepPair = &*shared.p; return 1 }
func ProbeAcrossPointer() int            { keep = &chain.next.v; return 1 }
func ProbeAcrossPointerNested() int      { keep = &chain.next.p.a; return 1 }
func ProbeOfCallResult() int             { keep = &get().inner.v; return 1 }
func ProbeOfMapElement() int             { keep = &table[1].a; return 1 }
func ProbeOfFieldSliceElement() int      { keepPair = &shared.items[1]; return 1 }
func ProbeOfGlobalArrayElement() int     { keepPair = &globals[1]; return 1 }
func ProbeOfReceiverNested() int         { keep = shared.nestedAddress(); *keep = 7; return shared.inner.v }
func ProbeMethodOnLocalField() int       { h := shared; h.inner.p.bump(); return 1 }
func ProbeMethodOnCallResultField() int  { get().inner.p.bump(); return 1 }
func ProbeMethodOnGlobalField() int      { global.inner.p.bump(); return 1 }
func ProbeMethodOnGlobalElement() int    { globals[0].bump(); return 1 }
func ProbeMethodOnValueLocalField() int  { var n node; n.p.bump(); return n.p.a }
func ProbeFluentOnValueLocalField() int  { var n node; n.p.self().a = 2; return n.p.a }
func ProbeMethodOnPointerField() int     { h := shared; h.p.bump(); return 1 }
func ProbeReceiverItems() int            { shared.viaItems(); return 1 }
func ProbeReceiverArray() int            { shared.viaArray(); return 1 }
func ProbeReceiverPointer() int          { shared.viaPointer(); return 1 }
func ProbeReceiverNested() int           { shared.viaNested(); return 1 }
func ProbeReceiverNestedPlain() int      { shared.bumpNested(); return 1 }
func ProbeParameterNested() int          { Exported(shared); return 1 }
func ProbeParameterNestedFluent() int    { ExportedFluent(shared); return 1 }
func ProbeLoweredReceiverField() int     { chain.loweredField(); return 1 }
func ProbeLoweredReceiverNested() int    { shared.lowered(); return 1 }
func ProbeLoweredExportedParameter() int { ExportedLowering(chain); return 1 }
func ProbeLoweredForwardedField() int    { forwardField(chain); return 1 }
func ProbeLoweredLocalField() int        { var p pair; set(&p.a); return p.a }
func ProbeLoweredLocalElement() int      { var a [2]int; set(&a[1]); return a[1] }
func ProbeLoweredGlobalField() int       { set(&global.inner.v); return 1 }
func ProbeLoweredTwice() int             { var x, y int; setBoth(&x, &y); return x + y }
func ProbeLoweredArray() int             { var a [2]int; setArray(&a); return a[1] }
func ProbeLoweredArraySliced() int       { var a [2]int; setArray(&a); return len(a[:]) }
func ProbeVetoSliced() int               { var a [2]int; return sliceArray(&a) }
func ProbeLoweredSlice() int             { s := []int(nil); setSlice(&s); return len(s) }
func ProbeLoweredPointer() int           { p := shared.p; setPointer(&p); return 1 }
func ProbeLoweredInterface() int         { var v any; setAny(&v); return 1 }
func ProbeLoweredParameter() int         { return ofParameter(3) }
func ProbeLoweredResult() int            { return ofResult() }
func ProbeLoweredThenMethod() int        { var p pair; setPair(&p); p.bump(); return p.a }
func ProbeLoweredInClosure() int         { x := 0; run(func() { set(&x) }); return x }
func ProbeLoweredClosureLocal() int      { run(func() { x := 0; set(&x) }); return 1 }
func ProbeLoweredInLoop() int {
	n := 0
	for i := 0; i < 3; i++ {
		var x int
		set(&x)
		n += x
	}
	return n
}
func ProbeLoweredLiteralInCondition() int {
	for i := 0; i < 2; i++ {
		setPair(&pair{})
	}
	return 1
}
