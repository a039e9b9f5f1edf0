// Matrices measures nested slices of floats: products, and elimination with pivoting.
package main

import (
	"fmt"
	"math"
)

const size = 200

type matrix [][]float64

func newMatrix(entry func(row, column int) float64) matrix {
	m := make(matrix, size)
	for i := range m {
		m[i] = make([]float64, size)
		for j := range m[i] {
			m[i][j] = entry(i, j)
		}
	}
	return m
}

func (a matrix) times(b matrix) matrix {
	return newMatrix(func(i, j int) (sum float64) {
		for k := 0; k < size; k++ {
			sum += a[i][k] * b[k][j]
		}
		return sum
	})
}

// logDeterminant destroys the matrix.
func (a matrix) logDeterminant() (sum float64) {
	for k := range a {
		pivot := k
		for i := k + 1; i < size; i++ {
			if math.Abs(a[i][k]) > math.Abs(a[pivot][k]) {
				pivot = i
			}
		}
		a[k], a[pivot] = a[pivot], a[k]
		sum += math.Log(math.Abs(a[k][k]))
		for _, row := range a[k+1:] {
			factor := row[k] / a[k][k]
			for j := k; j < size; j++ {
				row[j] -= factor * a[k][j]
			}
		}
	}
	return sum
}

func main() {
	state := uint32(1)
	a := newMatrix(func(int, int) float64 {
		state = state*1664525 + 1013904223
		return float64(state>>8)/(1<<24) - 0.5
	})
	cube := a.times(a).times(a)
	fmt.Printf("matrices %.2f %.2f\n", a.logDeterminant(), cube.logDeterminant())
}
