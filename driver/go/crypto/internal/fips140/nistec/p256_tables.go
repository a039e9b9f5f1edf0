package nistec

import (
	"crypto/internal/fips140deps/byteorder"
	"internal/zhbox"
)

// The real init views bytes as tables of points. That needs arrays that lie inside their owners, so
// elsewhere the points are decoded, as in go2cs.
func init() {
	if zhbox.Rule("inline-arrays") {
		return
	}
	rest := p256PrecomputedEmbed[:]
	limb := func() (value uint64) {
		value, rest = byteorder.LEUint64(rest), rest[8:]
		return value
	}
	p256GeneratorTables = new([43]p256AffineTable)
	for i := range p256GeneratorTables {
		for j := range len(p256AffineTable{}) {
			point := &p256GeneratorTables[i][j]
			point.x.SetLimbs(limb(), limb(), limb(), limb())
			point.y.SetLimbs(limb(), limb(), limb(), limb())
		}
	}
}
