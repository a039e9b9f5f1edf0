package testing

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	_ "unsafe"
)

//go:linkname random runtime.rand
func random() uint64

// shuffle reorders the tests as -test.shuffle asks. A seed does not give the order that it gives in Go.
func (m *M) shuffle(setting string) error {
	if setting == "off" {
		return nil
	}
	seed, err := strconv.ParseInt(setting, 10, 64)
	if setting == "on" {
		seed = int64(random() >> 1)
	} else if err != nil {
		return fmt.Errorf(`-shuffle should be "off", "on", or an integer, not %q`, setting)
	}
	emit("", "-test.shuffle "+strconv.FormatInt(seed, 10)+"\n")
	permute(m.tests, uint64(seed))
	permute(m.benchmarks, uint64(seed))
	return nil
}

func permute[T any](items []T, state uint64) {
	for i := range items {
		state = state*6364136223846793005 + 1442695040888963407
		j := int(state>>33) % (i + 1)
		items[i], items[j] = items[j], items[i]
	}
}

// parseProcs reads -test.cpu: the values of GOMAXPROCS to run everything with.
func parseProcs(setting string) (procs []int, err error) {
	if setting == "" {
		return []int{runtime.GOMAXPROCS(0)}, nil
	}
	for _, item := range strings.Split(setting, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil || n <= 0 {
			return nil, fmt.Errorf("invalid value %q for -test.cpu", item)
		}
		procs = append(procs, n)
	}
	return procs, nil
}
