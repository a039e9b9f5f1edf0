package blank

import "probes/lazy/registry"

func init() { registry.Add("blank") }
