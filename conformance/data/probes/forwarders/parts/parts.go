package parts

type core struct{ n int }

func (c *core) Bump() int  { c.n++; return 1 }
func (c *core) Self() *int { return &c.n }

type Widget struct{ core }

type Open struct{ N int }

func (o *Open) Bump() int  { o.N++; return 1 }
func (o *Open) Self() *int { return &o.N }

type Outer struct{ Open }
