// Loops whose tests look as if they made a check of the index needless.
package main

import "fmt"

type pixel struct{ r, g, b uint8 }

var loops = []func(s []int, from int) int{
	func(s []int, from int) (sum int) {
		for i := 0; i < len(s); i++ {
			sum += s[i]
		}
		return
	},
	func(s []int, from int) (sum int) {
		for i := from; i < len(s); i++ {
			sum += s[i]
		}
		return
	},
	func(s []int, from int) (sum int) {
		for i := 0; i < len(s); i++ {
			sum += s[i]
			if i == 2 && from < 0 {
				i = -3
			}
		}
		return
	},
	func(s []int, from int) (sum int) {
		for i := 0; i < len(s); i++ {
			if from < 0 {
				i++
			}
			sum += s[i]
		}
		return
	},
	func(s []int, from int) (sum int) {
		for i := 0; i < len(s); i++ {
			if from < 0 {
				s = s[:len(s)-1]
			}
			sum += s[i]
		}
		return
	},
	func(s []int, from int) (sum int) {
		for i := 0; i <= len(s)-1-from; i++ {
			sum += s[i]
		}
		return
	},
	func(s []int, from int) (sum int) {
		for i := 0; i < len(s); i++ {
			for range 1 - from {
				sum += s[i]
				i -= from
			}
		}
		return
	},
}

// A value of three bytes takes two loads, through the one pointer.
func brightness(all []*pixel) (sum int) {
	for i := range all {
		it := *all[i]
		sum += int(it.r) + int(it.b)<<8 + len(fmt.Sprint(it))
	}
	return
}

func try(loop func([]int, int) int, from int) (result any) {
	defer func() {
		if failure := recover(); failure != nil {
			result = failure
		}
	}()
	return loop([]int{1, 2, 3, 4, 5, 6}[:5], from)
}

func main() {
	for _, loop := range loops {
		for range 3000 {
			try(loop, 0)
		}
		fmt.Println(try(loop, 0), try(loop, -1))
	}
	fmt.Println(brightness([]*pixel{{1, 2, 3}, {4, 5, 6}}))
}
