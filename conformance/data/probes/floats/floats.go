// Package floats has constants that C# rounds at each step.
package floats

import "math"

const tenth = 0.1
const typed float64 = 0.1
const third = 1.0 / 3

var fzero = 0.0

func low(f float64) int         { return int(math.Float64bits(f) % 1000) }
func ProbeLiterals() int        { f := 0.1 + 0.2; return low(f) }
func ProbeNamed() int           { f := tenth + 0.2; return low(f) }
func ProbeNamedProduct() int    { return low(tenth * 3) }
func ProbeTyped() int           { return low(typed * 3) }
func ProbeImported() int        { return low(1/(7*math.Pi)) + low(math.Ln2*math.Pi/3) }
func ProbeDeclared() int        { const c = 0.1 + 0.2; return low(c) }
func ProbeIntegerDivision() int { var f float64 = 7/2 + 0.1; return low(f) }
func ProbeConverted() int       { return low(float64(0.1 + 0.2)) }
func ProbeBeside() int          { return low(fzero + (0.1 + 0.2)) }
func ProbeNegativeZero() int    { f := -0.0; return bit(math.Signbit(f)) }
func ProbeExponent() int        { return low(1e-1 + 2e-1) }
func ProbeSingle() int          { var f float32 = 0.1 * 0.3 * 7; return int(math.Float32bits(f) % 1000) }
func ProbeCompared() int        { return bit(0.1+0.2 == 0.3) }
func ProbeComplexDivide() int {
	c := complex(1, 0) / complex(fzero, 0)
	return bit(math.IsInf(real(c), 0))
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
