//go:build linux

package syscall

// The calls that take a path. The working directory and the umask are the guest's own, as several guests may
// share the host's process.

// A place is a name in an open directory, or with no name the open file itself.
type place struct {
	base handle
	name string
}

// here is the descriptor that stands for the working directory.
const here = 1<<32 + _AT_FDCWD

// executableDirectory is where the program is said to be. It holds no file, but a child process may be asked to
// start there.
const executableDirectory = "/zhbox"

// workingDirectory is 0 until it is first needed.
var workingDirectory handle

func currentDirectory() (directory handle, err Errno) {
	if workingDirectory == 0 {
		workingDirectory, err = hostStart()
	}
	return workingDirectory, err
}

func changeDirectory(p place) Errno {
	directory, err := hostEnter(p.base, p.name)
	if err == 0 {
		hostClose(workingDirectory)
		workingDirectory = directory
	}
	return err
}

func getcwd(buffer []byte) (int, Errno) {
	directory, err := currentDirectory()
	stat := new(Stat_t)
	if err != 0 || hostStat(directory, "", true, stat) == 0 && stat.Nlink == 0 {
		return 0, ENOENT
	}
	path, err := hostPath(directory)
	if err == 0 && len(path) >= len(buffer) {
		err = ERANGE
	}
	return copy(buffer, path+"\x00"), err
}

func resolve(dirfd uintptr, name string) (place, Errno) {
	if name == executableDirectory || name == executableDirectory+"/" {
		name = "/"
	}
	if name == "" {
		return place{}, ENOENT
	}
	if name[0] == '/' || uint32(dirfd) == here {
		base, err := currentDirectory()
		return place{base, name}, err
	}
	f := fileAt(dirfd)
	if f == nil {
		return place{}, EBADF
	}
	if directory, ok := f.object.(*hostFile); ok {
		return place{directory.handle, name}, 0
	}
	return place{}, ENOTDIR
}

// namedDescriptor is the descriptor that a path such as /dev/stdin stands for, or -1. One that the guest does not
// have open may be one that zhbox has inherited, as from a shell's <(command).
func namedDescriptor(path string) int {
	for fd, name := range []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"} {
		if path == name {
			return fd
		}
	}
	for _, directory := range []string{"/dev/fd/", "/proc/self/fd/"} {
		if startsWith(path, directory) {
			fd := 0
			for _, digit := range path[len(directory):] {
				fd = min(fd*10+int(digit-'0'), len(descriptors))
			}
			if fd >= 0 && path == directory+decimal(fd) && fileAt(uintptr(fd)) != nil {
				return fd
			}
		}
	}
	return -1
}

// pathCall is any system call whose first two arguments are a directory and a name.
func pathCall(trap, dirfd, address, a3, a4, a5 uintptr) (int, Errno) {
	const emptyPath = 0x1000
	if trap == SYS_UTIMENSAT && address == 0 {
		return 0, setTimesOf(dirfd, a3)
	}
	name := stringAt(address)
	if trap == SYS_NEWFSTATAT && name == "" && a4&emptyPath != 0 {
		return descriptorCall(SYS_FSTAT, dirfd, a3, 0)
	}
	if name == "/proc/self/exe" {
		if name = arguments()[0]; trap == SYS_READLINKAT {
			return copy(bytesAt(a3, a4), name), 0
		}
	}
	if fd := namedDescriptor(name); fd >= 0 {
		f := fileAt(uintptr(fd))
		if f == nil {
			return 0, ENOENT
		}
		file, isHosts := f.object.(*hostFile)
		switch {
		case isHosts:
			if name, _ = hostPath(file.handle); trap == SYS_READLINKAT {
				return copy(bytesAt(a3, a4), name), 0
			}
		case trap == SYS_OPENAT:
			return f.reopen(int(a3))
		case trap == SYS_NEWFSTATAT && a4&_AT_SYMLINK_NOFOLLOW == 0:
			return 0, f.object.stat(at[Stat_t](a3))
		}
	}
	p, err := resolve(dirfd, name)
	if err != 0 {
		return 0, err
	}
	if len(watches) > 0 {
		return p.watchedCall(trap, a3, a4, a5)
	}
	return p.call(trap, a3, a4, a5)
}

// An alias is a second opening of an object, which has flags of its own.
type alias struct {
	object
	first *openFile
}

func (a alias) release() { a.first.drop() }

func (f *openFile) reopen(flags int) (int, Errno) {
	if _, isSocket := f.object.(*endpoint); isSocket {
		return 0, ENXIO
	}
	f.references++
	return newDescriptor(alias{f.object, f}, f.beacon, flags&^O_ACCMODE|f.access())
}

