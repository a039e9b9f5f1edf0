//go:build !go1.24

package testing

type (
	since124 interface{}
	extras   struct{}
)

func (extras) cancel() {}
