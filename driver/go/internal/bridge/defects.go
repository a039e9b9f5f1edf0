package bridge

// The three ways in which go2cs's reflection is not Go's. Those of its later releases are not known.

import "internal/zhbox"

// FixesTypes reports whether a type keeps its name, and the lengths of its arrays.
func FixesTypes() bool { return !isModelled || zhbox.Rule("fix-reflect-types") }

// FixesGaps reports whether all of reflect's functions work.
func FixesGaps() bool { return !isModelled || zhbox.Rule("fix-reflect-gaps") }

// FixesChecks reports whether reflect refuses what Go's does, in Go's words.
func FixesChecks() bool { return !isModelled || zhbox.Rule("fix-reflect-checks") }
