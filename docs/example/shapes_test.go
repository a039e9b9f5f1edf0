package shapes

import "testing"

func TestWalkAllocs(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Walk() }); n > 0 {
		t.Errorf("Walk allocates %v objects", n)
	}
}
