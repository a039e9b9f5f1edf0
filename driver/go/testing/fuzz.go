package testing

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
)

type InternalFuzzTarget struct {
	Name string
	Fn   func(f *F)
}

// F runs a fuzz test's seeds: those that it adds, and those in testdata/fuzz.
type F struct {
	common
	seeds [][]any
}

func (f *F) Add(args ...any) { f.seeds = append(f.seeds, append([]any(nil), args...)) }

func (f *F) Fuzz(target any) {
	defer workFor(workFor(harness))
	fn := reflect.ValueOf(target)
	if fn.Kind() != reflect.Func || fn.Type().NumIn() < 2 || fn.Type().In(0) != reflect.TypeFor[*T]() {
		panic("testing: a fuzz target is a function of a *T and at least one more argument")
	}
	for i, seed := range f.seeds {
		f.runSeed("seed#"+strconv.Itoa(i), fn, seed)
	}
	dir := "testdata/fuzz/" + f.name
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		seed, err := readSeed(dir+"/"+entry.Name(), fn.Type())
		if err != nil {
			f.Fatalf("%s/%s: %v", dir, entry.Name(), err)
		}
		f.runSeed(entry.Name(), fn, seed)
	}
}

func (f *F) runSeed(name string, fn reflect.Value, seed []any) {
	t := new(T)
	args := []reflect.Value{reflect.ValueOf(t)}
	if want := fn.Type().NumIn() - 1; len(seed) != want {
		f.Fatalf("wrong number of values in corpus entry: %d, want %d", len(seed), want)
	}
	for i, value := range seed {
		if want := fn.Type().In(i + 1); reflect.TypeOf(value) != want {
			f.Fatalf("mismatched types in corpus entry: %T, want %v", value, want)
		}
		args = append(args, reflect.ValueOf(value))
	}
	f.runChild(&t.common, name, t, func(*T) { fn.Call(args) })
}

// readSeed reads a header line and then a conversion, such as int(7), for each parameter of the target.
func readSeed(path string, target reflect.Type) (seed []any, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(string(data), "\n")
	if strings.TrimSpace(lines[0]) != "go test fuzz v1" {
		return nil, errors.New("unknown encoding version")
	}
	for _, line := range lines[1:] {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		conversion, literal, _ := strings.Cut(line, "(")
		if len(seed)+1 == target.NumIn() || !strings.HasSuffix(literal, ")") {
			return nil, fmt.Errorf("unexpected line %q", line)
		}
		value, err := parseLiteral(conversion, literal[:len(literal)-1], target.In(len(seed)+1))
		if err != nil {
			return nil, err
		}
		seed = append(seed, reflect.ValueOf(value).Convert(target.In(len(seed)+1)).Interface())
	}
	return seed, nil
}

// parseLiteral gives a value that converts to the type.
func parseLiteral(conversion, literal string, typ reflect.Type) (any, error) {
	switch kind := typ.Kind(); {
	case kind == reflect.String || kind == reflect.Slice:
		return strconv.Unquote(literal)
	case kind == reflect.Bool:
		return strconv.ParseBool(literal)
	case strings.HasPrefix(literal, "'"):
		r, _, _, err := strconv.UnquoteChar(literal[1:], '\'')
		return r, err
	case conversion == "math.Float32frombits":
		bits, err := strconv.ParseUint(literal, 0, 32)
		return math.Float32frombits(uint32(bits)), err
	case conversion == "math.Float64frombits":
		bits, err := strconv.ParseUint(literal, 0, 64)
		return math.Float64frombits(bits), err
	case kind >= reflect.Float32:
		return strconv.ParseFloat(literal, typ.Bits())
	case kind >= reflect.Uint:
		return strconv.ParseUint(literal, 0, typ.Bits())
	}
	return strconv.ParseInt(literal, 0, typ.Bits())
}
