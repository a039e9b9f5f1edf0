// Package shapes is the module that the walk-through bills.
package shapes

type point struct{ x, y int }

// add moves p by q, unless they are the same point.
func add(p, q *point) {
	if p == q {
		return
	}
	p.x, p.y = p.x+q.x, p.y+q.y
}

func step(at, by *point) { add(at, by) }

func largest(values ...int) int { return sum(values) - min(values[0], values[1]) }

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}

// Walk takes 100 steps, and says how far it came.
func Walk() int {
	var at point
	for i := range 100 {
		by := point{i % 3, i % 5}
		step(&at, &by)
	}
	return largest(at.x, at.y)
}

func reset(values ...int) { clear(values) }

// Reset clears a slice through a variadic function.
func Reset() int {
	values := []int{1, 2, 3}
	reset(values...)
	return sum(values)
}
