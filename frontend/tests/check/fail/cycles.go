package p

type T struct{ a [1]T } // ERROR "invalid recursive type T"

const a = b // ERROR "initialization cycle"
const b = a

var x int = f() // ERROR "initialization cycle for x"

func f() int { return x }
