//go:build !go1.24

package bridge

// isModelled reports whether this package stands for the C# that go2cs has for this release of Go.
const isModelled = true
