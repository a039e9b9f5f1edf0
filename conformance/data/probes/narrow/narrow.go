// Package narrow computes with integers of 8 and 16 bits, which C# widens to 32.
package narrow

var (
	a, b  uint8  = 200, 100
	least int8   = -128
	short int16  = 300
	word  uint16 = 65535
	one          = 1
	far          = 33
)

const step = 100

type small uint8

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
func isByte(v any) int  { _, ok := v.(uint8); return bit(ok) }
func widen(n uint8) int { return int(n) }

func ProbeSum() int                  { return int(a + b) }
func ProbeDifference() int           { return int(b - 'z') }
func ProbeUnsigned() int             { return int(uint32(b - a)) }
func ProbeUnsigned64() int           { return int(uint64(b - a)) }
func ProbeFloat() int                { return int(float64(a * b)) }
func ProbeSameWidth() int            { return int(int8(a + b)) }
func ProbeWord() int                 { return int(uint16(a + b)) }
func ProbeNamedConstant() int        { return int(a + step) }
func ProbeProduct() int              { return int(word * word) }
func ProbeNegation() int             { return int(-least) }
func ProbeUnsignedNegation() int     { return int(-a) }
func ProbeComplement() int           { return int(^a) }
func ProbeQuotient() int             { mean := (a + b) / 2; return int(mean) }
func ProbeLeastQuotient() int        { d := int8(-one); return int(least / d) }
func ProbeRemainder() int            { return widen((a + b) % 7) }
func ProbeShiftRight() int           { return int((a + b) >> 1) }
func ProbeShiftRightVariable() int   { return int((a + b) >> one) }
func ProbeShiftLeft() int            { return int((a + b) << 1) }
func ProbeAnd() int                  { return int((a + b) & 0xff) }
func ProbeOr() int                   { return int((a + b) | 1) }
func ProbeXor() int                  { return int((a + b) ^ b) }
func ProbeCompare() int              { return bit(a+b < a) }
func ProbeCompareParenthesised() int { return bit((a + b) < a) }
func ProbeEqualParenthesised() int   { return bit((a + b) == 44) }
func ProbeArgument() int             { return widen(a + b) }
func ProbeInterface() int            { return isByte(a + b) }
func ProbeInterfaceQuotient() int    { return isByte(a / b) }
func ProbeInterfaceShift() int       { return isByte(a >> 1) }
func ProbeInterfaceAnd() int         { return isByte(a & b) }
func ProbeIndex() int                { var t [512]int; t[44] = 1; return t[a+b] }
func ProbeBound() int                { return len(make([]int, 512)[:a+b]) }
func ProbeMake() int                 { return len(make([]int, a+b)) }
func ProbeSwitch() int {
	switch a + b {
	case 44:
		return 1
	}
	return 0
}
func ProbeNamed() int               { x, y := small(a), small(b); return int(x + y) }
func ProbeShort() int               { return int(short * short % 7) }
func ProbeShiftAssign() int         { x := uint32(1); x <<= far; return int(x) }
func ProbeShiftAssignWide() int     { x := -256; x >>= 2 * far; return x }
func ProbeShiftAssignByte() int     { x := uint8(1); x <<= far; return int(x) }
func ProbeShiftAssignConstant() int { x := uint32(8); x >>= 32; return int(x) }
func ProbeShiftAssignNamed() int    { x := small(1); x <<= far; return int(x) }
