package constant

import "probes/lazy/registry"

const K = 3

func init() { registry.Add("constant") }
