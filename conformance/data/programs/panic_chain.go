// A fatal panic lists those before it.
package main

import "errors"

type Code int8

func main() {
	defer func() {
		var p *int
		*p = 1
	}()
	defer panic(1.5)
	defer func() {
		recover()
		panic(Code(-3))
	}()
	defer panic("two\nlines")
	panic(errors.New("first"))
}
