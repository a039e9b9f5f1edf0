// The capacities that append chooses.
package main

import "fmt"

var sink any

func grow[T any](limit int) {
	var s []T
	for len(s) < limit {
		s = append(s[:cap(s)], *new(T))
		sink = s
		fmt.Print(cap(s), " ")
	}
	fmt.Println()
}

func main() {
	grow[byte](100_000)
	grow[*int](10_000)
	grow[[3]int32](5_000)
	grow[struct{}](4)
}
