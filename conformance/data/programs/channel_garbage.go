// A value that has gone through a channel is not kept by the goroutines that passed it on.
package main

import (
	"fmt"
	"runtime"
	"time"
)

type parcel struct{ contents *[100]int }

func main() {
	first, second, never, collected := make(chan parcel), make(chan parcel), make(chan bool), make(chan bool, 1)
	go func() {
		for {
			select {
			case p := <-first:
				select {
				case second <- p:
				case <-never:
				}
			case <-never:
			}
		}
	}()
	go func() {
		first <- watched(collected)
		<-never
	}()
	<-second
	for i := 0; i < 100 && len(collected) == 0; i++ {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	fmt.Println("collected", len(collected))
}

//go:noinline
func watched(collected chan bool) parcel {
	contents := new([100]int)
	runtime.SetFinalizer(contents, func(*[100]int) { collected <- true })
	return parcel{contents}
}
