// Package handowned prices calls into code that go2cs writes by hand, and the converted code just above it.
package handowned

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand"
	"os"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

type pair struct{ A, B int }

var (
	number       any = 1000
	word         any = "word"
	list         any = []int{1, 2}
	record       any = pair{1, 2}
	pointer      any = &pair{1, 2}
	numberValue      = reflect.ValueOf(number)
	wordValue        = reflect.ValueOf(word)
	listValue        = reflect.ValueOf(list)
	recordValue      = reflect.ValueOf(record)
	pointerValue     = reflect.ValueOf(pointer)
	recordType       = reflect.TypeOf(record)
	null, _          = os.OpenFile(os.DevNull, os.O_RDWR, 0)
	data             = []byte("some data")
	text             = "some text"
	room             = make([]byte, 0, 64)
	callers          = make([]uintptr, 1)
	shared       sync.Map
	mutex        sync.Mutex
	cond         = sync.NewCond(&mutex)
	value        atomic.Value
	counter      int64
	half         = 0.5
	moment       = time.Unix(1e9, 0).UTC()
	keep         any
)

func b(v bool) int {
	if v {
		return 1
	}
	return 0
}

func ProbeTypeOf() int          { keep = reflect.TypeOf(number); return 1 }
func ProbeTypeKind() int        { return int(recordType.Kind()) }
func ProbeTypeField() int       { return len(recordType.Field(0).Name) }
func ProbeValueOf() int         { return int(reflect.ValueOf(number).Kind()) }
func ProbeValueType() int       { keep = numberValue.Type(); return 1 }
func ProbeValueInt() int        { return int(numberValue.Int()) }
func ProbeValueString() int     { return len(wordValue.String()) }
func ProbeValueLen() int        { return listValue.Len() }
func ProbeValueIndex() int      { return int(listValue.Index(1).Kind()) }
func ProbeValueField() int      { return int(recordValue.Field(1).Kind()) }
func ProbeValueNumField() int   { return recordValue.NumField() }
func ProbeValueElem() int       { return int(pointerValue.Elem().Kind()) }
func ProbeValueIsNil() int      { return b(pointerValue.IsNil()) }
func ProbeValueInterface() int  { keep = numberValue.Interface(); return 1 }
func ProbeDeepEqual() int       { return b(reflect.DeepEqual(list, list)) }
func ProbeErrorsIsDirect() int  { return b(errors.Is(io.EOF, io.EOF)) }
func ProbeNow() int             { return b(time.Now().IsZero()) }
func ProbeSince() int           { return b(time.Since(moment) > 0) }
func ProbeAppendFormat() int    { return len(moment.AppendFormat(room, time.RFC3339)) }
func ProbeCallers() int         { return runtime.Callers(1, callers) }
func ProbeCaller() int          { _, _, _, ok := runtime.Caller(0); return b(ok) }
func ProbeKeepAlive() int       { runtime.KeepAlive(data); return 1 }
func ProbeGosched() int         { runtime.Gosched(); return 1 }
func ProbeFileWrite() int       { n, _ := null.Write(data); return n }
func ProbeFileWriteString() int { n, _ := null.WriteString(text); return n }
func ProbeFileRead() int        { n, _ := null.Read(data); return n }
func ProbeMapLoad() int         { _, ok := shared.Load(word); return b(ok) }
func ProbeTryLock() int         { ok := mutex.TryLock(); mutex.Unlock(); return b(ok) }
func ProbeSignal() int          { cond.Signal(); return 1 }
func ProbeBroadcast() int       { cond.Broadcast(); return 1 }
func ProbeAtomicValue() int     { value.Store(number); return value.Load().(int) }
func ProbeAtomicSwap() int {
	atomic.StoreInt64(&counter, 1)
	return b(atomic.CompareAndSwapInt64(&counter, 1, 2))
}
func ProbeRand() int       { return rand.Intn(1) }
func ProbeFloor() int      { return int(math.Floor(half)) }
func ProbeSqrt() int       { return int(math.Sqrt(half)) }
func ProbeAbs() int        { return int(math.Abs(half)) }
func ProbeBackground() int { keep = context.Background(); return 1 }
func ProbeWithCancel() int { _, cancel := context.WithCancel(context.Background()); cancel(); return 1 }
func ProbePipe() int       { r, _ := io.Pipe(); keep = r; return 1 }
