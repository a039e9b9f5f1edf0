// Converted code does the same.
package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var fd = must(syscall.InotifyInit1(syscall.IN_NONBLOCK))

func describe(events []byte) (text string) {
	for len(events) > 0 {
		word := func(i int) uint32 { return binary.LittleEndian.Uint32(events[4*i:]) }
		end := syscall.SizeofInotifyEvent + word(3)
		name := strings.TrimRight(string(events[syscall.SizeofInotifyEvent:end]), "\x00")
		text += fmt.Sprintf(" [%d %#x %t %s]", word(0), word(1), word(2) != 0, name)
		events = events[end:]
	}
	return text
}

func after(what string, err error) {
	buffer := make([]byte, 4096)
	n, _ := syscall.Read(fd, buffer)
	fmt.Printf("%s: %v%s\n", what, err, describe(buffer[:max(n, 0)]))
}

func watch(path string, mask uint32) {
	number, err := syscall.InotifyAddWatch(fd, path, mask)
	fmt.Println("watch", path, number, err)
}

func main() {
	root := must(os.MkdirTemp("", "inotify"))
	defer os.RemoveAll(root)
	os.Chdir(root)
	watch("missing", syscall.IN_ALL_EVENTS)
	watch(".", syscall.IN_ALL_EVENTS)
	after("create", os.WriteFile("a", []byte("text"), 0o600))
	watch("a", syscall.IN_ALL_EVENTS|syscall.IN_ONLYDIR)
	watch("a", syscall.IN_ATTRIB)
	watch("a", syscall.IN_ALL_EVENTS&^syscall.IN_ATTRIB|syscall.IN_MASK_ADD)
	_, err := os.ReadFile("a")
	after("read", err)
	after("symlink", os.Symlink("a", "a-link-with-a-long-name"))
	after("chmod", os.Chmod("a-link-with-a-long-name", 0o400))
	after("chmod", os.Chmod("a", 0o600))
	after("truncate", os.Truncate("a", 1))
	after("link", os.Link("a", "b"))
	after("unlink", os.Remove("b"))
	after("mkdir", os.Mkdir("d", 0o700))
	watch("d/", syscall.IN_MOVE|syscall.IN_DELETE_SELF)
	after("rename", os.Rename("a", "d/c"))
	file := must(os.OpenFile("d/c", os.O_WRONLY, 0))
	file.WriteString("x")
	file.WriteAt([]byte("y"), 3)
	after("write twice", nil)
	after("remove while open", os.Remove("d/c"))
	after("close", file.Close())
	after("rmdir", os.Remove("d"))

	watch(".", syscall.IN_CREATE|syscall.IN_ONESHOT)
	os.Mkdir("e", 0o700)
	after("once", os.Mkdir("f", 0o700))
	watch("e", syscall.IN_CREATE)
	_, err = syscall.InotifyRmWatch(fd, 4)
	after("unwatch", err)
	_, err = syscall.InotifyRmWatch(fd, 4)
	after("unwatch again", err)

	watch("f", syscall.IN_CREATE)
	time.AfterFunc(time.Millisecond, func() { os.Mkdir("f/late", 0o700) })
	buffer := make([]byte, 64)
	fmt.Println("wait" + describe(buffer[:must(os.NewFile(uintptr(fd), "inotify").Read(buffer))]))
}
