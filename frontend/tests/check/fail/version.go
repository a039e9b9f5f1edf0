//go:build (go1.21 && linux) || (go1.22 && !linux)

package p

func old() {
	for range 10 { // ERROR "requires go1.22 or later"
	}
	_ = new(1) // ERROR "requires go1.26 or later"
	_ = min(1, 2)
}
