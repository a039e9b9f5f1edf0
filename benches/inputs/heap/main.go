// Heap keeps size objects alive, and drops three for each. The benchmark appends the constant size.
package main

type node struct {
	next  *node
	value int
}

var dropped *node

func main() {
	var kept *node
	for i := range size {
		kept = &node{kept, i}
		for range 3 {
			dropped = &node{kept, i}
		}
	}
	println(kept.value)
}
