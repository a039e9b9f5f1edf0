package p

func jumps() {
	goto after // ERROR "jumps over variable declaration at line 5"
	x := 1
after:
	_ = x
	goto inside // ERROR "jumps into block"
	{
	inside:
	}
idle: // ERROR "label idle defined and not used"
	for {
	}
	continue // ERROR "continue is not in a loop"
}
