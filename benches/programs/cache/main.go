// Cache measures a generic least-recently-used cache: a map with struct keys, container/list and a lock.
package main

import (
	"container/list"
	"fmt"
	"sync"
)

type entry[K comparable, V any] struct {
	key   K
	value V
}

type cache[K comparable, V any] struct {
	mu       sync.Mutex
	capacity int
	order    list.List
	index    map[K]*list.Element
}

func (c *cache[K, V]) get(key K, compute func(K) V) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element, ok := c.index[key]; ok {
		c.order.MoveToFront(element)
		return element.Value.(*entry[K, V]).value
	}
	if c.order.Len() == c.capacity {
		delete(c.index, c.order.Remove(c.order.Back()).(*entry[K, V]).key)
	}
	value := compute(key)
	c.index[key] = c.order.PushFront(&entry[K, V]{key, value})
	return value
}

type point struct{ x, y int32 }

func main() {
	c := &cache[point, int]{capacity: 2000, index: map[point]*list.Element{}}
	misses, total, state := 0, 0, uint32(1)
	compute := func(p point) int {
		misses++
		return int(p.x * p.y)
	}
	for range 250_000 {
		state = state*1664525 + 1013904223
		total += c.get(point{int32(state >> 26), int32(state >> 16 & 63)}, compute)
	}
	fmt.Println("cache", misses, total)
}
