package shapes

import "testing"

func TestWalkAllocs(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Walk() }); n > 0 {
		t.Errorf("Walk allocates %v objects", n)
	}
}

func BenchmarkWalk(b *testing.B) {
	for i := 0; i < b.N; i++ {
		Walk()
	}
}
