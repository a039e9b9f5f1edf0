// Package pins prices unsafe.Pointer, uintptr conversions and reinterpreted pointers.
package pins

import "unsafe"

type pair struct{ a, b int }
type twin pair
type entry struct {
	name string
	n    int
}
type level int
type limbs [4]uint64

var (
	number   = new(int)
	shared   = &pair{1, 2}
	managed  = &entry{"name", 2}
	array    = &[4]uint64{1, 2, 3, 4}
	data     = []byte("some data here..")
	word     = "some text"
	raw      = unsafe.Pointer(number)
	keep     unsafe.Pointer
	address  uintptr
	keepByte *byte
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}
func viaParameter(p *int)    { keep = unsafe.Pointer(p) }
func (p *pair) viaReceiver() { keep = unsafe.Pointer(p) }
func size[T any](v T) int    { return int(unsafe.Sizeof(v)) }

func ProbeOfPinnedPointer() int     { keep = unsafe.Pointer(number); return 1 }
func ProbeOfLocal() int             { x := 1; keep = unsafe.Pointer(&x); return x }
func ProbeOfLocalTwice() int        { x := 1; keep = unsafe.Pointer(&x); keep = unsafe.Pointer(&x); return x }
func ProbeOfManagedLocal() int      { x := word; keep = unsafe.Pointer(&x); return len(x) }
func ProbeOfField() int             { keep = unsafe.Pointer(&shared.b); return 1 }
func ProbeOfManagedField() int      { keep = unsafe.Pointer(&managed.n); return 1 }
func ProbeOfElement() int           { keep = unsafe.Pointer(&data[1]); return 1 }
func ProbeOfArray() int             { keep = unsafe.Pointer(array); return 1 }
func ProbeOfLocalArray() int        { var a [4]byte; keep = unsafe.Pointer(&a); return 1 }
func ProbeOfLocalSlice() int        { s := data; keep = unsafe.Pointer(&s); return 1 }
func ProbeOfParameter() int         { viaParameter(number); return 1 }
func ProbeOfReceiver() int          { shared.viaReceiver(); return 1 }
func ProbeOfNil() int               { keep = nil; return 1 }
func ProbeZero() int                { var p unsafe.Pointer; return b(p == nil) }
func ProbeCopied() int              { keep = raw; return b(keep == raw) }
func ProbeToUintptr() int           { address = uintptr(raw); return 1 }
func ProbePointerToUintptr() int    { address = uintptr(unsafe.Pointer(number)); return 1 }
func ProbeElementToUintptr() int    { address = uintptr(unsafe.Pointer(&data[1])); return 1 }
func ProbeLocalToUintptr() int      { x := 1; address = uintptr(unsafe.Pointer(&x)); return x }
func ProbeFromUintptr() int         { keep = unsafe.Pointer(uintptr(raw) + 0); return 1 }
func ProbeToPointer() int           { return *(*int)(raw) }
func ProbeAdd() int                 { keep = unsafe.Add(raw, 0); return 1 }
func ProbeFloatBits() int           { f := 1.5; return int(*(*uint64)(unsafe.Pointer(&f)) >> 52) }
func ProbeNarrower() int            { return int(*(*int32)(unsafe.Pointer(number))) }
func ProbeWider() int               { return int(*(*uint32)(unsafe.Pointer(&data[0])) & 0xff) }
func ProbeSameLayout() int          { return (*twin)(unsafe.Pointer(shared)).b }
func ProbeDefinedStruct() int       { return (*twin)(shared).b }
func ProbeDefinedInt() int          { return int(*(*level)(number)) }
func ProbeElementAsArray() int      { return int((*[4]byte)(unsafe.Pointer(&data[0]))[1]) }
func ProbeString() int              { return len(unsafe.String(&data[0], 4)) }
func ProbeStringOfSliceData() int   { return len(unsafe.String(unsafe.SliceData(data), len(data))) }
func ProbeStringData() int          { keepByte = unsafe.StringData(word); return 1 }
func ProbeSubstringData() int       { keepByte = unsafe.StringData(word[1:]); return 1 }
func ProbeEmptyStringData() int     { keepByte = unsafe.StringData(word[:0]); return 1 }
func ProbeSliceOfStringData() int   { return len(unsafe.Slice(unsafe.StringData(word), len(word))) }
func ProbeSliceData() int           { keepByte = unsafe.SliceData(data); return 1 }
func ProbeNilSliceData() int        { var s []byte; keepByte = unsafe.SliceData(s); return 1 }
func ProbeSlice() int               { return len(unsafe.Slice(&data[1], 4)) }
func ProbeSliceOfScalar() int       { return len(unsafe.Slice(number, 1)) }
func ProbeSizeof() int              { return int(unsafe.Sizeof(*shared)) }
func ProbeGenericSizeofInt() int    { return size(1) }
func ProbeGenericSizeofString() int { return size(word) }
func ProbeGenericSizeofStruct() int { return size(*shared) }
