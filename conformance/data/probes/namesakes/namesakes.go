// Package namesakes has functions and methods of one name, which are overloads in C#.
package namesakes

import "sort"

type sizer interface{ size() int }
type box struct{ n int }
type cell struct{ n int }

func (b box) size() int   { return b.n }
func (c *cell) size() int { return c.n }

func measure(s sizer) int    { return 1 }
func (b box) measure() int   { return 2 }
func (c *cell) measure() int { return 3 }

func show(v any) int        { return 1 }
func (b box) show() int     { return 2 }
func (c *cell) show() int   { return 3 }
func add(v any, n int) int  { return 1 }
func (b box) add(n int) int { return 2 }
func all(vs ...any) int     { return 1 }
func (b box) all() int      { return 2 }
func each[T any](v T) int   { return 1 }
func (b box) each() int     { return 2 }

type list []int

func total(s []int) int   { return 1 }
func (l list) total() int { return 2 }

type pin struct{ n int }

var pinned *pin

func keep(v any) int     { return 1 }
func (p *pin) keep() int { pinned = p; return 2 }

func ProbeValue() int          { return measure(box{}) }
func ProbePointer() int        { return measure(&cell{}) }
func ProbePointerToValue() int { return measure(&box{}) }
func ProbeInterface() int      { var s sizer = box{}; return measure(s) }
func ProbeAny() int            { return show(box{}) }
func ProbeAnyPointer() int     { return show(&cell{}) }
func ProbeAnyOfPointee() int   { var c cell; return show(c) }
func ProbeAnyBoxMethod() int   { return keep(&pin{}) }
func ProbeSecond() int         { return add(box{}, 1) }
func ProbeVariadic() int       { return all(box{}) }
func ProbeVariadicTwo() int    { return all(box{}, 1) }
func ProbeGeneric() int        { return each(box{}) }
func ProbeUnderlying() int     { return total(list{}) }
func ProbeStable() int         { s := sort.IntSlice{2, 1}; sort.Stable(s); return s[0] }
func ProbeReverse() int        { s := sort.IntSlice{1, 2}; sort.Sort(sort.Reverse(s)); return s[0] }
func ProbeStrings() int        { s := []string{"b", "a"}; sort.Strings(s); return int(s[0][0]) }
