package syscall

// The command line and the environment of the emulated Windows.

import _ "unsafe"

//go:linkname hostArguments runtime.args
func hostArguments() []string

//go:linkname hostEnvironment runtime.environ
func hostEnvironment() []string

func commandLine() string { return makeCmdLine(hostArguments()) }

type variable struct{ name, value string }

var environment = inheritedEnvironment()

func inheritedEnvironment() []variable {
	all := []variable{{"SystemRoot", `C:\Windows`}, {"TMP", temporaryDirectory}, {"TEMP", temporaryDirectory}}
	for _, entry := range hostEnvironment() {
		for i := 1; i < len(entry); i++ {
			if entry[i] == '=' {
				all = append(all, variable{entry[:i], entry[i+1:]})
				break
			}
		}
	}
	return all
}

// folded is a name as Windows compares it.
func folded(name string) string {
	letters := []byte(name)
	for i, c := range letters {
		if 'a' <= c && c <= 'z' {
			letters[i] -= 'a' - 'A'
		}
	}
	return string(letters)
}

func findVariable(name string) int {
	for i, v := range environment {
		if folded(v.name) == folded(name) {
			return i
		}
	}
	return -1
}

func setVariable(name, value string, present bool) {
	for i := findVariable(name); i >= 0; i = findVariable(name) {
		environment = append(environment[:i], environment[i+1:]...)
	}
	if present {
		environment = append(environment, variable{name, value})
	}
}

func environmentBlock() (block string) {
	for _, v := range environment {
		block += v.name + "=" + v.value + "\x00"
	}
	return block
}
