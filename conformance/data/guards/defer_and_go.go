// A lowered function that is deferred, or started as a goroutine, still writes to its caller's variable.
package main

func set(p *int) { *p = 7 }

func signal(p *int, done chan bool) {
	*p = 7
	done <- true
}

func deferred() (x int) {
	defer set(&x)
	return 0
}

func started() int {
	x, done := 0, make(chan bool)
	go signal(&x, done)
	<-done
	return x
}

func main() { println(deferred(), started()) }
