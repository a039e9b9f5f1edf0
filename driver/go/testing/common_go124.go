//go:build go1.24

package testing

import (
	"context"
	"os"
)

type since124 interface {
	Chdir(dir string)
	Context() context.Context
}

type extras struct {
	context    context.Context
	endContext func()
	ended      bool
}

func (e *extras) cancel() {
	if e.ended = true; e.endContext != nil {
		e.endContext()
	}
}

func (c *common) Context() context.Context {
	if c.context == nil {
		if c.context, c.endContext = context.WithCancel(context.Background()); c.ended {
			c.endContext()
		}
	}
	return c.context
}

func (c *common) Chdir(dir string) {
	defer workFor(workFor(harness))
	c.changeProcess()
	previous, err := os.Getwd()
	if err == nil {
		err = os.Chdir(dir)
	}
	if err == nil && !os.IsPathSeparator(dir[0]) {
		dir, err = os.Getwd()
	}
	if err != nil {
		c.Fatal(err)
	}
	c.Setenv("PWD", dir)
	c.Cleanup(func() {
		defer workFor(workFor(harness))
		os.Chdir(previous)
	})
}

func (b *B) Loop() bool { return b.loop() }

// See forward.go.

func (t *T) Chdir(dir string)         { t.common.Chdir(dir) }
func (t *T) Context() context.Context { return t.common.Context() }

func (b *B) Chdir(dir string)         { b.common.Chdir(dir) }
func (b *B) Context() context.Context { return b.common.Context() }
