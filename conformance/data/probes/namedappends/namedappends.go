// Named slices by their elements, which decide whether the JIT inlines append.
package namedappends

type I interface{ M() }
type P struct{ a, b int }
type W uint

func (*P) M() {}

var one = 1

type NInt []int

var vInt = make(NInt, 2, 100)
var kInt NInt

func ProbeAppInt() int  { kInt = append(vInt, one); return 1 }
func ProbeSprInt() int  { kInt = append(vInt, vInt...); return 1 }
func ProbeCapInt() int  { return cap(vInt) }
func ProbeGAppInt() int { kInt = ga(vInt); return 1 }

type NPtr []*P

var vPtr = make(NPtr, 2, 100)
var kPtr NPtr

func ProbeAppPtr() int  { kPtr = append(vPtr, vPtr[0]); return 1 }
func ProbeSprPtr() int  { kPtr = append(vPtr, vPtr...); return 1 }
func ProbeCapPtr() int  { return cap(vPtr) }
func ProbeGAppPtr() int { kPtr = ga(vPtr); return 1 }

type NIf []I

var vIf = make(NIf, 2, 100)
var kIf NIf

func ProbeAppIf() int  { kIf = append(vIf, vIf[0]); return 1 }
func ProbeSprIf() int  { kIf = append(vIf, vIf...); return 1 }
func ProbeCapIf() int  { return cap(vIf) }
func ProbeGAppIf() int { kIf = ga(vIf); return 1 }

type NAny []any

var vAny = make(NAny, 2, 100)
var kAny NAny

func ProbeAppAny() int  { kAny = append(vAny, vAny[0]); return 1 }
func ProbeSprAny() int  { kAny = append(vAny, vAny...); return 1 }
func ProbeCapAny() int  { return cap(vAny) }
func ProbeGAppAny() int { kAny = ga(vAny); return 1 }

type NStr []string

var vStr = make(NStr, 2, 100)
var kStr NStr

func ProbeAppStr() int  { kStr = append(vStr, gs); return 1 }
func ProbeSprStr() int  { kStr = append(vStr, vStr...); return 1 }
func ProbeCapStr() int  { return cap(vStr) }
func ProbeGAppStr() int { kStr = ga(vStr); return 1 }

type NSt []P

var vSt = make(NSt, 2, 100)
var kSt NSt

func ProbeAppSt() int  { kSt = append(vSt, P{}); return 1 }
func ProbeSprSt() int  { kSt = append(vSt, vSt...); return 1 }
func ProbeCapSt() int  { return cap(vSt) }
func ProbeGAppSt() int { kSt = ga(vSt); return 1 }

type NFn []func()

var vFn = make(NFn, 2, 100)
var kFn NFn

func ProbeAppFn() int  { kFn = append(vFn, vFn[0]); return 1 }
func ProbeSprFn() int  { kFn = append(vFn, vFn...); return 1 }
func ProbeCapFn() int  { return cap(vFn) }
func ProbeGAppFn() int { kFn = ga(vFn); return 1 }

type NW []W

var vW = make(NW, 2, 100)
var kW NW

func ProbeAppW() int  { kW = append(vW, W(one)); return 1 }
func ProbeSprW() int  { kW = append(vW, vW...); return 1 }
func ProbeCapW() int  { return cap(vW) }
func ProbeGAppW() int { kW = ga(vW); return 1 }

type NByte []byte

var vByte = make(NByte, 2, 100)
var kByte NByte

func ProbeAppByte() int  { kByte = append(vByte, byte(one)); return 1 }
func ProbeSprByte() int  { kByte = append(vByte, vByte...); return 1 }
func ProbeCapByte() int  { return cap(vByte) }
func ProbeGAppByte() int { kByte = ga(vByte); return 1 }

type NSl [][]int

var vSl = make(NSl, 2, 100)
var kSl NSl

func ProbeAppSl() int  { kSl = append(vSl, vSl[0]); return 1 }
func ProbeSprSl() int  { kSl = append(vSl, vSl...); return 1 }
func ProbeCapSl() int  { return cap(vSl) }
func ProbeGAppSl() int { kSl = ga(vSl); return 1 }

var gs = "abc"

func ga[S ~[]E, E any](s S) S { return append(s, s[0]) }
func (z NW) mk(n int) NW {
	if n <= cap(z) {
		return z[:n]
	}
	if n == 1 {
		return make(NW, 1)
	}
	return make(NW, n, n+4)
}
func ProbeMk() int  { kW = vW.mk(one); return 1 }
func ProbeMk2() int { kW = vW.mk(len(vW)); return 1 }
