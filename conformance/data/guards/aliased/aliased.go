// Package aliased has a lowered function that its tests use as a value. They must not change its signature.
package aliased

func set(p *int, v int) { *p = v }

// Seven returns 7.
func Seven() (x int) {
	set(&x, 7)
	return x
}
