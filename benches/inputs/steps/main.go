// Steps loops size times. The benchmark appends the constant size.
package main

func main() {
	state := uint64(1)
	for range size {
		state = state*6364136223846793005 + state>>33
	}
	println(state)
}
