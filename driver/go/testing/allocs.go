package testing

import "internal/zhbox"

// AllocsPerRun answers as go2cs's does: with the objects that its counter saw, or with bytes if it saw none.
func AllocsPerRun(runs int, f func()) (avg float64) {
	test := runningTest()
	if zhbox.Rule("go") {
		if test != nil {
			zhbox.Event("unmetered", test.name, "", 0)
			test.Skip("zhbox does not model gc's allocations, which testing.AllocsPerRun counts under --rules go")
		}
		zhbox.Unsupported("testing.AllocsPerRun under --rules go")
	}
	label := ""
	if test != nil {
		label = test.name
	}
	f()
	countedBefore, bytesBefore := zhbox.Meters()
	bill(label, runs, f)
	counted, bytes := zhbox.Meters()
	counted, bytes = counted-countedBefore, bytes-bytesBefore
	switch {
	case bytes == 0:
		return 0
	case counted == 0:
		return float64(max(1, bytes/uint64(runs)))
	}
	return float64(max(1, counted/uint64(runs)))
}

// bill closes the bill even if f does not return.
func bill(label string, runs int, f func()) {
	defer zhbox.EndBill(label, "", runs)
	zhbox.BeginBill()
	for range runs {
		f()
	}
}
