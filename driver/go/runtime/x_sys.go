package runtime

// The assembly of golang.org/x/sys/cpu. zhbox's processor has no optional features, so libraries that ask take
// their portable code.

import _ "unsafe"

//go:linkname cpuid golang.org/x/sys/cpu.cpuid
func cpuid(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32) { return }
