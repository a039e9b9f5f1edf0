package aliased_test

import (
	"testing"

	"guards/aliased"
)

func TestAliasWritesThrough(t *testing.T) {
	var x int
	if aliased.Set(&x, 7); x != aliased.Seven() {
		t.Errorf("x is %d", x)
	}
}
