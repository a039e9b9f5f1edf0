package typed

import "probes/lazy/registry"

type T struct{ N int }

func init() { registry.Add("typed") }
