package stack

var keptInts []int

func ProbeBuffered() int {
	var s []int
	for i := 0; i < some; i++ {
		s = append(s, i)
	}
	return cap(s)
}

//go:noinline
func collect(n int) []int {
	var s []int
	for i := 0; i < n; i++ {
		s = append(s, i)
	}
	return s
}

func ProbeMoved() int { return cap(collect(some)) }

//go:noinline
func capacities(n int) (s []int, seen int) {
	for i := 0; i < n; i++ {
		s = append(s, i)
		seen = seen*10 + cap(s)
	}
	return s, seen
}

func ProbeCapacitySeen() int {
	_, seen := capacities(some)
	return seen
}

func ProbeAppendEscapes() int {
	var s []int
	for i := 0; i < some; i++ {
		s = append(s, i)
		keptInts = s
	}
	return cap(s)
}
