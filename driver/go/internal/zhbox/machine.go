package zhbox

import "unsafe"

// Memory. New and RawBytes give zeroed memory; the collector does not look into the latter.

func Memmove(dst, src unsafe.Pointer, n uintptr)
func Memclr(p unsafe.Pointer, n uintptr)
func New(t Type, n int) unsafe.Pointer
func RawBytes(n int) unsafe.Pointer
func Equal(t Type, a, b unsafe.Pointer) bool
func Hash(t Type, p unsafe.Pointer, seed uint64) uint64

// Maps. The first word of one is its length. Lookups give the address of the value, or nil.

func MapNew(t Type, hint int) unsafe.Pointer
func MapLookup(m, key unsafe.Pointer) unsafe.Pointer
func MapDelete(m, key unsafe.Pointer)
func MapClear(m unsafe.Pointer)
func MapClone(m unsafe.Pointer) unsafe.Pointer

// MapInsert adds a key unless it is there. It also gives the capacity that a Dictionary would grow to for it, or 0.
func MapInsert(m, key unsafe.Pointer) (value unsafe.Pointer, grownTo int)

// MapIter is a position in a map. It starts zeroed but for Map.
type MapIter struct {
	Key, Value, Map        unsafe.Pointer
	state0, state1, state2 uint64
}

func MapNext(it *MapIter) bool

// FrameDepth counts the frames up to and including the caller's, wrappers aside.
func FrameDepth() int

// Resume drops the frames above the one at this depth, which goes on at its recover block.
func Resume(depth int)

// Callers lists a stack's frames from the top. Stack -1 is the running one.
func Callers(stack int, skip int, pcs []uintptr) int
func FrameInfo(pc uintptr) (function, file string, line int, entry uintptr, wrapper, ok bool)

// FrameDefers reports whether the function at pc has a defer statement.
func FrameDefers(pc uintptr) bool

// FuncPC is the entry of the function that a func value's word refers to.
func FuncPC(f unsafe.Pointer) uintptr

// Stacks. The main one is 0, entry must not return, and ExitTo frees the stack that it leaves.

func NewStack(entry func()) int
func Switch(stack int)
func ExitTo(stack int)

// Ticks counts the calls and loop iterations of ordinary code so far.
func Ticks() int64
func Seed() uint64

// The collector. A watched object that dies is revived, and NextDead then yields it with its token.

func Collect()
func HeapStats() (live, total, objects, freed, cycles uint64)
func Watch(p unsafe.Pointer, token unsafe.Pointer)
func NextDead() (p, token unsafe.Pointer)
func MakeWeak(p unsafe.Pointer) int
func Strengthen(handle int) unsafe.Pointer

// Tag marks an address for as long as its object lives, and reports whether the mark is new.
func Tag(p unsafe.Pointer, tag uint64) bool
func HasTag(p unsafe.Pointer, tag uint64) bool

// Untag removes a mark, and reports whether it was there.
func Untag(p unsafe.Pointer, tag uint64) bool

// Exit ends the run with the program's own status, and Unsupported because zhbox cannot go on.
func Exit(status int)
func Unsupported(feature string)

// Event passes a test event to the host.
func Event(kind, name, text string, number int64)

// Write sends bytes to the host's standard output or error.
func Write(fd int, p unsafe.Pointer, n int)

// Args and Environ are the program's arguments and environment. Each item ends with a zero byte.
func Args() string
func Environ() string
