//go:build go1.26

package abi

// This only speaks to gc's escape analysis, and its body must never run.
func EscapeNonString[T any](v T) {}
