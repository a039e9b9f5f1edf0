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
func (s *Setting) Value() string      { return debugSetting(s.Name()) }
func (s *Setting) String() string     { return s.Name() + "=" + s.Value() }
func (s *Setting) IncNonDefault()     {}

func (s *Setting) Name() string {
	if s.Undocumented() {
		return s.name[1:]
	}
	return s.name
}
