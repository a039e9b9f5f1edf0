package testing

import (
	"fmt"
	"internal/zhbox"
	"strconv"
	"strings"
)

// procCounts is the value of -test.cpu: the GOMAXPROCS of each round of tests.
type procCounts []int

func (p *procCounts) String() string { return "" }

func (p *procCounts) Set(text string) error {
	for _, field := range strings.Split(text, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || n < 1 {
			return fmt.Errorf("%q is not a positive integer", field)
		}
		*p = append(*p, n)
	}
	return nil
}

// shuffling is the value of -test.shuffle. A seed gives one order, though not the one that Go gives.
type shuffling struct {
	on   bool
	seed int64
}

func (s *shuffling) String() string { return "off" }

func (s *shuffling) Set(text string) (err error) {
	s.on, s.seed = text != "off", int64(zhbox.Seed())
	if s.on && text != "on" {
		s.seed, err = strconv.ParseInt(text, 10, 64)
	}
	return err
}

func (s *shuffling) apply(tests []InternalTest) {
	if !s.on {
		return
	}
	emit("", "-test.shuffle "+strconv.FormatInt(s.seed, 10)+"\n")
	state := uint64(s.seed)
	for i := len(tests) - 1; i > 0; i-- {
		state = state*6364136223846793005 + 1442695040888963407
		j := (state >> 33) % uint64(i+1)
		tests[i], tests[j] = tests[j], tests[i]
	}
}
