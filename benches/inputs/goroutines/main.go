// Goroutines passes a number down a chain of size goroutines. The benchmark appends the constant size.
package main

func main() {
	first := make(chan int)
	last := first
	for range size {
		in, out := last, make(chan int)
		go func() { out <- <-in + 1 }()
		last = out
	}
	first <- 0
	println(<-last)
}
