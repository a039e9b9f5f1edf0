// Package lib is the far side of a package boundary.
package lib

type Cell struct{ N int }

var Kept *int

func (c *Cell) Set(n int) *Cell { c.N = n; return c }

func Store(p *int, n int) { *p = n }
func Keep(p *int)         { Kept = p }
