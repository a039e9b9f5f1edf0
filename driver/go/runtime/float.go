package runtime

import "internal/zhbox"

func isInf(f float64) bool    { return f != 0 && f/2 == f }
func isFinite(f float64) bool { return f-f == 0 }

// isNegative also tells -0 from 0.
func isNegative(f float64) bool { return f < 0 || f == 0 && 1/f < 0 }

func withSignOf(magnitude, f float64) float64 {
	if isNegative(f) {
		return -magnitude
	}
	return magnitude
}

// direction is ±1 for an infinity, and ±0 for anything else.
func direction(f float64) float64 {
	if isInf(f) {
		return withSignOf(1, f)
	}
	return withSignOf(0, f)
}

// complexDiv uses Smith's method, and treats zeros and infinities as C99's annex G does.
func complexDiv(n, d complex128) complex128 {
	a, b, c, e := real(n), imag(n), real(d), imag(d)
	var x, y float64
	if withSignOf(c, c) >= withSignOf(e, e) {
		ratio := e / c
		scale := c + ratio*e
		x, y = (a+b*ratio)/scale, (b-a*ratio)/scale
	} else {
		ratio := c / e
		scale := e + ratio*c
		x, y = (a*ratio+b)/scale, (b*ratio-a)/scale
	}
	if x == x || y == y || !zhbox.Rule("fix-complex-division") {
		return complex(x, y)
	}
	zero := 0.0
	infinity := 1 / zero
	switch {
	case d == 0 && (a == a || b == b):
		infinity = withSignOf(infinity, c)
		return complex(infinity*a, infinity*b)
	case (isInf(a) || isInf(b)) && isFinite(c) && isFinite(e):
		a, b = direction(a), direction(b)
		return complex(infinity*(a*c+b*e), infinity*(b*c-a*e))
	case (isInf(c) || isInf(e)) && isFinite(a) && isFinite(b):
		c, e = direction(c), direction(e)
		return complex(zero*(a*c+b*e), zero*(b*c-a*e))
	}
	return complex(x, y)
}

// golib's min and max are a bare comparison, which knows nothing of NaN or of the sign of zero.

func fmin64(a, b float64) float64 {
	if a < b || zhbox.Rule("fix-nan-min") && (a != a || a == b && isNegative(a)) {
		return a
	}
	return b
}

func fmax64(a, b float64) float64 {
	if a > b || zhbox.Rule("fix-nan-min") && (a != a || a == b && isNegative(b)) {
		return a
	}
	return b
}

func fmin32(a, b float32) float32 { return float32(fmin64(float64(a), float64(b))) }
func fmax32(a, b float32) float32 { return float32(fmax64(float64(a), float64(b))) }

// saturate converts to an integer as .NET does: NaN gives 0, and what is out of range gives a limit.
func saturate(x float64, least int64, greatest uint64) uint64 {
	switch {
	case x >= float64(greatest):
		return greatest
	case x >= 0:
		return uint64(x)
	case x > float64(least):
		return uint64(int64(x))
	case x < 0:
		return uint64(least)
	}
	return 0
}
