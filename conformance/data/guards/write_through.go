// A write through a lowered parameter is seen by the caller, whatever the argument names.
package main

type point struct{ x, y int }

var global int
var kept *int

func set(p *int, v int) { *p = v }

// both is given one variable twice, so each write must be seen through the other parameter at once.
func both(p, q *int) int {
	*p = 1
	*q += 10
	return *p
}

func main() {
	var local int
	var value point
	pointer, slice := &point{}, []int{0, 0}
	set(&local, 1)
	set(&value.y, 2)
	set(&pointer.x, 3)
	set(&slice[1], 4)
	set(&global, 5)
	println(local, value.y, pointer.x, slice[1], global)
	println(both(&local, &local))

	// One use that needs the box keeps it for all.
	var boxed int
	kept = &boxed
	set(&boxed, 6)
	println(boxed, *kept)
}
