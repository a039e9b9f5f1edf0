// Files, directories and pipes, under the real package os.
// Converted code does the same.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	dir, err := os.MkdirTemp("", "files")
	check(err)
	defer os.RemoveAll(dir)
	check(os.Chdir(dir))
	check(os.MkdirAll("a b/é", 0o755))
	check(os.WriteFile("a b/é/f", []byte("hello"), 0o600))
	check(os.Symlink("a b/é/f", "link"))

	f, err := os.OpenFile("link", os.O_RDWR, 0)
	check(err)
	f.WriteAt([]byte("J"), 0)
	f.Seek(0, io.SeekEnd)
	f.WriteString(" there")
	check(f.Truncate(8))
	check(f.Close())
	text, _ := os.ReadFile("a b/é/f")
	fmt.Printf("%q %v\n", text, f.Close())

	check(os.Chtimes("link", time.Time{}, time.Unix(1e9, 5)))
	info, _ := os.Stat("link")
	fmt.Println(info.Mode(), info.Size(), info.ModTime().UTC())
	check(os.Rename("a b/é", "moved"))
	filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		fmt.Println(path, entry.Type())
		return err
	})
	_, err = os.Open("link")
	fmt.Println(err, os.Remove("moved"), os.Mkdir("moved", 0o700))

	r, w, _ := os.Pipe()
	r.SetReadDeadline(time.Now().Add(time.Millisecond))
	_, err = r.Read(make([]byte, 1))
	fmt.Println(errors.Is(err, os.ErrDeadlineExceeded))
	r.SetReadDeadline(time.Time{})
	go func() {
		w.Write(make([]byte, 200_000))
		w.Close()
	}()
	fmt.Println(io.Copy(io.Discard, r))
}
