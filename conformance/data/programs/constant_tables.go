// Tables that are copied from an image, and arithmetic that an optimiser may do only once.
package main

import (
	"fmt"
	"math/bits"
	"strconv"
)

type span struct {
	low, high uint16
	_         uint8
	weight    float32
	marks     [3]int8
}

var seed uint16 = 9

var (
	spans = []span{{low: 1}, {2, 3, 4, 0.5, [3]int8{-1}}, {}, {high: 7, marks: [3]int8{2: 5}}, {weight: -2}, {}, {}, {low: 8}}
	keyed = [...]span{{low: 1}, {high: 2}, 4: {weight: 3}, {marks: [3]int8{1: -4}}, {}, {}, {}, {low: 5}}
	mixed = []span{{low: 1}, {}, {}, {}, {}, {}, {}, {high: seed}}
	rows  = [][2]uint64{{1, 2}, {3}, {1: 4}, {}, {5, 6}, {7, 8}, {9, 10}, {1 << 63, 1}}
)

func products(a, b uint64) (sum uint64) {
	high, low := bits.Mul64(a, b)
	sameHigh, sameLow := bits.Mul64(a, b)
	low++
	lateHigh, lateLow := bits.Mul64(a, b)
	a, b = bits.Mul64(a, b)
	otherHigh, otherLow := bits.Mul64(a, b)
	return high ^ low*3 ^ sameHigh*5 ^ sameLow*7 ^ lateHigh*11 ^ lateLow*13 ^ otherHigh*17 ^ otherLow*19
}

// The same index meets a shorter slice.
func bump(s []int, i int) (n int) {
	defer func() {
		if recover() != nil {
			n = -s[0]
		}
	}()
	s[i] += 2
	s = s[:3]
	s[i] += 3
	return s[i]
}

func main() {
	fmt.Println(spans, keyed, mixed, rows)
	rows[0][1]++
	fmt.Println(rows[:2], strconv.FormatFloat(6.02214076e23, 'g', -1, 64), strconv.FormatFloat(1e-300/3, 'e', 9, 64))
	var sum uint64
	cells, total := make([]int, 4), 0
	for i := range 20000 {
		sum = sum*31 + products(sum|1<<63, uint64(i)<<40|3)
		total += bump(cells, i/5000)
	}
	fmt.Println(sum, total, cells)
}
