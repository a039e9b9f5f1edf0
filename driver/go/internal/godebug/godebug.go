// Package godebug replaces Go's whole, as go2cs's does. The real one fills a concurrent cache from the
// runtime at every start, for the sake of bisection and metrics that zhbox does not have.
package godebug

import (
	"internal/zhbox"
	_ "unsafe"
)

//go:linkname debugSetting runtime.debugSetting
func debugSetting(name string) string

type Setting struct {
	name string
}

func New(name string) *Setting {
	zhbox.ChargeBox[Setting]()
	return &Setting{name}
}

func (s *Setting) Undocumented() bool { return s.name != "" && s.name[0] == '#' }

//zhbox:box-receiver
func (s *Setting) String() string { return s.Name() + "=" + s.Value() }

//zhbox:box-receiver
func (s *Setting) IncNonDefault() {}

func (s *Setting) Name() string {
	if s.Undocumented() {
		return s.name[1:]
	}
	return s.name
}

// Value costs what it does in go2cs, which turns the name into a .NET string and back to look it up in a
// table, and does the same with the value.
//
//zhbox:box-receiver
func (s *Setting) Value() string {
	value := debugSetting(s.Name())
	zhbox.ChargeOpaque("a .NET string")
	zhbox.ChargeText(len(s.Name()))
	zhbox.ChargeText(len(value))
	if !s.Undocumented() {
		zhbox.ChargeElement[[]Setting]()
	}
	return value
}
