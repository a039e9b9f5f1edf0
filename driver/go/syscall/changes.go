//go:build linux

package syscall

// Which events of inotify a call on a file makes. None of this runs while nothing is watched.

// maxLinks is the most symbolic links that Linux follows in one path.
const maxLinks = 40

// A sighting is what a place held at one moment.
type sighting struct {
	exists       bool
	node, parent node
	name         string
	links        uint64
	kind         uint32 // IN_ISDIR or 0
}

func (p place) split() (directory, name string) {
	end := len(p.name)
	for end > 1 && p.name[end-1] == '/' {
		end--
	}
	start := end
	for start > 0 && p.name[start-1] != '/' {
		start--
	}
	return p.name[:start], p.name[start:end]
}

// target is where any symbolic link at the place leads.
func (p place) target() place {
	for range maxLinks {
		link, err := hostReadlink(p.base, p.name)
		if err != 0 {
			break
		}
		if directory, _ := p.split(); link[0] != '/' {
			link = directory + link
		}
		p.name = link
	}
	return p
}

func (p place) sight() (s sighting) {
	stat := new(Stat_t)
	if s.exists = p.stat(p.name == "", stat) == 0; !s.exists {
		return s
	}
	if s.node, s.links = nodeOf(stat), stat.Nlink; stat.Mode&S_IFMT == S_IFDIR {
		s.kind = IN_ISDIR
	}
	if p.name == "" {
		p.name, _ = hostPath(p.base)
	}
	if directory, name := p.split(); s.links > 0 && hostStat(p.base, directory+".", true, stat) == 0 {
		s.parent, s.name = nodeOf(stat), name
	}
	return s
}

func (s sighting) tellParent(event, cookie uint32) { tell(s.parent, event|s.kind, cookie, s.name) }

func (s sighting) tellBoth(event uint32) {
	s.tellParent(event, 0)
	tell(s.node, event|s.kind, 0, "")
}

// loseName is for a file that has just lost the name under which it was seen.
func (s sighting) loseName() {
	if s.kind == 0 {
		tell(s.node, IN_ATTRIB, 0, "")
	}
	if s.kind != 0 || s.links == 1 {
		s.vanishUnlessOpen()
	}
}

func (s sighting) vanishUnlessOpen() {
	stat := new(Stat_t)
	for _, d := range descriptors {
		if d.file != nil && d.file.object.stat(stat) == 0 && nodeOf(stat) == s.node {
			return
		}
	}
	tell(s.node, IN_DELETE_SELF, 0, "")
	endWatches(func(w *watch) bool { return w.node == s.node })
}

// noteAccess is for an open file to which something has been done.
func (f *hostFile) noteAccess(event uint32) {
	if len(watches) == 0 {
		return
	}
	s := place{f.handle, ""}.sight()
	if s.tellBoth(event); event&IN_CLOSE != 0 && s.links == 0 {
		s.vanishUnlessOpen()
	}
}

// eventOfFileCall is the event of a fileCall that has succeeded, or 0.
func eventOfFileCall(trap uintptr) uint32 {
	switch trap {
	case SYS_PREAD64, SYS_GETDENTS64:
		return IN_ACCESS
	case SYS_PWRITE64, SYS_FTRUNCATE, SYS_FALLOCATE:
		return IN_MODIFY
	case SYS_FCHMOD, SYS_FCHOWN:
		return IN_ATTRIB
	}
	return 0
}

var lastCookie uint32

// watchedCall is call, with its events.
func (p place) watchedCall(trap, a3, a4, a5 uintptr) (int, Errno) {
	subject, other := p, place{}
	switch trap {
	case SYS_RENAMEAT, SYS_LINKAT:
		other, _ = resolve(a3, stringAt(a4))
	case SYS_OPENAT, SYS_TRUNCATE, SYS_FCHMODAT, SYS_FUTIMESAT:
		subject = p.target()
	case SYS_UTIMENSAT, SYS_FCHOWNAT:
		if trap == SYS_UTIMENSAT && a4&_AT_SYMLINK_NOFOLLOW == 0 || trap == SYS_FCHOWNAT && a5&_AT_SYMLINK_NOFOLLOW == 0 {
			subject = p.target()
		}
	}
	before, replaced := subject.sight(), sighting{}
	if other.name != "" {
		replaced = other.sight()
	}
	result, err := p.call(trap, a3, a4, a5)
	if err != 0 {
		return result, err
	}
	switch trap {
	case SYS_OPENAT:
		opened := subject.sight()
		if !before.exists {
			opened.tellParent(IN_CREATE, 0)
		}
		if opened.tellBoth(IN_OPEN); before.exists && a3&O_TRUNC != 0 {
			opened.tellBoth(IN_MODIFY)
		}
	case SYS_MKDIRAT, SYS_MKNODAT, SYS_SYMLINKAT:
		subject.sight().tellParent(IN_CREATE, 0)
	case SYS_TRUNCATE:
		before.tellBoth(IN_MODIFY)
	case SYS_FCHMODAT, SYS_FCHOWNAT, SYS_UTIMENSAT, SYS_FUTIMESAT:
		before.tellBoth(IN_ATTRIB)
	case SYS_UNLINKAT:
		before.loseName()
		before.tellParent(IN_DELETE, 0)
	case SYS_LINKAT:
		tell(before.node, IN_ATTRIB, 0, "")
		other.sight().tellParent(IN_CREATE, 0)
	case SYS_RENAMEAT:
		if replaced.node != before.node {
			lastCookie++
			before.tellParent(IN_MOVED_FROM, lastCookie)
			other.sight().tellParent(IN_MOVED_TO, lastCookie)
			tell(before.node, IN_MOVE_SELF, 0, "")
			if replaced.exists {
				replaced.loseName()
			}
		}
	}
	return result, 0
}
