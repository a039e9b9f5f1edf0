// Pipeline measures goroutines: a source, workers that fan out and in, and a sink that selects.
package main

import (
	"fmt"
	"sync"
)

const (
	jobs    = 60_000
	workers = 4
)

type job struct{ id, value int }

func source() <-chan job {
	out := make(chan job)
	go func() {
		defer close(out)
		for id := range jobs {
			out <- job{id, id * id % 1009}
		}
	}()
	return out
}

func split(in <-chan job) (even, odd chan job) {
	even, odd = make(chan job, 16), make(chan job, 16)
	var group sync.WaitGroup
	for range workers {
		group.Add(1)
		go func() {
			defer group.Done()
			for j := range in {
				if j.value%2 == 0 {
					even <- j
				} else {
					odd <- job{j.id, 3*j.value + 1}
				}
			}
		}()
	}
	go func() {
		group.Wait()
		close(even)
		close(odd)
	}()
	return even, odd
}

func main() {
	even, odd := split(source())
	total := 0
	for even != nil || odd != nil {
		select {
		case j, ok := <-even:
			if !ok {
				even = nil
			}
			total += j.value
		case j, ok := <-odd:
			if !ok {
				odd = nil
			}
			total += j.value ^ j.id
		}
	}
	fmt.Println("pipeline", total)
}
