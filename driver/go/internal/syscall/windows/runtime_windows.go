package windows

// These are in gc's runtime. The performance counter is the virtual clock.

import _ "unsafe"

//go:linkname nanotime runtime.nanotime
func nanotime() int64

func GetSystemDirectory() string       { return `C:\Windows\System32\` }
func QueryPerformanceCounter() int64   { return nanotime() }
func QueryPerformanceFrequency() int64 { return 1e9 }
