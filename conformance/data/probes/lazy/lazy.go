// Package lazy counts the packages whose init has run.
package lazy

import (
	_ "probes/lazy/blank"
	"probes/lazy/constant"
	"probes/lazy/middle"
	"probes/lazy/registry"
	"probes/lazy/typed"
	"probes/lazy/unused"
)

var never bool

func ProbeA() int { return registry.Count }
func ProbeB() int { return registry.Count + constant.K*0 }
func ProbeC() int {
	if never {
		return unused.Use()
	}
	return registry.Count
}
func ProbeD() int { middle.Use(); return registry.Count }
func ProbeE() int { var t typed.T; t.N++; return registry.Count * t.N }
func ProbeF() int { middle.Deep(); return registry.Count }
func ProbeG() int { unused.Use(); return registry.Count }
