package zhbox

// Distrust puts all that follows in doubt, results too, at the line of the nearest caller that is no replacement.
func Distrust(reason string) {
	const builtIn, deepest = "<zhbox>/", 32
	if Rule("go") {
		return
	}
	pcs := make([]uintptr, deepest)
	for _, pc := range pcs[:Callers(-1, 0, pcs)] {
		_, file, line, _, isWrapper, _ := FrameInfo(pc)
		if line > 0 && !isWrapper && (len(file) < len(builtIn) || file[:len(builtIn)] != builtIn) {
			Event("distrust", file, reason, int64(line))
			return
		}
	}
}
