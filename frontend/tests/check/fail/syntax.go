package p

func first() {
	first(1, 2 // ERROR "possibly missing comma or )"
}

func second() {
	if x := 1 { // ERROR "cannot use x := 1 as value"
	}
	_ = 08 // ERROR "invalid digit '8' in octal literal"
}
