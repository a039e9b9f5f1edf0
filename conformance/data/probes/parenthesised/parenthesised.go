// Package parenthesised takes addresses of operands in parentheses.
package parenthesised

type inner struct{ n int }
type outer struct {
	value inner
	list  [2]int
}

func (i *inner) set() { i.n = 9 }

var (
	kept   *int
	global int
	shared inner
)

func store(p *int) { *p = 9 }
func Store(p *int) { *p = 9; kept = p }

func ProbeLocal() int        { n := 1; kept = &(n); *kept = 9; return n }
func ProbeBoxedLocal() int   { n := 1; kept = &n; kept = &(n); *kept = 9; return n }
func ProbeGlobal() int       { global = 1; kept = &(global); *kept = 9; return global }
func ProbeField() int        { o := &outer{}; kept = &(o.value.n); *kept = 9; return o.value.n }
func ProbeLocalField() int   { var i inner; kept = &(i.n); *kept = 9; return i.n }
func ProbeElement() int      { s := []int{1}; kept = &(s[0]); *kept = 9; return s[0] }
func ProbeArrayElement() int { var a [2]int; kept = &(a[0]); *kept = 9; return a[0] }
func ProbeArray() int        { var o outer; p := &(o.list); p[0] = 9; return o.list[0] }
func ProbeLiteral() int      { p := &(inner{1}); p.n++; return p.n }
func ProbeOutside() int      { o := &outer{}; kept = (&o.value.n); *kept = 9; return o.value.n }
func ProbeRefLocal() int     { n := 1; store(&(n)); return n }
func ProbeRefField() int     { o := &outer{}; store(&(o.value.n)); return o.value.n }
func ProbeRefElement() int   { s := []int{1}; store(&(s[0])); return s[0] }
func ProbeBoxArgument() int  { o := &outer{}; Store(&(o.value.n)); return o.value.n }
func ProbeOwner() int        { o := &outer{}; kept = &(o.value).n; *kept = 9; return o.value.n }
func ProbeStar() int         { i := &inner{}; kept = &(*i).n; *kept = 9; return i.n }
func ProbeStarDeep() int     { o := &outer{}; kept = &(*o).value.n; *kept = 9; return o.value.n }
func ProbeStarInside() int   { i := &inner{}; kept = &((*i).n); *kept = 9; return i.n }
func ProbeSlice() int        { s := []int{1}; kept = &(s)[0]; *kept = 9; return s[0] }
func ProbePointer() int      { i := &inner{}; kept = &(i).n; *kept = 9; return i.n }

func (o *outer) address() *inner { return &(o.value) }

func ProbeReceiver() int { o := &outer{}; o.address().n = 9; return o.value.n }

func (o *outer) throughStar() *inner { return &(*o).value }
func starParameter(i *inner) *int    { return &(*i).n }
func ProbeStarReceiver() int         { o := &outer{}; o.throughStar().n = 9; return o.value.n }
func ProbeStarParameter() int        { i := &inner{}; *starParameter(i) = 9; return i.n }
func ProbeStarElement() int          { s := []int{1}; p := &s; kept = &(*p)[0]; *kept = 9; return s[0] }
func ProbeStarElementField() int {
	s := []inner{{1}}
	p := &s
	kept = &(*p)[0].n
	*kept = 9
	return s[0].n
}
func ProbeRefStar() int           { i := &inner{}; store(&(*i).n); return i.n }
func ProbeRefLocalField() int     { var i inner; store(&(i.n)); return i.n }
func viaParameter(o *outer)       { store(&(o.value.n)) }
func ProbeRefParameterField() int { var o outer; viaParameter(&o); return o.value.n }
func ProbeAddressMethod() int     { o := &outer{}; (&(o.value)).set(); return o.value.n }
