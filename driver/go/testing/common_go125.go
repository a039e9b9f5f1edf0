//go:build go1.25

package testing

import (
	"io"
	"strings"
	_ "unsafe"
)

type since125 interface {
	ArtifactDir() string
	Attr(key, value string)
	Output() io.Writer
}

func (c *common) ArtifactDir() string { return c.TempDir() }

func (c *common) Attr(key, value string) {
	if options.verbose.on {
		c.emit("=== ATTR  " + c.name + " " + key + " " + value + "\n")
	}
}

func (c *common) Output() io.Writer {
	w := &lineWriter{test: c}
	c.Cleanup(func() {
		if w.partial != "" {
			w.Write([]byte{'\n'})
		}
	})
	return w
}

type lineWriter struct {
	test    *common
	partial string
}

func (w *lineWriter) Write(p []byte) (int, error) {
	defer workFor(workFor(harness))
	lines := strings.Split(w.partial+string(p), "\n")
	w.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		w.test.write("    " + line + "\n")
	}
	return len(p), nil
}

// checkParallel is for package testing/cryptotest.
func checkParallel(t *T) { t.changeProcess() }

// inBubble runs f with cleanups and a context of its own, which end inside the bubble.
//
//go:linkname inBubble testing/synctest.testingSynctestTest
func inBubble(t *T, f func(*T)) bool {
	cleanups, outer := t.cleanups, t.extras
	t.cleanups, t.extras, t.bubbled = nil, extras{}, true
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer t.runCleanups()
		f(t)
	}()
	<-done
	t.cleanups, t.extras, t.bubbled, t.returned = cleanups, outer, false, false
	return !t.failed
}

// See forward.go.

func (t *T) ArtifactDir() string    { return t.common.ArtifactDir() }
func (t *T) Attr(key, value string) { t.common.Attr(key, value) }
func (t *T) Output() io.Writer      { return t.common.Output() }

func (b *B) ArtifactDir() string    { return b.common.ArtifactDir() }
func (b *B) Attr(key, value string) { b.common.Attr(key, value) }
func (b *B) Output() io.Writer      { return b.common.Output() }
