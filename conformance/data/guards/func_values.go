// A function that is used as a value keeps its boxes, and works when it is called by name too.
package main

func increment(p *int) { *p++ }
func double(p *int)    { *p *= 2 }

var hook = increment

func apply(f func(*int), p *int) { f(p) }

func main() {
	x := 1
	hook(&x)
	increment(&x)
	apply(double, &x)
	double(&x)
	println(x)
}
