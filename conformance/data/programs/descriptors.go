// Descriptors name files and not paths. Locks, the umask, named pipes and mapped files.
// Converted code does the same.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
	"unsafe"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func mode(name string) fs.FileMode { return must(os.Lstat(name)).Mode() }
func text(name string) string      { return string(must(os.ReadFile(name))) }

func main() {
	dir := must(os.MkdirTemp("", "descriptors"))
	defer os.RemoveAll(dir)
	for _, part := range []func(){masks, renames, workingFolders, locks, duplicates, namedPipes, readiness, mappings, copies, errs} {
		check(os.Chdir(must(os.MkdirTemp(dir, ""))))
		part()
	}
}

func masks() {
	for _, mask := range []int{0, 0o077, 0o022} {
		syscall.Umask(mask)
		name := fmt.Sprint(mask)
		check(os.WriteFile(name, nil, 0o666))
		check(os.Mkdir(name+"d", 0o777))
		check(syscall.Mkfifo(name+"p", 0o666))
		fmt.Println("umask", syscall.Umask(0), mode(name), mode(name+"d"), mode(name+"p"))
		check(os.WriteFile(name, nil, 0o777))
		fmt.Println("  written again", mode(name))
	}
	syscall.Umask(0o022)
}

func renames() {
	f := must(os.Create("a"))
	check(os.Rename("a", "b"))
	check(os.WriteFile("a", nil, 0o644))
	check(f.Chmod(0o600))
	fmt.Println("chmod", mode("a"), mode("b"))
	check(os.Remove("b"))
	changed := f.Chmod(0o400)
	fmt.Println("removed", changed, must(f.Stat()).Mode(), f.Chown(-1, -1), f.Sync())

	check(os.Mkdir("d", 0o755))
	check(os.WriteFile("d/x", nil, 0o644))
	check(os.WriteFile("d/old", nil, 0o644))
	d := must(os.Open("d"))
	check(os.Rename("d", "e"))
	check(os.Mkdir("d", 0o755))
	check(os.WriteFile("d/x", nil, 0o644))
	check(syscall.Unlinkat(int(d.Fd()), "x"))
	fmt.Println("unlinkat", must(filepath.Glob("*/*")), must(d.Readdirnames(-1)))
	check(d.Chdir())
	fmt.Println("fchdir", filepath.Base(must(syscall.Getwd())))

	check(os.WriteFile("closed", nil, 0))
	changed = os.Chtimes("closed", time.Unix(5, 0), time.Unix(7, 0))
	fmt.Println("times", changed, must(os.Stat("closed")).ModTime().Unix())
	changed = syscall.Futimes(int(d.Fd()), []syscall.Timeval{{}, {Sec: 9, Usec: 1}})
	fmt.Println("futimes", changed, must(d.Stat()).ModTime().UnixNano())
}

func workingFolders() {
	check(os.Mkdir("before", 0o755))
	check(os.Chdir("before"))
	check(os.Rename("../before", "../after"))
	check(os.WriteFile("f", []byte("here"), 0o644))
	fmt.Println("renamed", filepath.Base(must(os.Getwd())), text("../after/f"))
	check(os.RemoveAll("../after"))
	_, err := os.Getwd()
	fmt.Println("removed", err, os.WriteFile("f", nil, 0o644))
}

func locks() {
	a, b := must(os.Create("lock")), must(os.Open("lock"))
	flock := func(f *os.File, how int) error { return syscall.Flock(int(f.Fd()), how) }
	fmt.Println("shared", flock(a, syscall.LOCK_SH), flock(b, syscall.LOCK_SH|syscall.LOCK_NB), flock(b, syscall.LOCK_UN))
	fmt.Println("exclusive", flock(a, syscall.LOCK_EX), flock(b, syscall.LOCK_EX|syscall.LOCK_NB))
	go func() {
		time.Sleep(10 * time.Millisecond)
		fmt.Println("closing")
		a.Close()
	}()
	fmt.Println("waited", flock(b, syscall.LOCK_EX))

	const getOpenLock, setOpenLock = 36, 37
	c := must(os.Create("lock"))
	check(syscall.FcntlFlock(c.Fd(), setOpenLock, &syscall.Flock_t{Type: syscall.F_WRLCK, Start: 2, Len: 3}))
	asked := syscall.Flock_t{Type: syscall.F_RDLCK}
	check(syscall.FcntlFlock(b.Fd(), getOpenLock, &asked))
	fmt.Println("range", asked.Type, asked.Start, asked.Len, c.Close())
}

