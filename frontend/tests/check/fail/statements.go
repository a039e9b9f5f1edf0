package p

func unused() {
	x := 1 // ERROR "declared and not used: x"
	x = 2
}

func falls(n int) int {
	for {
		if n > 0 {
			break
		}
	}
} // ERROR "missing return"

func misc(n int, s string) {
	n + 1        // ERROR "is not used"
	s[0] = 1     // ERROR "cannot assign to s[0]"
	n := 2       // ERROR "no new variables"
	_, _ = n     // ERROR "assignment mismatch: 2 variables but 1 value"
	defer len(s) // ERROR "defer discards result"
	switch n {
	case 1, 2:
	case 1: // ERROR "duplicate case 1"
	}
}
