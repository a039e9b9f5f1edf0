// Rows measures the tightest kind of loop: a matrix product that adds up whole rows.
package main

import "fmt"

const size = 200

func product(a, b [][]float64) [][]float64 {
	result := make([][]float64, len(a))
	for i, row := range a {
		sum := make([]float64, len(b[0]))
		for k, factor := range row {
			for j, entry := range b[k] {
				sum[j] += factor * entry
			}
		}
		result[i] = sum
	}
	return result
}

func main() {
	base := make([][]float64, size)
	for i := range base {
		for j := range size {
			base[i] = append(base[i], float64((i-j)*(i+j))/(size*size*size))
		}
	}
	power := base
	for range 7 {
		power = product(power, base)
	}
	fmt.Printf("rows %.4g\n", power[1][2])
}
