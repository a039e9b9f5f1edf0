package deep

import "probes/lazy/registry"

func init() { registry.Add("deep") }
func Use() int {
	for i := 0; i < 3; i++ {
		defer func() {}()
	}
	return 1
}
