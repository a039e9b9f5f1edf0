package interfaces

type shape interface{ area() int }

type square struct{ side int }

func (s square) area() int { return s.side }

func erased(n int) any { return n }

func adapted(s *square) shape { return s }

func equal(a, b error) bool { return a == b }
