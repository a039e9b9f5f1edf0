package testing

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// matchPattern reports whether a regular expression matches, or what is wrong with it. It is an
// intrinsic, since loading package regexp would slow every start.
func matchPattern(pattern, text string) (matches bool, problem string)

// A pattern is a list of alternatives, each with a regular expression for each level of a test's name.
type pattern [][]string

// parsePattern cuts at each slash and bar that is not escaped, in brackets or in parentheses.
func parsePattern(flag, text string) (alternatives pattern) {
	if text == "" {
		return nil
	}
	var levels []string
	start, brackets, parentheses := 0, 0, 0
	cut := func(end int) {
		level := printable(text[start:end])
		if _, problem := matchPattern(level, ""); problem != "" {
			fmt.Fprintf(os.Stderr, "testing: invalid regexp for element %d of %s (%q): %s\n", len(levels), flag, level, problem)
			os.Exit(1)
		}
		levels, start = append(levels, level), end+1
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[':
			brackets++
		case brackets > 0:
			if c == ']' {
				brackets--
			}
		case c == '(':
			parentheses++
		case c == ')':
			parentheses--
		case parentheses == 0 && c == '/':
			cut(i)
		case parentheses == 0 && c == '|':
			cut(i)
			alternatives, levels = append(alternatives, levels), nil
		}
	}
	cut(len(text))
	return append(alternatives, levels)
}

// match is partial if the pattern has more levels than the name.
func (p pattern) match(name string) (matches, partial bool) {
	if p == nil {
		return false, false
	}
	parts := strings.Split(name, "/")
alternatives:
	for _, levels := range p {
		for i := range min(len(parts), len(levels)) {
			if ok, _ := matchPattern(levels[i], parts[i]); !ok {
				continue alternatives
			}
		}
		return true, len(parts) < len(levels)
	}
	return false, false
}

// A filter chooses tests by name.
type filter struct {
	wanted, skipped pattern
}

func newFilter(flag, wanted, skipped string) filter {
	return filter{parsePattern(flag, wanted), parsePattern("-test.skip", skipped)}
}

func (f filter) allows(name string) (allowed, partial bool) {
	if skip, partial := f.skipped.match(name); skip && !partial {
		return false, false
	}
	if f.wanted == nil {
		return true, false
	}
	return f.wanted.match(name)
}

// printable turns spaces into underscores, and escapes what cannot be seen.
func printable(name string) string {
	var out []byte
	for _, r := range name {
		switch {
		case r > ' ' && r < 0x7f:
			out = append(out, byte(r))
		case r >= 0x2000 && r <= 0x200a || strings.ContainsRune(" \t\n\v\f\r\u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u3000", r):
			out = append(out, '_')
		case strconv.IsPrint(r):
			out = append(out, string(r)...)
		default:
			quoted := strconv.QuoteRune(r)
			out = append(out, quoted[1:len(quoted)-1]...)
		}
	}
	return string(out)
}

// A suite is what the tests of one run share.
type suite struct {
	filter
	// uses counts the tests that have asked for each name.
	uses map[string]int
	// running holds a token for each test that is not waiting for its turn.
	running  chan struct{}
	failures int
	// A suite that a test runs for itself has somewhere to print, and notes a feature that it lacked.
	nestedOutput *os.File
	lacked       string
}

func newSuite(flag, wanted string) *suite {
	s := &suite{filter: newFilter(flag, wanted, options.skip), uses: map[string]int{}}
	s.running = make(chan struct{}, max(options.parallel, 1))
	s.running <- struct{}{}
	return s
}

// fullName gives a subtest a name that no other has.
func (s *suite) fullName(parent, name string) string {
	if parent == "" {
		return name
	}
	base := parent + "/" + printable(name)
	for {
		n := s.uses[base]
		s.uses[base]++
		if n == 0 && name != "" {
			return base
		}
		if numbered := fmt.Sprintf("%s#%02d", base, n); s.uses[numbered] == 0 {
			s.uses[numbered]++
			return numbered
		}
	}
}
