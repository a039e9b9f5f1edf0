// A panic prints an unsigned index or bound as it is, and a shift panics after its map has gained the key.
package main

import "fmt"

var (
	far   uint64 = 1 << 63
	below        = -1
	sink  int
)

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	s, a, text, rows := []int{1}, [2]int{}, "ab", [][]int{{1}}
	try(func() { sink = s[far] })
	try(func() { s[uintptr(far)+1] = 0 })
	try(func() { sink = a[uint(far)] })
	try(func() { sink = int(text[far+1]) })
	try(func() { _ = &s[far] })
	try(func() { sink = rows[below][far>>63] })
	try(func() { sink = rows[0][far|1] })
	try(func() { sink = s[int(far)] })
	try(func() { sink = len(s[:far+5]) })
	try(func() { sink = len(s[far:]) })
	try(func() { sink = len(s[far:below]) })
	try(func() { sink = len(s[:1:far]) })
	try(func() { sink = len(a[far : far+1]) })
	try(func() { sink = len(text[:far]) })

	m, zero := map[int]int{}, 0
	try(func() { m[1] <<= below })
	try(func() { m[2] >>= below })
	try(func() { m[3] /= zero })
	fmt.Println(m)
}
