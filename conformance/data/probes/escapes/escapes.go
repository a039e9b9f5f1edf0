// Objects that the JIT may keep on the stack, and their likes that it may not.
package escapes

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

type NS []int
type NStr []string
type NM map[int]int
type NA [4]int
type NC chan int
type SA struct{ a [4]int }
type H func()
type I interface{ M() int }
type J interface {
	M() int
	N()
}
type V struct{ n int }
type P struct{ n int }
type Name string

func (v V) M() int    { return v.n }
func (v *P) M() int   { return v.n }
func (v *P) N()       {}
func (s NS) Len() int { return len(s) }
func (s NS) mid(i int) int {
	if i > len(s) {
		return s[0] + s[1]
	}
	return s[i] * 2
}

var (
	one          = 1
	ns           = NS{1, 2, 3}
	ns2          = NS{1}
	nstr         = NStr{"a"}
	nm           = NM{1: 1}
	nm2          = NM{}
	na           NA
	nc           NC
	ps           = []int{1, 2, 3, 4, 5}
	pstr         = []string{"a", "b"}
	pptr         = []*int{nil}
	pm           = map[int]int{1: 1}
	keep         []int
	keepN        NS
	keepS        NStr
	ga           [4]int
	once         sync.Once
	mu           sync.Mutex
	gp               = &P{1}
	gany         any = gp
	gj           J   = gp
	e1               = errors.New("a")
	e2               = e1
	str              = "hello"
	kp           *int
	sk           = map[V]int{{1}: 1}
	nstr1, nstr2 Name
)

