package p

import "unsafe"

// A map literal with two equal keys is an error, so each of these conditions must be true.
var (
	_ = map[bool]int{false: 0, 1<<100>>98 == 4: 0}
	_ = map[bool]int{false: 0, 7/2 == 3 && 7/2.0 == 3.5 && -7%3 == -1: 0}
	_ = map[bool]int{false: 0, 0.1+0.2 == 0.3 && float64(0.1)+0.2 != 0.3: 0}
	_ = map[bool]int{false: 0, ^uint8(1) == 254 && ^1 == -2 && -1>>70 == -1: 0}
	_ = map[bool]int{false: 0, 0x1.8p1 == 3 && 0o17 == 017 && 0b1_1 == 3 && 17i == 17i: 0}
	_ = map[bool]int{false: 0, (1+2i)*(3-1i) == 5+5i && real(1/2i) == 0 && imag(complex(1, 2)) == 2: 0}
	_ = map[bool]int{false: 0, float64(1e600000000/1e599999999) == 10: 0}
	_ = map[bool]int{false: 0, string(rune(0x4e16)) == "\u4e16" && len("\xff世") == 4 && '\377' == 255: 0}
	_ = map[bool]int{false: 0, min(1, 2.5, 'a') == 1 && max("a", "b") == "b": 0}
	_ = map[bool]int{false: 0, len([...]int{5: 1, 2}) == 7 && KB == 1024 && MB == 1<<20: 0}
	_ = map[bool]int{false: 0, unsafe.Sizeof(padded{}) == 24 && unsafe.Offsetof(padded{}.c) == 4: 0}
)

const (
	_ = 1 << (10 * iota)
	KB
	MB
)

type padded struct {
	b byte
	c complex64
	n int64
}

func shifts(s uint, a []int) (uint8, bool, any) {
	var wide int64 = 1.0<<s + 1
	return 1 << s, 1<<s == wide && !(s < 2), a[1.0<<s]
}
