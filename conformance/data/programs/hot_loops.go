// Loops from which an optimiser is tempted to take too much.
package main

import (
	"fmt"
	"sync/atomic"
)

type grid struct {
	width int
	cells []int
}

// A panic must come in the round, and from the access, that causes it.
func sum(g *grid, rows [][]int, row, n int) (total, k int) {
	defer func() { fmt.Println("sum", total, k, recover()) }()
	for k = 0; k < n; k++ {
		total += rows[0][k] + g.cells[row*g.width+k]/rows[row][0]
	}
	return
}

// The store changes what the next round loads.
func overlap(to, from []int) {
	for i := range to {
		to[i] += from[1] + from[1]
	}
}

func fields(a, b *grid) int {
	before := a.width
	b.width++
	return before*100 + a.width
}

type pair[T comparable] struct{ a, b T }

type nested = pair[pair[pair[string]]]

func main() {
	g, rows := &grid{2, []int{1, 2, 3, 4}}, [][]int{{1, 1, 1}, {0}}
	for range 8 {
		sum(nil, rows, 0, 0)
	}
	sum(g, rows, 0, 3)
	sum(g, rows, 0, 4)
	sum(g, rows, 1, 2)
	sum(g, rows, 2, 1)
	sum(nil, nil, 0, 1)

	numbers := []int{1, 2, 3, 4}
	for range 8 {
		overlap(numbers, numbers)
		fmt.Println(numbers, fields(g, g))
	}

	// Another goroutine changes what the loop loads.
	var flag atomic.Int64
	go flag.Store(7)
	seen := int64(0)
	for seen == 0 {
		seen += flag.Load()
	}
	fmt.Println(seen)

	var x, y nested
	x.b.a.b = "a"
	counts := map[nested]int{x: 1}
	fmt.Println(x == y, counts[y])
	y.b.a.b = string([]byte{'a'})
	fmt.Println(x == y, counts[y])
}
