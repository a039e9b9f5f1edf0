package middle

import "probes/lazy/deep"

func Use() int {
	for i := 0; i < 3; i++ {
		defer func() {}()
	}
	return 1
}
func Deep() int {
	for i := 0; i < 3; i++ {
		defer func() {}()
	}
	return deep.Use()
}
