//go:build go1.26

package constanttime

// The real body panics, since the gc compiler puts an instruction in its place.
func boolToUint8(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