func glen[S ~[]E, E any](s S) int    { return len(s) }
func gcap[S ~[]E, E any](s S) int    { return cap(s) }
func gslice[S ~[]E, E any](s S) int  { s = s[1:]; _ = s; return 1 }
func gslice3[S ~[]E, E any](s S) int { s = s[1:2:2]; _ = s; return 1 }
func grange[S ~[]E, E any](s S) int {
	n := 0
	for range s {
		n++
	}
	return n
}
func gappend[S ~[]E, E any](s S, e E) int            { s = append(s, e); return 1 }
func gcopy[S ~[]E, E any](s S) int                   { return copy(s, s) }
func gclear[S ~[]E, E any](s S)                      { clear(s) }
func plain[E any](s []E) int                         { return len(s) }
func gwiden[S ~[]E, E any](s S) int                  { return plain[E](s) }
func gmlen[M ~map[K]V, K comparable, V any](m M) int { return len(m) }
func sum(s []int) int {
	n := 0
	for _, x := range s {
		n += x
	}
	return n
}
func first(s []int) int   { return s[0] }
func firstA(s [4]int) int { return s[0] }
func mk() [4]int          { var a [4]int; a[1] = 1; return a }
func apply(f func())      { f() }
func applyIf(f func()) {
	if f != nil {
		f()
	}
}
func applyN(f func()) {
	for i := 0; i < 3; i++ {
		f()
	}
}
func applyD(f func())        { defer nop(); f() }
func adder(n int) func() int { return func() int { return n + 1 } }
func nop()                   {}
func isNil(x any) int {
	if x == nil {
		return 1
	}
	return 0
}
func callM(x I) int      { return x.M() }
func vsum(xs ...int) int { return sum(xs) }
func vany(xs ...any) int { return len(xs) }
func ProbeLen() int      { return len(ns) }
func ProbeCap() int      { return cap(ns) }
func ProbeLenMap() int   { return len(nm) }
func ProbeLenArr() int   { return len(na) }
func ProbeLenChan() int  { return len(nc) }
func ProbeLenLoop() int {
	n := 0
	for i := 0; i < 3; i++ {
		n += len(ns)
	}
	return n
}
func ProbeLenInit() int {
	n := 0
	for i := len(ns); i > 0; i-- {
		n++
	}
	return n
}
func ProbeLenRetInLoop() int {
	for i := 0; i < 3; i++ {
		if i == 2 {
			return len(ns)
		}
	}
	return 0
}
func ProbeLenInlinedLoop() int {
	n := 0
	for i := 0; i < 3; i++ {
		n += ns.Len()
	}
	return n
}
func ProbeLenInlinedLoop2() int {
	n := 0
	for i := 0; i < 3; i++ {
		n += ns.mid(i)
	}
	return n
}
func ProbeLenDefer() int          { defer func() {}(); return len(ns) }
func ProbeAppend() int            { s := append(ns[:0], 1); return s[0] }
func ProbeAppend2() int           { s := append(ns[:0], 1, 2); keepN = s; return 1 }
func ProbeAppendSpread() int      { keepN = append(ns[:0], ns...); return 1 }
func ProbeAppendSpreadPlain() int { keep = append(ps[:0], ns...); return 1 }
func ProbeAppendStr() int         { keepS = append(nstr[:0], str); return 1 }
func ProbeCopy() int              { return copy(ns, ns) }
func ProbeCopyFromPlain() int     { return copy(ns, ps) }
func ProbeCopyToPlain() int       { return copy(ps, ns) }
func ProbeClear() int             { clear(ns2); return 1 }
func ProbeDelete() int            { delete(nm, 5); return 1 }
func ProbeClearMap() int          { clear(nm2); return 1 }
func ProbeGLen() int              { return glen(ps) }
func ProbeGLenNamed() int         { return glen(ns) }
func ProbeGLenStr() int           { return glen(pstr) }
func ProbeGLenPtr() int           { return glen(pptr) }
func ProbeGCap() int              { return gcap(ps) }
func ProbeGSlice() int            { return gslice(ps) }
func ProbeGSliceNamed() int       { return gslice(ns) }
func ProbeGSliceStr() int         { return gslice(pstr) }
func ProbeGSlice3() int           { return gslice3(ps) }
func ProbeGRange() int            { return grange(ps) }
func ProbeGAppend() int           { return gappend(ps[:0], 1) }
func ProbeGAppendN() int          { return gappend(ns[:0], 1) }
func ProbeGCopy() int             { return gcopy(ps) }
func ProbeGWiden() int            { return gwiden(ps) }
func ProbeGWidenN() int           { return gwiden(ns) }
func ProbeGClear() int            { gclear(ps); return 1 }
func ProbeGMapLen() int           { return gmlen(pm) }
func ProbeArr() int               { var a [4]int; a[one] = 2; return a[1] }
func ProbeArrLoopUse() int {
	var a [8]int
	for i := range 8 {
		a[i] = i
	}
	return a[one]
}
func ProbeArrRange() int {
	var a [4]int
	n := 0
	for _, x := range a {
		n += x
	}
	return n
}
func ProbeArrRangeI() int {
	var a [4]int
	n := 0
	for i := range a {
		n += a[i]
	}
	return n
}
func ProbeArrLen() int {
	var a [4]int
	n := 0
	for i := 0; i < len(a); i++ {
		n += a[i]
	}
	return n
}
func ProbeArrSlice() int     { var a [4]int; s := a[:]; return s[one] }
func ProbeArrSlice2() int    { var a [4]int; s := a[1:3]; return s[one] }
func ProbeArrCopyTo() int    { var a [4]int; copy(a[:], ps); return a[one] }
func ProbeArrCopyFrom() int  { var a [4]int; a[one] = 1; return copy(ps, a[:]) }
func ProbeArrPass() int      { var a [4]int; return sum(a[:]) }
func ProbeArrPassSmall() int { var a [4]int; return first(a[:]) }
func ProbeArrPassVal() int   { var a [4]int; return firstA(a) }
func ProbeArrStr() int       { var a [4]byte; a[one] = 65; return len(string(a[1:])) }
func ProbeArrAppend() int    { var a [4]int; keep = append(ps[:0], a[:]...); return 1 }
func ProbeArr504() int       { var a [504]byte; a[one] = 2; return int(a[1]) }
func ProbeArr512() int       { var a [512]byte; a[one] = 2; return int(a[1]) }
func ProbeArr520() int       { var a [520]byte; a[one] = 2; return int(a[1]) }
func ProbeArrPtrs() int      { var a [4]*int; a[one] = &one; return *a[1] }
func ProbeArrNested() int    { var a [2][2]int; a[one][1] = 2; return a[1][1] }
func ProbeArrInStruct() int  { var s SA; s.a[one] = 1; return s.a[1] }
func ProbeArrNamed() int     { var a NA; a[one] = 1; return a[1] }
func ProbeArrClone() int     { b := ga; b[one] = 1; return b[1] }
func ProbeArrRet() int       { return mk()[one] }
func ProbeArrEq() int {
	var a [4]int
	if a == ga {
		return 1
	}
	return 0
}
func ProbeArrLit() int        { a := [4]int{1, 2, 3, one}; return a[one] }
func ProbeArrLitConst() int   { a := [4]int{1, 2, 3, 4}; return a[one] }
func ProbeArrLitShort() int   { a := [4]int{1}; return a[one] }
func ProbeSliceLit() int      { a := []int{1, 2, one}; return a[one] }
func ProbeSliceLitConst() int { a := []int{1, 2, 3, 4}; return a[one] }
func ProbeSliceLitRange() int {
	n := 0
	for _, x := range []int{1, 2, one} {
		n += x
	}
	return n
}
func ProbeSliceLitLen() int       { a := []int{1, 2, one}; return len(a) }
func ProbeSliceLitStr() int       { a := []string{"abc", "def"}; return len(a[one]) }
func ProbeSliceLitPass() int      { return sum([]int{1, one}) }
func ProbeSliceLitSmall() int     { return first([]int{1, one}) }
func ProbeMake() int              { a := make([]int, 4); a[one] = 1; return a[1] }
func ProbeMakeCap() int           { a := make([]int, 2, 4); a[one] = 1; return a[1] }
func ProbeLambda() int            { n := one; f := func() { n++ }; f(); f(); return n }
func ProbeLambdaInPlace() int     { n := one; func() { n++ }(); return n }
func ProbeLambdaSmallCallee() int { n := one; apply(func() { n++ }); return n }
func ProbeLambdaLoopCallee() int  { n := one; applyN(func() { n++ }); return n }
func ProbeLambdaDeferCallee() int { n := one; applyD(func() { n++ }); return n }
func ProbeLambdaVar() int         { n := one; var f func(); f = func() { n++ }; f(); return n }
func ProbeLambdaRec() int {
	n := one
	var f func(int)
	f = func(i int) {
		n++
		if i > 0 {
			f(i - 1)
		}
	}
	f(2)
	return n
}
func ProbeLambdaCalledInLoop() int {
	n := one
	f := func() { n++ }
	for i := 0; i < 3; i++ {
		f()
	}
	return n
}
func ProbeLambdaCaptured() int { n := one; f := func() { n++ }; g := func() { f() }; g(); return n }
func ProbeLambdaRet() int      { f := adder(one); return f() }
func ProbeLambdaNil() int      { n := one; applyIf(func() { n++ }); return n }
func ProbeOnce() int           { n := one; once.Do(func() { n++ }); return n }
func ProbeSearch() int         { n := one; return sort.Search(4, func(i int) bool { return i > n }) }
func ProbeIndexFunc() int {
	n := one
	return strings.IndexFunc("abc", func(r rune) bool { return int(r) > n })
}
func ProbeSlicesIndexFunc() int {
	n := one
	return slices.IndexFunc(ps, func(r int) bool { return r > n })
}
func ProbeDefer() int       { n := one; defer func() { n++ }(); return n }
func ProbeDeferMethod() int { mu.Lock(); defer mu.Unlock(); return 1 }
func ProbeDeferArg() int    { defer first(ps); return 1 }
func ProbeMethodValue() int { f := ns.Len; return f() }
func ProbeRewrap() int      { var h H = nop; h(); return 1 }
func ProbeAnyLocal() int    { var x any = one; return x.(int) }
func ProbeAnySwitch() int {
	var x any = one
	switch x.(type) {
	case int:
		return 1
	}
	return 0
}
func ProbeAnyPass() int      { return isNil(one) }
func ProbeIfaceLocal() int   { var x I = V{one}; return x.M() }
func ProbeIfacePtr() int     { var x I = gp; return x.M() }
func ProbeIfacePass() int    { return callM(V{one}) }
func ProbeIfacePassPtr() int { return callM(gp) }
func ProbeIfaceAssert() int  { return gany.(I).M() }
func ProbeIfaceConv() int    { var x I = gj; return x.M() }
func ProbeIfaceEq() int {
	if e1 == e2 {
		return 1
	}
	return 0
}
func ProbeRangeInt() int {
	n := 0
	for i := range one {
		n += i
	}
	return n
}
func ProbeRangeStr() int {
	n := 0
	for range str {
		n++
	}
	return n
}
func ProbeRangeMap() int {
	n := 0
	for range pm {
		n++
	}
	return n
}
func ProbeRangeArr() int {
	n := 0
	for _, x := range ga {
		n += x
	}
	return n
}
func ProbeRangeNamed() int {
	n := 0
	for _, x := range ns {
		n += x
	}
	return n
}
func ProbeNew() int             { p := new(int); *p = one; return *p }
func ProbeAddr() int            { x := one; p := &x; return *p }
func ProbeFieldAddr() int       { p := &gp.n; return *p }
func ProbeElemAddr() int        { p := &ps[0]; return *p }
func ProbeArrElemAddr() int     { p := &ga[0]; return *p }
func ProbeArrElemAddrKeep() int { kp = &ga[0]; return 1 }
func ProbeElemAddrKeep() int    { kp = &ps[0]; return 1 }
func ProbeLit() int             { p := &P{one}; return p.n }
func ProbeUnsafe() int          { return *(*int)(unsafe.Pointer(&one)) }
func ProbeVariadic() int        { return vsum(1, one) }
func ProbeVariadicAny() int     { return vany(1, one) }
func ProbeMap() int             { m := map[int]int{}; return len(m) }
func ProbeStructKey() int       { return sk[V{1}] }
func ProbeConcat() int          { return len(str + str) }
func ProbeNamedStrEq() int {
	if nstr1 == nstr2 {
		return 1
	}
	return 0
}
func ProbeBytes() int     { b := []byte(str); return int(b[0]) }
func ProbeSprintf() int   { return len(fmt.Sprintf("%d", one)) }
func ProbeSprint() int    { return len(fmt.Sprint(str)) }
func ProbeItoa() int      { return len(strconv.Itoa(one * 1000)) }
func ProbeErrorf() int    { e1 = fmt.Errorf("x %w", e2); return 1 }
func ProbeSortInts() int  { sort.Ints(ps); return 1 }
func ProbeSortSlice() int { sort.Slice(ps, func(i, j int) bool { return ps[i] < ps[j] }); return 1 }
func ProbeBuilder() int   { var b strings.Builder; b.WriteString(str); return b.Len() }
