package chacha8rand

// block is assembly in Go, and the portable version views one array as another, which needs them inline.
// It makes four ChaCha8 blocks whose 32-bit words are interleaved.
func block(seed *[4]uint64, blocks *[32]uint64, counter uint32) {
	clear(blocks[:])
	for lane := range uint32(4) {
		x := []uint32{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, 12: counter + lane, 15: 0}
		for i, word := range seed {
			x[4+2*i], x[5+2*i] = uint32(word), uint32(word>>32)
		}
		for range 4 {
			for i := range 4 {
				mix(x, i, 4+i, 8+i, 12+i)
			}
			for i := range 4 {
				mix(x, i, 4+(i+1)%4, 8+(i+2)%4, 12+(i+3)%4)
			}
		}
		for i, word := range seed {
			x[4+2*i] += uint32(word)
			x[5+2*i] += uint32(word >> 32)
		}
		for i, word := range x {
			blocks[2*i+int(lane/2)] |= uint64(word) << (lane % 2 * 32)
		}
	}
}

func mix(x []uint32, a, b, c, d int) {
	x[a] += x[b]
	x[d] = rotate(x[d]^x[a], 16)
	x[c] += x[d]
	x[b] = rotate(x[b]^x[c], 12)
	x[a] += x[b]
	x[d] = rotate(x[d]^x[a], 8)
	x[c] += x[d]
	x[b] = rotate(x[b]^x[c], 7)
}

func rotate(x, by uint32) uint32 { return x<<by | x>>(32-by) }
