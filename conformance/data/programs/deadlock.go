// A ticker that nobody reads does not hide a deadlock.
package main

import "time"

func main() {
	time.NewTicker(time.Millisecond)
	go func() { select {} }()
	<-make(chan int)
}
