package math

// These are assembly on amd64. Like go2cs, zhbox runs the portable code in their place.

func archExp(x float64) float64      { return exp(x) }
func archLog(x float64) float64      { return log(x) }
func archHypot(p, q float64) float64 { return hypot(p, q) }
func archFloor(x float64) float64    { return floor(x) }
func archCeil(x float64) float64     { return ceil(x) }
func archTrunc(x float64) float64    { return trunc(x) }
func archMax(x, y float64) float64   { return max(x, y) }
func archMin(x, y float64) float64   { return min(x, y) }
