// Package constants has local constants in function literals, and array literals that are padded.
package constants

type level int

var kept func() int
var seed = 1

func ProbeNarrowed() int { const k = 3; kept = func() int { return seed + k }; return 0 }
func ProbeFolded() int   { const k = 3; kept = func() int { return seed + k*2 }; return 0 }
func ProbeTwoTypes() int {
	const k = 3
	kept = func() int { return seed + k + int(float64(seed)*k) }
	return 0
}
func ProbeFloat() int  { const k = 1.5; kept = func() int { return seed + int(k*2) }; return 0 }
func ProbeString() int { const s = "some text"; kept = func() int { return int(s[seed]) }; return 0 }
func ProbeNamed() int  { const l level = 2; kept = func() int { return int(level(seed) + l) }; return 0 }
func ProbeTyped() int  { const k int = 2; kept = func() int { return seed + k*2 }; return 0 }
func ProbeInside() int { kept = func() int { const k = 3; return seed + k*2 }; return 0 }
func ProbeBeside() int { const k = 3; n := seed; kept = func() int { n++; return n + k*2 }; return 0 }
func ProbeLength() int { const s = "some text"; kept = func() int { return len(s) }; return 0 }

var words [3]string
var flags [4]bool

func ProbeShortStrings() int { words = [3]string{"some text"}; return 0 }
func ProbeShortBools() int   { flags = [4]bool{seed > 0}; return 0 }
func ProbeShortInLoop() int {
	for i := 0; i < 2; i++ {
		flags = [4]bool{seed > i}
	}
	return 0
}
