package rules

func count(v ...int) int { return len(v) }
func tally(s []int) (n int) {
	for _, x := range s {
		n += x
	}
	return n
}

func scribble(s []int) int { s[0] = 0; return len(s) }

func next(s []int) (int, []int) {
	if len(s) == 1 {
		return s[0], nil
	}
	return s[0], s[1:]
}

func forwards(v ...int) int      { return count(v...) }
func defers(v ...int) int        { defer count(v...); return len(v) }
func reslices(v ...int) int      { return tally(v[1:]) }
func writes(v ...int) int        { return scribble(v) }
func keepsRest(v ...int) (n int) { n, keptInts = next(v); return n }

func consumes(v ...int) (sum int) {
	for len(v) > 0 {
		var n int
		n, v = next(v)
		sum += n
	}
	return sum
}

func ProbePackForwarded() int { return forwards(1, 2, 3) }
func ProbePackDeferred() int  { return defers(1, 2, 3) }
func ProbePackResliced() int  { return reslices(1, 2, 3) }
func ProbePackWritten() int   { return writes(1, 2, 3) }
func ProbePackConsumed() int  { return consumes(1, 2, 3) }
func ProbePackRestKept() int  { return keepsRest(1, 2, 3) }
