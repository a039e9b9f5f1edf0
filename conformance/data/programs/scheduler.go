// Preemption, timers, locks, coroutines and finalizers.
package main

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

func main() {
	var stop atomic.Bool
	time.AfterFunc(time.Millisecond, func() { stop.Store(true) })
	for !stop.Load() {
	}

	timer := time.NewTimer(time.Millisecond)
	time.Sleep(10 * time.Millisecond)
	fmt.Println(len(timer.C), cap(timer.C), timer.Reset(time.Hour))
	select {
	case <-timer.C:
		fmt.Println("stale")
	case <-time.After(time.Millisecond):
		fmt.Println("fresh")
	}

	var mu sync.RWMutex
	var group sync.WaitGroup
	total := 0
	for i := range 20 {
		group.Add(1)
		go func() {
			defer group.Done()
			mu.RLock()
			runtime.Gosched()
			mu.RUnlock()
			mu.Lock()
			defer mu.Unlock()
			before := total
			runtime.Gosched()
			total = before + i
			runtime.Goexit()
		}()
	}
	group.Wait()
	fmt.Println(total)

	next, done := iter.Pull(slices.Values([]int{1, 2}))
	fmt.Println(next())
	done()
	fmt.Println(next())

	finalized := make(chan int, 100)
	for range cap(finalized) {
		runtime.SetFinalizer(&[4]int{7}, func(dead *[4]int) { finalized <- dead[0] })
	}
	runtime.GC()
	fmt.Println(<-finalized)
}
