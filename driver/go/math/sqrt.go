package math

import "unsafe"

// The portable sqrt finds one bit at a time. This one makes the same calls, and so the same boxes.
func sqrt(x float64) float64 {
	switch {
	case x == 0 || x != x || x > MaxFloat64:
		return x
	case x < 0:
		return NaN()
	}
	Float64bits(x)
	root := machineSqrt(x)
	return Float64frombits(*(*uint64)(unsafe.Pointer(&root)))
}

func machineSqrt(x float64) float64
