package runtime

import (
	"internal/zhbox"
	_ "unsafe"
)

// split cuts text after each zero byte.
func split(text string) (items []string) {
	start := 0
	for i := 0; i < len(text); i++ {
		if text[i] == 0 {
			items = append(items, text[start:i])
			start = i + 1
		}
	}
	return items
}

//go:linkname args os.runtime_args
func args() []string { return split(zhbox.Args()) }

//go:linkname environ syscall.runtime_envs
func environ() []string { return split(zhbox.Environ()) }

var (
	godebug     string
	godebugRead bool
)

//go:linkname setenv syscall.runtimeSetenv
func setenv(key, value string) {
	if key == "GODEBUG" {
		godebug, godebugRead = value, true
	}
}

//go:linkname unsetenv syscall.runtimeUnsetenv
func unsetenv(key string) { setenv(key, "") }

//go:linkname clearenv syscall.runtimeClearenv
func clearenv(map[string]int) { unsetenv("GODEBUG") }

// debugSetting is the last value that GODEBUG gives to the name.
func debugSetting(name string) string {
	if !godebugRead {
		godebugRead = true
		for _, variable := range environ() {
			if hasPrefix(variable, "GODEBUG=") {
				godebug = variable[len("GODEBUG="):]
			}
		}
	}
	end := len(godebug)
	for i := end; i >= 0 && end > 0; i-- {
		if i > 0 && godebug[i-1] != ',' {
			continue
		}
		if item := godebug[i:end]; hasPrefix(item, name) && hasPrefix(item[len(name):], "=") {
			return item[len(name)+1:]
		}
		end = i - 1
	}
	return ""
}
