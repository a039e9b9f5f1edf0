// Package comparisons compares and hashes named values, and what interfaces hold.
package comparisons

import "math"

type color bool
type label string
type point struct{ x, y int }
type tagged struct {
	name label
	v    any
}
type link *int

const black, red color = true, false
const first, second label = "a", "b"

var shade = black
var name = first
var one = 1
var target link = &one
var points = [2]any{point{1, 2}, point{1, 2}}
var labels = [2]any{first, first}
var shades = [2]any{black, black}
var tags = [2]any{tagged{first, 1}, tagged{first, 1}}
var arrays = [2]any{[2]int{1, 2}, [2]int{1, 2}}
var links = [2]any{target, target}
var texts = [2]any{"a", "a"}

func ProbeBoolConstant() int { return bit(shade == black) }
func ProbeBoolLiteral() int  { return bit(shade == true) }
func ProbeBoolNot() int      { return bit(shade != red) }
func ProbeBoolSwitch() int {
	switch shade {
	case red:
		return 1
	case black:
		return 2
	}
	return 0
}
func ProbeStringSwitch() int {
	switch name {
	case second:
		return 1
	case first:
		return 2
	}
	return 0
}
func ProbeConstants() int     { return bit(first == second) }
func ProbeBoolConstants() int { return bit(black == red) }
func ProbeAnyStructs() int    { return bit(points[0] == points[1]) }
func ProbeAnyLabels() int     { return bit(labels[0] == labels[1]) }
func ProbeAnyShades() int     { return bit(shades[0] == shades[1]) }
func ProbeAnyNested() int     { return bit(tags[0] == tags[1]) }
func ProbeAnyArrays() int     { return bit(arrays[0] == arrays[1]) }
func ProbeAnyLinks() int      { return bit(links[0] == links[1]) }
func ProbeAnyTexts() int      { return bit(texts[0] == texts[1]) }

type words []uint

var left, right = words{1}, words{2}
var bare = []uint{1}

func ProbeNamedElements() int { return bit(&left[0] == &right[0]) }
func ProbeOneNamed() int      { return bit(&left[0] == &bare[0]) }

type pointKey struct{ x, y int }
type empty struct{}

var anyKeys = map[any]int{pointKey{1, 2}: 1, first: 2, 3: 3, "s": 4, empty{}: 5, tagged{first, 1}: 6}
var three any = 3
var nan = math.NaN()

func find(key any) int        { return anyKeys[key] }
func ProbeKeyStruct() int     { return find(pointKey{1, 2}) }
func ProbeKeyStructMiss() int { return find(pointKey{1, 3}) }
func ProbeKeyLabel() int      { return find(first) }
func ProbeKeyInt() int        { return find(3) }
func ProbeKeyString() int     { return find("s") }
func ProbeKeyEmpty() int      { return find(empty{}) }
func ProbeKeyNested() int     { return find(tagged{first, 1}) }
func ProbeKeySame() int       { m := map[any]int{}; m[three] = 1; return m[three] }
func ProbeKeyRanged() (n int) {
	for k := range anyKeys {
		n += anyKeys[k]
	}
	return n
}
func ProbeKeyNil() int { m := map[any]int{}; m[nil] = 1; return m[nil] }
func ProbeKeyNaN() int { m := map[any]int{}; m[nan] = 1; m[nan] = 1; m[nan] = 1; return len(m) }

var emptyKeys = map[empty]int{{}: 1}
var shadeKeys = map[color]int{black: 1}
var longKeys = map[[11]byte]int{{1}: 1}

func ProbeKeyEmptyStruct() int { return emptyKeys[empty{}] }
func ProbeKeyShade() int       { return shadeKeys[shade] }
func ProbeKeyLongHit() int     { return longKeys[[11]byte{1}] }

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
