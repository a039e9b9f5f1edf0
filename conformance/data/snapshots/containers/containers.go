package containers

func element(s []int) *int { return &s[0] }

func copied(a [2]int) [2]int {
	b := a
	return b
}

func count(all ...int) int { return len(all) }

func kept(all ...int) []int { return all }

func text(b []byte) string { return string(b) }
