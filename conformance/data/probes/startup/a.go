// Package startup records the order in which its variables are initialised.
package startup

var steps int

func step() int { steps++; return steps }

func second(_, b int) int      { return b }
func lookUp() (int, int)       { return step(), len(table) }
func earlier() (int, int)      { return 0, len(near) }
func pair() (int, int)         { return step(), later }
func named() int               { return step() + len(identity("hoisted text")) - 12 }
func identity(s string) string { return s }

var near = []int{1, 2}

var (
	forward      = step() + later
	plain        = step()
	onMoved      = step() + forward*0
	spread       = second(lookUp())
	spreadNear   = second(earlier())
	onSpread     = step() + spread*0
	first, other = pair()
	hoisting     = named()
	constant     = step() + len(identity(text)) - 1
	_            = note(len(table))
	inLiteral    = func() int { return second(lookUp()) }()
	twice        = second(0, second(lookUp()))
	last         = step()
	later        = len("")
	unset        = step() + zero
)

var zero int

func note(n int) int { seen = n + 10; return n }

func ProbeForward() int     { return forward }
func ProbePlain() int       { return plain }
func ProbeOnMoved() int     { return onMoved }
func ProbeSpread() int      { return spread }
func ProbeSpreadNear() int  { return spreadNear }
func ProbeOnSpread() int    { return onSpread }
func ProbePair() int        { return first + other }
func ProbeHoisting() int    { return hoisting }
func ProbeConstant() int    { return constant }
func ProbeBlank() int       { return seen }
func ProbeInLiteral() int   { return inLiteral }
func ProbeTwice() int       { return twice }
func ProbeLast() int        { return last }
func ProbeUnset() int       { return unset }
func ProbeOtherFile() int   { return far }
func ProbeOverwritten() int { return overwritten }

func overwrite() (int, int) { overwritten = 5; return 0, 0 }

var _ = second(overwrite())
