// Hello measures the start of a program that imports fmt.
package main

import "fmt"

func main() { fmt.Println("hello") }
