package runtime

// The assembly of golang.org/x/sys/cpu. zhbox's processor has only what every amd64 has, so libraries that ask take
// their portable code.

import _ "unsafe"

//go:linkname cpuid golang.org/x/sys/cpu.cpuid
func cpuid(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32) {
	const highestLeaf, sse2 = 1, 1 << 26
	if leaf == 0 {
		return highestLeaf, 0, 0, 0
	}
	return 0, 0, 0, sse2
}
