package receivers

type counter struct{ n int }

func (c *counter) add() { c.n++ }

func (c *counter) address() *int { return &c.n }

func (c *counter) self() *counter { return c }

func onStack() int {
	var c counter
	c.add()
	return c.n
}

func boxed() int {
	var c counter
	return *c.address()
}