func (p place) call(trap, a3, a4, a5 uintptr) (int, Errno) {
	switch trap {
	case SYS_OPENAT:
		return openHostFile(p, int(a3), uint32(a4))
	case SYS_NEWFSTATAT:
		return 0, p.stat(a4&_AT_SYMLINK_NOFOLLOW == 0, at[Stat_t](a3))
	case SYS_STATFS:
		return 0, p.describeVolume(at[Statfs_t](a3))
	case SYS_MKDIRAT:
		return 0, p.make(S_IFDIR | uint32(a3)&^S_IFMT)
	case SYS_MKNODAT:
		switch a3 & S_IFMT {
		case 0:
			a3 |= S_IFREG
		case S_IFCHR, S_IFBLK, S_IFDIR:
			return 0, EPERM
		}
		return 0, p.make(uint32(a3))
	case SYS_UNLINKAT:
		return 0, hostRemove(p.base, p.name, a3&_AT_REMOVEDIR != 0)
	case SYS_READLINKAT:
		target, err := hostReadlink(p.base, p.name)
		return copy(bytesAt(a3, a4), target), err
	case SYS_FCHMODAT:
		return 0, hostChmod(p.base, p.name, uint32(a3))
	case SYS_FCHOWNAT:
		return 0, hostChown(p.base, p.name, uint32(a3), uint32(a4), a5&_AT_SYMLINK_NOFOLLOW == 0)
	case SYS_FACCESSAT:
		return 0, hostAccess(p.base, p.name, uint32(a3))
	case SYS_UTIMENSAT:
		return 0, p.setTimes(a3, a4&_AT_SYMLINK_NOFOLLOW == 0)
	case SYS_FUTIMESAT:
		if a3 == 0 {
			return 0, p.setTimes(0, true)
		}
		t := itemsAt[Timeval](a3, 2)
		return 0, hostSetTimes(p.base, p.name, []Timespec{{t[0].Sec, t[0].Usec * 1e3}, {t[1].Sec, t[1].Usec * 1e3}}, true)
	case SYS_SYMLINKAT:
		return 0, hostSymlink(stringAt(a3), p.base, p.name)
	case SYS_CHDIR:
		return 0, changeDirectory(p)
	case SYS_TRUNCATE:
		return 0, p.truncate(int(a3))
	}
	const followLink = 0x400
	switch to, err := resolve(a3, stringAt(a4)); {
	case err != 0:
		return 0, err
	case trap == SYS_LINKAT:
		return 0, hostLink(p.base, p.name, to.base, to.name, a5&followLink != 0)
	default:
		return 0, hostRename(p.base, p.name, to.base, to.name)
	}
}

func (p place) stat(follow bool, stat *Stat_t) Errno { return hostStat(p.base, p.name, follow, stat) }

func (p place) describeVolume(out *Statfs_t) Errno {
	const longestName = 255
	var v volume
	err := hostVolume(p.base, p.name, &v)
	out.Type, out.Bsize, out.Frsize, out.Namelen = int64(v.kind), int64(v.blockSize), int64(v.blockSize), longestName
	out.Blocks, out.Bfree, out.Bavail, out.Files, out.Ffree = v.blocks, v.freeBlocks, v.availableBlocks, v.files, v.freeFiles
	return err
}

func (p place) truncate(size int) Errno {
	file, err := hostOpen(p.base, p.name, O_WRONLY, 0)
	if err == 0 {
		err = hostTruncate(file, size)
		hostClose(file)
	}
	return err
}

// setTimes takes the address of two Timespecs, or 0 for the present.
func (p place) setTimes(address uintptr, follow bool) Errno {
	const now = 1<<30 - 1
	if address == 0 {
		return hostSetTimes(p.base, p.name, []Timespec{{Nsec: now}, {Nsec: now}}, follow)
	}
	return hostSetTimes(p.base, p.name, itemsAt[Timespec](address, 2), follow)
}

func setTimesOf(fd, address uintptr) Errno {
	f := fileAt(fd)
	if f == nil {
		return EBADF
	}
	if file, ok := f.object.(*hostFile); ok {
		defer file.noteAccess(IN_ATTRIB)
		return place{file.handle, ""}.setTimes(address, true)
	}
	return 0
}

// umask is the guest's, once it has set one. The host applies its own in any case, so what that takes away
// against the guest's wish is given back afterwards.
var (
	umask    uint32
	hasUmask bool
)

func setUmask(mask uint32) (old int) {
	if old = int(umask); !hasUmask {
		old = int(hostUmask())
	}
	umask, hasUmask = mask&0o777, true
	return old
}

// withheld are the permissions in a mode that only the host's umask takes away.
func withheld(mode uint32) uint32 {
	if !hasUmask {
		return 0
	}
	return mode &^ umask & hostUmask()
}

func (p place) grant(permissions uint32) Errno {
	stat := new(Stat_t)
	if err := p.stat(true, stat); err != 0 {
		return err
	}
	return hostChmod(p.base, p.name, stat.Mode&^S_IFMT|permissions)
}

func (p place) make(mode uint32) Errno {
	if err := hostMake(p.base, p.name, mode&^umask); err != 0 || withheld(mode) == 0 {
		return err
	}
	return p.grant(withheld(mode))
}

func (p place) open(flags int, mode uint32) (handle, Errno) {
	isNew := flags&O_CREAT != 0 && withheld(mode) != 0 && p.stat(true, new(Stat_t)) == ENOENT
	file, err := hostOpen(p.base, p.name, flags, mode&^umask)
	if err == 0 && isNew {
		place{file, ""}.grant(withheld(mode))
	}
	return file, err
}
