package testing

import (
	"io"
	"os"
	"slices"
	"strings"
)

type InternalExample struct {
	Name      string
	F         func()
	Output    string
	Unordered bool
}

func (e InternalExample) run(t *T) {
	workFor(harness)
	got, want := strings.TrimSpace(captureStdout(t, e.F)), strings.TrimSpace(e.Output)
	label := "want"
	if e.Unordered {
		label = "want (unordered)"
	}
	if e.comparable(got) != e.comparable(want) {
		t.output = append(t.output, "got:\n"+got+"\n"+label+":\n"+want+"\n"...)
		t.Fail()
	}
}

func (e InternalExample) comparable(output string) string {
	if !e.Unordered {
		return output
	}
	lines := strings.Split(output, "\n")
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func captureStdout(t *T, f func()) (output string) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	captured := make(chan []byte, 1)
	go func() {
		all, _ := io.ReadAll(r)
		r.Close()
		captured <- all
	}()
	stdout := os.Stdout
	os.Stdout = w
	t.Cleanup(func() { os.Stdout = stdout })
	defer func() {
		workFor(harness)
		w.Close()
		output = string(<-captured)
	}()
	workFor(t.account)
	f()
	return
}
