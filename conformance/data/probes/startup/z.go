package startup

const text = "t"

var (
	table       = []int{1, 2, 3}
	far         = step()
	seen        int
	overwritten = 1
)
