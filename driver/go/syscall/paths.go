//go:build linux

package syscall

import "unsafe"

//go:linkname arguments runtime.args
func arguments() []string

// executableDirectory is where the program is said to be. A child process may be asked to start there.
const executableDirectory = "/zhbox"

// workingDirectory is the guest's own. It is empty until it is first needed.
var workingDirectory string

func currentDirectory() string {
	if workingDirectory == "" {
		workingDirectory = hostDirectory()
	}
	return workingDirectory
}

func changeDirectory(path string) Errno {
	if err := hostStat(noHandle, path+"/.", true, new(Stat_t)); err != 0 {
		return err
	}
	real, err := hostRealPath(path)
	if err == 0 {
		workingDirectory = real
	}
	return err
}

func getcwd(buffer []byte) (int, Errno) {
	if len(currentDirectory()) >= len(buffer) {
		return 0, ERANGE
	}
	return copy(buffer, workingDirectory+"\x00"), 0
}

// resolve makes a path absolute, given the directory's descriptor and the address of the name.
func resolve(dirfd, address uintptr) (string, Errno) {
	name := stringAt(address)
	switch dir := fileAt(dirfd); {
	case name == "":
		return "", ENOENT
	case name[0] == '/':
		return name, 0
	case int32(dirfd) == _AT_FDCWD:
		return currentDirectory() + "/" + name, 0
	case dir == nil:
		return "", EBADF
	case dir.isStream():
		return "", ENOTDIR
	default:
		return dir.path + "/" + name, 0
	}
}

// pathCall is any system call whose first two arguments are a directory and a name.
func pathCall(trap, dirfd, name, a3, a4 uintptr) (int, Errno) {
	path, err := resolve(dirfd, name)
	if err != 0 {
		return 0, err
	}
	if path == "/proc/self/exe" && trap == SYS_READLINKAT {
		return copy(bytesAt(a3, a4), arguments()[0]), 0
	}
	if trap == SYS_OPENAT && (path == "/proc/self/exe" || path == arguments()[0]) {
		unsupported("reading the program's own executable")
	}
	if path == executableDirectory || path == executableDirectory+"/" {
		path = "/"
	}
	switch trap {
	case SYS_OPENAT:
		return openPath(path, int(a3), uint32(a4&^umask))
	case SYS_NEWFSTATAT:
		return 0, hostStat(noHandle, path, a4&_AT_SYMLINK_NOFOLLOW == 0, (*Stat_t)(unsafe.Pointer(a3)))
	case SYS_MKDIRAT:
		return 0, hostMkdir(path, uint32(a3&^umask))
	case SYS_UNLINKAT:
		return 0, hostRemove(path, a3&_AT_REMOVEDIR != 0)
	case SYS_READLINKAT:
		target, err := hostReadlink(path)
		return copy(bytesAt(a3, a4), target), err
	case SYS_FCHMODAT:
		return 0, hostChmod(path, uint32(a3))
	case SYS_FCHOWNAT, SYS_LCHOWN:
		return 0, hostChown(path, int32(a3), int32(a4), trap == SYS_FCHOWNAT)
	case SYS_FACCESSAT:
		return 0, checkAccess(path, uint32(a3))
	case SYS_UTIMENSAT:
		return 0, setTimes(path, a3)
	case SYS_SYMLINKAT:
		return 0, hostLink(stringAt(a3), path, true)
	case SYS_CHDIR:
		return 0, changeDirectory(path)
	case SYS_TRUNCATE:
		return 0, truncatePath(path, int(a3))
	}
	other, err := resolve(a3, a4)
	switch {
	case err != 0:
		return 0, err
	case trap == SYS_LINKAT:
		return 0, hostLink(path, other, false)
	}
	return 0, hostRename(path, other)
}

func openPath(path string, flags int, mode uint32) (int, Errno) {
	// These name the guest's descriptors, which are not the host's.
	for fd, name := range []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"} {
		if path == name {
			return descriptorCall(SYS_DUP, uintptr(fd), 0, 0, 0)
		}
	}
	handle, err := hostOpen(path, flags, mode)
	if err != 0 {
		return 0, err
	}
	return (&openFile{handle: handle, path: path, flags: flags & (O_ACCMODE | O_APPEND | O_NONBLOCK)}).install(0), 0
}

func truncatePath(path string, size int) Errno {
	handle, err := hostOpen(path, O_WRONLY, 0)
	if err == 0 {
		err = hostTruncate(handle, size)
		hostClose(handle)
	}
	return err
}

// checkAccess goes by the mode bits, for the user and the primary group.
func checkAccess(path string, wanted uint32) Errno {
	stat := new(Stat_t)
	if err := hostStat(noHandle, path, true, stat); err != 0 {
		return err
	}
	allowed := stat.Mode
	switch uid, gid := hostUser(); {
	case uid == 0 && (stat.Mode&0o111 != 0 || stat.Mode&S_IFMT == S_IFDIR):
		allowed = 7
	case uid == 0:
		allowed = 6
	case uid == int(stat.Uid):
		allowed >>= 6
	case gid == int(stat.Gid):
		allowed >>= 3
	}
	if wanted&7&^allowed != 0 {
		return EACCES
	}
	return 0
}

// setTimes takes the address of an array of two Timespecs, or 0 for the present.
func setTimes(path string, address uintptr) Errno {
	const now, omit = 1<<30 - 1, 1<<30 - 2
	times := []Timespec{{Nsec: now}, {Nsec: now}}
	if address != 0 {
		copy(times, unsafe.Slice((*Timespec)(unsafe.Pointer(address)), 2))
	}
	for i, t := range times {
		if t.Nsec == omit {
			continue
		}
		if t.Nsec == now {
			sec, nsec, _ := wallClock()
			t = Timespec{sec, int64(nsec)}
		}
		if err := hostSetTime(path, i == 0, t.Sec, t.Nsec); err != 0 {
			return err
		}
	}
	return 0
}
