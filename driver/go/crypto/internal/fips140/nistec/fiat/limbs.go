package fiat

// SetLimbs stores an element that is already in Montgomery form, for nistec's table of points.
func (e *P256Element) SetLimbs(a, b, c, d uint64) {
	e.x[0], e.x[1], e.x[2], e.x[3] = a, b, c, d
}
