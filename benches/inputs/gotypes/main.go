// Gotypes parses and type-checks standard packages with go/types, bodies included.
//
//	gotypes GOROOT PACKAGE...
package main

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
)

type library struct {
	context build.Context
	files   *token.FileSet
	checked map[string]*types.Package
}

func (l *library) Import(path string) (*types.Package, error) {
	if done, ok := l.checked[path]; ok {
		return done, nil
	}
	dir := filepath.Join(l.context.GOROOT, "src", path)
	if _, err := os.Stat(dir); err != nil {
		return l.Import("vendor/" + path)
	}
	listing, err := l.context.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	trees := make([]*ast.File, len(listing.GoFiles))
	for i, name := range listing.GoFiles {
		trees[i], err = parser.ParseFile(l.files, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
	}
	l.checked[path], err = (&types.Config{Importer: l}).Check(path, l.files, trees, nil)
	return l.checked[path], err
}

func main() {
	l := &library{build.Default, token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}}
	l.context.GOROOT, l.context.CgoEnabled = os.Args[1], false
	l.context.BuildTags = []string{"purego", "math_big_pure_go"}
	for _, path := range os.Args[2:] {
		if _, err := l.Import(path); err != nil {
			panic(err)
		}
	}
}
