// A lowered parameter can be handed on, whole or by a field, and around a cycle.
package main

type pair struct{ left, right int }

func add(p *int, v int) { *p += v }
func twice(p *int)      { add(p, 1); add(p, 1) }
func sides(p *pair)     { twice(&p.left); add(&p.right, p.left) }

func even(p *int, n int) {
	if *p += 1; n > 0 {
		odd(p, n-1)
	}
}

func odd(p *int, n int) {
	if *p *= 2; n > 0 {
		even(p, n-1)
	}
}

func main() {
	var p pair
	sides(&p)
	even(&p.right, 5)
	println(p.left, p.right)
}
