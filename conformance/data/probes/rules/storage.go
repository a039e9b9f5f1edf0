package rules

type block struct{ words [4]int }
type marked struct {
	_ [0]int
	z [0]int
	n int
}
type row []int

var (
	keptInt   *int
	keptInts  []int
	somePair  = &pair{1, 2}
	pairs     = []pair{{1, 2}}
	pairArray = &[2]pair{}
	intArray  = &[2]int{}
	ints      = []int{1, 2, 3}
	someRow   = row{1, 2, 3}
)

func ProbeField() int          { keptInt = &somePair.b; return *keptInt }
func ProbeFieldOfNew() int     { keptInt = &(&pair{1, 2}).b; return *keptInt }
func ProbeFieldOfElement() int { keptInt = &pairs[0].b; return *keptInt }
func ProbeElement() int        { keptInt = &ints[0]; return *keptInt }
func ProbeNamedElement() int   { keptInt = &someRow[0]; return *keptInt }
func ProbeViewedElement() int  { keptInt = &somePair.b; keptPair = &pairArray[1]; return 1 }
func ProbePlainElement() int   { keptInt = &intArray[1]; return 1 }

func (b *block) first() int  { return b.words[0] }
func (b *block) view() []int { return b.words[:] }

func ProbeArrayCopied() int  { var a block; b := a; b.words[0] = 1; return a.first() + b.first() }
func ProbeArraySpan() int    { var a block; copy(a.words[:], ints); return a.words[1] }
func ProbeArraySliced() int  { var a block; keptInts = a.words[:]; keptInts[0] = 5; return a.words[0] }
func ProbeArrayExposed() int { var a block; a.view()[0] = 6; return a.words[0] }
func ProbeEmptyArray() int   { var m marked; return m.n }

func ProbeAppendNamed() int { return len(append(someRow[:1], 2)) }

func ProbeAppendMake() int      { return len(append(ints[:1:1], make([]int, 2)...)) }
func ProbeAppendMakeCap() int   { return len(append(ints[:1:1], make([]int, 2, 3)...)) }
func ProbeAppendMakeNamed() int { more := make([]int, 2); return len(append(ints[:1:1], more...)) }
