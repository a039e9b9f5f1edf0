//go:build linux

package syscall

// inotify's queues and watches. They hear of what the program itself does to files, in changes.go.

import "unsafe"

const (
	maxQueuedEvents = 16384
	inMaskCreate    = 0x10000000
)

// A node tells a file from all others, whatever its names.
type node struct{ device, inode uint64 }

func nodeOf(stat *Stat_t) node { return node{stat.Dev, stat.Ino} }

type watch struct {
	number int32
	mask   uint32
	node   node
	owner  *notifier
}

// watches is in the order of their making.
var watches []*watch

type notice struct {
	watch        int32
	mask, cookie uint32
	name         string
}

// A notifier is an open instance of inotify.
type notifier struct {
	queue     []notice
	lastWatch int32
	inode     uint64
	beacon    beacon
}

func inotifyCall(trap, fd, a2, a3 uintptr) (int, Errno) {
	if trap == SYS_INOTIFY_INIT1 {
		n := &notifier{inode: newInode()}
		return newDescriptor(n, &n.beacon, int(fd)&(O_NONBLOCK|O_CLOEXEC)|O_RDONLY)
	}
	f := fileAt(fd)
	if f == nil {
		return 0, EBADF
	}
	n, ok := f.object.(*notifier)
	switch {
	case !ok:
	case trap == SYS_INOTIFY_ADD_WATCH:
		return n.add(stringAt(a2), uint32(a3))
	case endWatches(func(w *watch) bool { return w.owner == n && w.number == int32(a2) }):
		return 0, 0
	}
	return 0, EINVAL
}

func (n *notifier) add(path string, mask uint32) (int, Errno) {
	stat := new(Stat_t)
	p, err := resolve(here, path)
	if err == 0 {
		err = p.stat(mask&IN_DONT_FOLLOW == 0, stat)
	}
	switch {
	case mask == 0:
		return 0, EINVAL
	case err != 0:
		return 0, err
	case mask&IN_ONLYDIR != 0 && stat.Mode&S_IFMT != S_IFDIR:
		return 0, ENOTDIR
	}
	for _, w := range watches {
		if w.owner != n || w.node != nodeOf(stat) {
			continue
		}
		if mask&inMaskCreate != 0 {
			return 0, EEXIST
		}
		if mask&IN_MASK_ADD != 0 {
			mask |= w.mask
		}
		w.mask = mask
		return int(w.number), 0
	}
	n.lastWatch++
	watches = append(watches, &watch{n.lastWatch, mask, nodeOf(stat), n})
	return int(n.lastWatch), 0
}

// endWatches reports whether it has chosen any.
func endWatches(isChosen func(*watch) bool) bool {
	all := watches
	watches = nil
	for _, w := range all {
		if isChosen(w) {
			w.owner.post(notice{watch: w.number, mask: IN_IGNORED})
		} else {
			watches = append(watches, w)
		}
	}
	return len(watches) < len(all)
}

// tell gives an event to the watches of a file, or with a name to those of the directory that holds it.
func tell(watched node, event, cookie uint32, name string) {
	for _, w := range watches {
		if w.node == watched && w.mask&event&IN_ALL_EVENTS != 0 {
			if w.owner.post(notice{w.number, event, cookie, name}); w.mask&IN_ONESHOT != 0 {
				endWatches(func(other *watch) bool { return other == w })
			}
		}
	}
}

// post drops what repeats the last unread event.
func (n *notifier) post(event notice) {
	if len(n.queue) >= maxQueuedEvents {
		event = notice{watch: -1, mask: IN_Q_OVERFLOW}
	}
	if len(n.queue) == 0 || n.queue[len(n.queue)-1] != event {
		n.queue = append(n.queue, event)
		n.beacon.announce(pollIn)
	}
}

// record is an inotify_event and its name, which is padded to a multiple of that struct's size.
func (event notice) record() []byte {
	header := struct {
		watch                int32
		mask, cookie, length uint32
	}{event.watch, event.mask, event.cookie, 0}
	const size = uint32(unsafe.Sizeof(header))
	if event.name != "" {
		header.length = (uint32(len(event.name))/size + 1) * size
	}
	record := make([]byte, size+header.length)
	copy(record[copy(record, bytesOf(&header)):], event.name)
	return record
}

func (n *notifier) read(buffer []byte) (total int, err Errno) {
	if len(n.queue) == 0 {
		return 0, EAGAIN
	}
	for ; len(n.queue) > 0; n.queue = n.queue[1:] {
		record := n.queue[0].record()
		if total+len(record) > len(buffer) {
			break
		}
		total += copy(buffer[total:], record)
	}
	if total == 0 {
		return 0, EINVAL
	}
	return total, 0
}

func (n *notifier) events() int {
	if len(n.queue) == 0 {
		return 0
	}
	return pollIn
}

func (n *notifier) write([]byte) (int, Errno) { return 0, EBADF }
func (n *notifier) room() int                 { return 0 }
func (n *notifier) stat(stat *Stat_t) Errno   { return describeOwn(stat, 0o600, n.inode) }
func (n *notifier) release()                  { endWatches(func(w *watch) bool { return w.owner == n }) }