func duplicates() {
	f := must(os.Create("f"))
	twin := os.NewFile(uintptr(must(syscall.Dup(int(f.Fd())))), "twin")
	f.WriteString("one ")
	closeOnExec := func(f *os.File) uintptr {
		flag, _, _ := syscall.Syscall(syscall.SYS_FCNTL, f.Fd(), syscall.F_GETFD, 0)
		return flag
	}
	fmt.Println("close on exec", closeOnExec(f), closeOnExec(twin))
	f.Close()
	twin.WriteString("two")
	fmt.Println("dup", text("f"), text(fmt.Sprint("/dev/fd/", twin.Fd())), twin.Close())
}

func namedPipes() {
	check(syscall.Mkfifo("pipe", 0o600))
	_, err := os.OpenFile("pipe", os.O_WRONLY|syscall.O_NONBLOCK, 0)
	fmt.Println("no reader", err)
	more := make(chan bool)
	go func() {
		w := must(os.OpenFile("pipe", os.O_WRONLY, 0))
		<-more
		w.Write(make([]byte, 200_000))
		w.Close()
	}()
	r := must(os.Open("pipe"))
	check(r.SetReadDeadline(time.Now().Add(5 * time.Millisecond)))
	_, err = r.Read(make([]byte, 1))
	r.SetReadDeadline(time.Time{})
	close(more)
	fmt.Println("named pipe", err, len(must(io.ReadAll(r))))
}

func readiness() {
	fds := make([]int, 2)
	check(syscall.Pipe(fds))
	readable := func() (int, error) {
		var set syscall.FdSet
		set.Bits[0] = 1 << fds[0]
		return syscall.Select(fds[0]+1, &set, nil, nil, &syscall.Timeval{Usec: 1000})
	}
	before := must(readable())
	syscall.Write(fds[1], []byte("abc"))
	var waiting int32
	syscall.Syscall(syscall.SYS_IOCTL, uintptr(fds[0]), syscall.TIOCINQ, uintptr(unsafe.Pointer(&waiting)))
	fmt.Println("select", before, must(readable()), waiting)
}

func mappings() {
	f := must(os.Create("m"))
	f.WriteString("abcdef")
	view := func(protection, flags int) []byte { return must(syscall.Mmap(int(f.Fd()), 0, 4096, protection, flags)) }
	shared, private := view(syscall.PROT_READ, syscall.MAP_SHARED), view(syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE)
	private[0] = 'P'
	f.WriteAt([]byte("X"), 1)
	f.WriteString("gh")
	fmt.Printf("mapped %q %q\n", shared[:9], private[:1])
	f.Truncate(3)
	fmt.Printf("cut %q\n", shared[:5])
	check(syscall.Munmap(shared))

	writable := view(syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	f.Close()
	writable[0], writable[100] = 'Y', 'Z'
	fmt.Print("written ", text("m"))
	writable[2] = 'W'
	check(syscall.Munmap(writable))
	fmt.Println("", text("m"))
	f = must(os.Open("m"))
	_, err := syscall.Mmap(int(f.Fd()), 0, 1, syscall.PROT_WRITE, syscall.MAP_SHARED)
	fmt.Println("read-only", err)
}

func copies() {
	check(os.WriteFile("from", make([]byte, 700_000), 0o644))
	from, to := must(os.Open("from")), must(os.Create("to"))
	fmt.Println("copy", must(io.CopyN(to, from, 300_001)), must(io.Copy(to, from)), must(to.Stat()).Size())
}

func errs() {
	f, d := must(os.Create("f")), must(os.Open("."))
	r, w, _ := os.Pipe()
	cause := func(_ any, err error) error { return errors.Unwrap(err) }
	fmt.Println(cause(os.Open("f/x")), cause(os.Open("")), cause(d.Read(make([]byte, 1))), cause(f.Readdirnames(1)))
	fmt.Println(cause(r.Seek(0, 0)), cause(r.Write([]byte{0})), cause(0, w.Sync()), cause(0, f.Chdir()), cause(0, f.Truncate(-1)))
	r.Close()
	fmt.Println(cause(w.Write([]byte{0})), cause(os.Readlink("f")), cause(0, os.Link("f", "f")), syscall.Access("f", 1))
	var volume syscall.Statfs_t
	fmt.Println(syscall.Statfs(".", &volume), volume.Bsize > 0, syscall.Close(1000))
}
