package reflection

import (
	"errors"
	"fmt"
	"reflect"
)

// try gives -1 for a panic.
func try(f func() int) (n int) {
	defer func() {
		if recover() != nil {
			n = -1
		}
	}()
	return f()
}

func ProbeLengthInSlice() int   { return reflect.TypeOf([][2]int{}).Elem().Len() }
func ProbeLengthBehindNil() int { return reflect.TypeOf((*Triple)(nil)).Elem().Len() }
func ProbeSpellingOfSlice() int { return len(fmt.Sprintf("%T", [][2]int{})) }
func ProbeSlicedName() int      { return len(reflect.ValueOf(List{1, 2}).Slice(0, 1).Type().Name()) }

type hidden struct{ err error }

var failure = errors.New("failed")

func ProbeUnexportedInterface() int {
	if reflect.ValueOf(hidden{failure}).Field(0).Elem().CanInterface() {
		return 1
	}
	return 0
}

func ProbeAppend() int {
	return try(func() int { return reflect.Append(reflect.ValueOf([]int{1}), one).Len() })
}

func ProbeConvertToBytes() int {
	return try(func() int { return key.Convert(reflect.TypeOf([]byte{})).Len() })
}

func ProbeMakeFunc() int {
	return try(func() int {
		return reflect.MakeFunc(divider.Type(), func(in []reflect.Value) []reflect.Value { return in }).Type().NumOut()
	})
}
