//go:build go1.24 && !go1.25

package maphash

// This only speaks to gc's escape analysis, and its real body panics.
func escapeForHash[T comparable](v T) {}
