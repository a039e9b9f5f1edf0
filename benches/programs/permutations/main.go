// Permutations measures small slices, swaps and callbacks: it flips every stack of pancakes.
package main

import (
	"fmt"
	"slices"
)

const pancakes = 9

// permute visits each order of the first n items, by Heap's method.
func permute(items []int, n int, visit func([]int)) {
	if n == 1 {
		visit(items)
		return
	}
	for i := 0; i < n-1; i++ {
		permute(items, n-1, visit)
		other := 0
		if n%2 == 0 {
			other = i
		}
		items[other], items[n-1] = items[n-1], items[other]
	}
	permute(items, n-1, visit)
}

func flips(stack []int) (count int) {
	for ; stack[0] != 0; count++ {
		slices.Reverse(stack[:stack[0]+1])
	}
	return count
}

func main() {
	items, scratch := make([]int, pancakes), make([]int, pancakes)
	for i := range items {
		items[i] = i
	}
	most, total := 0, 0
	permute(items, pancakes, func(order []int) {
		copy(scratch, order)
		count := flips(scratch)
		most, total = max(most, count), total+count
	})
	fmt.Println("permutations", most, total)
}
