//go:build linux

package syscall

// What sockets send and receive.

import "unsafe"

// A message is a datagram, or a stretch of a stream.
type message struct {
	data  []byte
	from  address
	files []*openFile // those sent along with it
	next  *message
}

func (m *message) dropFiles() {
	for _, f := range m.files {
		f.drop()
	}
	m.files = nil
}

type inbox struct {
	first, last  *message
	count, bytes int
}

func (q *inbox) isEmpty() bool { return q.first == nil }

func (q *inbox) push(m *message) {
	if q.first == nil {
		q.first = m
	} else {
		q.last.next = m
	}
	q.last, q.count, q.bytes = m, q.count+1, q.bytes+len(m.data)
}

func (q *inbox) pop() {
	q.count, q.bytes = q.count-1, q.bytes-len(q.first.data)
	if q.first = q.first.next; q.first == nil {
		q.last = nil
	}
}

func (q *inbox) discard() {
	for ; !q.isEmpty(); q.pop() {
		q.first.dropFiles()
	}
}

const (
	maxDatagram     = 1<<16 - 1 - udpHeader
	udpHeader       = 8
	fourHeader      = 20
	maxUnixDatagram = 512 // in one inbox
	// A datagram takes this much of a buffer, apart from its data.
	datagramOverhead = 768
)

func (s *endpoint) room() int {
	peer := s.peer
	switch {
	case peer == nil || s.muted:
		return unlimited
	case s.isInternet():
		return max(0, s.bufferSize(SO_SNDBUF)+peer.bufferSize(SO_RCVBUF)-peer.inbox.bytes)
	}
	return s.roomAt(peer)
}

func (s *endpoint) roomAt(peer *endpoint) int {
	if s.kind != SOCK_STREAM && peer.inbox.count >= maxUnixDatagram {
		return 0
	}
	return max(0, s.bufferSize(SO_SNDBUF)-peer.inbox.bytes)
}

func (s *endpoint) madeRoom() {
	if s.peer != nil {
		s.peer.announce(pollOut)
	}
	for _, sender := range s.senders {
		sender.announce(pollOut)
	}
	s.senders = nil
}

func (s *endpoint) deliver(data []byte, from address, files []*openFile) {
	for _, f := range files {
		f.references++
	}
	s.inbox.push(&message{data: append([]byte(nil), data...), from: from, files: files})
	s.announce(pollIn)
}

// send goes to the socket's peer if it is given no address.
func (s *endpoint) send(data []byte, to *address, files []*openFile) (n int, err Errno) {
	switch {
	case s.failure != 0 && s.isInternet():
		err = s.takeFailure()
	case s.muted:
		err = EPIPE
	case s.domain == AF_NETLINK:
		s.answerRouting(data)
	case s.kind == SOCK_STREAM:
		return s.sendStream(data, files)
	case s.isInternet():
		err = s.sendPacket(data, to)
	default:
		err = s.sendRecord(data, to, files)
	}
	if err != 0 {
		return 0, err
	}
	return len(data), 0
}

func (s *endpoint) sendStream(data []byte, files []*openFile) (int, Errno) {
	n := min(len(data), s.room())
	switch {
	case s.calling != nil:
		return 0, EAGAIN
	case !s.connected && s.isInternet():
		return 0, EPIPE
	case !s.connected:
		return 0, ENOTCONN
	case len(data) == 0:
	case n == 0:
		return 0, EAGAIN
	case s.peer.closed:
		// The sender learns of that only from the answer.
		s.reset()
	default:
		s.peer.deliver(data[:n], s.local.namedPath(), files)
	}
	return n, 0
}

// sendPacket is UDP, which drops what has no room.
func (s *endpoint) sendPacket(data []byte, named *address) Errno {
	if named == nil && !s.connected {
		return EDESTADDRREQ
	} else if named == nil {
		named = &s.remote
	} else if named.port == 0 {
		return EINVAL
	}
	from, to, err := s.route(*named)
	if err != 0 {
		return err
	}
	if len(data) > maxDatagram || to.ip.isFour() && len(data) > maxDatagram-fourHeader {
		return EMSGSIZE
	}
	if receiver := s.findPort(from, to); receiver == nil && s.connected {
		s.refuse()
	} else if receiver != nil && receiver.inbox.bytes+receiver.inbox.count*datagramOverhead <= receiver.bufferSize(SO_RCVBUF) {
		receiver.deliver(data, from.seenBy(receiver), nil)
	}
	return 0
}

// sendRecord sends a Unix datagram or packet, which waits for room.
func (s *endpoint) sendRecord(data []byte, to *address, files []*openFile) (err Errno) {
	receiver := s.peer
	if to != nil && !s.connects() {
		receiver, err = s.findPath(*to)
	}
	switch {
	case err != 0:
		return err
	case receiver == nil:
		return ENOTCONN
	case len(data) > s.bufferSize(SO_SNDBUF):
		return EMSGSIZE
	case receiver.closed:
		s.peer, s.connected = nil, false
		return ECONNREFUSED
	case receiver.peer != nil && receiver.peer != s:
		return EPERM
	case receiver.drained:
		return EPIPE
	case s.roomAt(receiver) == 0:
		receiver.senders = append(without(receiver.senders, s), s)
		return EAGAIN
	}
	receiver.deliver(data, s.local.namedPath(), files)
	return 0
}

// receive also gives what it knows of the message: its sender, its files, and for a datagram all its data.
func (s *endpoint) receive(buffer []byte, flags int) (n int, got message, err Errno) {
	isPeek := flags&MSG_PEEK != 0
	switch m := s.inbox.first; {
	case flags&MSG_OOB != 0:
		return 0, got, EINVAL
	case flags&MSG_ERRQUEUE != 0:
		return 0, got, EAGAIN
	case s.failure != 0 && (m == nil && s.failure != EPIPE || !s.connects()):
		return 0, got, s.takeFailure()
	case m == nil && s.drained:
		return 0, got, 0
	case m == nil && s.connects() && !s.connected && s.calling == nil:
		if s.domain == AF_UNIX && s.kind == SOCK_STREAM {
			return 0, got, EINVAL
		}
		return 0, got, ENOTCONN
	case m == nil:
		return 0, got, EAGAIN
	case s.kind == SOCK_STREAM:
		n, got = s.inbox.readStream(buffer, isPeek)
	default:
		if n, got = copy(buffer, m.data), *m; flags&MSG_TRUNC != 0 {
			n = len(m.data)
		}
		if !isPeek {
			s.inbox.pop()
		}
	}
	if isPeek {
		got.files = nil
	} else {
		s.madeRoom()
	}
	return n, got, 0
}

// readStream stops after a stretch that carries files.
func (q *inbox) readStream(buffer []byte, isPeek bool) (n int, got message) {
	for m := q.first; m != nil && n < len(buffer) && got.files == nil; m = m.next {
		copied := copy(buffer[n:], m.data)
		n, got.from, got.files = n+copied, m.from, m.files
		if isPeek {
			continue
		}
		if m.data, m.files, q.bytes = m.data[copied:], nil, q.bytes-copied; len(m.data) == 0 {
			q.pop()
		}
	}
	return n, got
}

func (s *endpoint) awaitMessage(f *openFile, buffer []byte, flags int) (total int, got message, err Errno) {
	wantsAll := flags&(MSG_WAITALL|MSG_PEEK) == MSG_WAITALL && s.kind == SOCK_STREAM
	for start := int64(0); ; {
		n, got, err := s.receive(buffer[total:], flags)
		if total += n; wantsAll && n > 0 && total < len(buffer) && got.files == nil {
			continue
		}
		if err == EAGAIN && flags&(MSG_DONTWAIT|MSG_ERRQUEUE) == 0 && f.await(pollIn, &start) {
			continue
		}
		if total > 0 {
			err = 0
		}
		return total, got, err
	}
}

func (s *endpoint) sendTo(f *openFile, data []byte, name, size uintptr, files []*openFile, flags int) (int, Errno) {
	if flags&MSG_OOB != 0 {
		unsupported("urgent data on a socket")
	}
	var to *address
	if name != 0 && uint32(size) != 0 {
		named, err := addressAt(name, size)
		if err != 0 {
			return 0, err
		}
		to = &named
	}
	return f.writeWith(data, flags&MSG_DONTWAIT == 0, func(data []byte) (n int, err Errno) {
		if n, err = s.send(data, to, files); n > 0 {
			files = nil
		}
		return n, err
	})
}

func (s *endpoint) sendMessage(f *openFile, header *Msghdr, flags int) (int, Errno) {
	var files []*openFile
	for control := unsafe.Slice(header.Control, header.Controllen); len(control) >= SizeofCmsghdr; {
		h := (*Cmsghdr)(unsafe.Pointer(&control[0]))
		if h.Len < SizeofCmsghdr || h.Len > uint64(len(control)) {
			return 0, EINVAL
		}
		if s.domain == AF_UNIX && h.Level == SOL_SOCKET && h.Type == SCM_RIGHTS {
			for _, fd := range itemsAt[uint32](uintptr(unsafe.Pointer(h))+SizeofCmsghdr, uintptr(h.Len-SizeofCmsghdr)/fdSize) {
				if files = append(files, fileAt(uintptr(fd))); files[len(files)-1] == nil {
					return 0, EBADF
				}
			}
		}
		control = control[min(len(control), controlSpace(int(h.Len))):]
	}
	data := gather(unsafe.Slice(header.Iov, header.Iovlen))
	return s.sendTo(f, data, uintptr(unsafe.Pointer(header.Name)), uintptr(header.Namelen), files, flags)
}

const fdSize = 4

func controlSpace(length int) int { return (length + 7) &^ 7 }

func (s *endpoint) receiveMessage(f *openFile, header *Msghdr, flags int) (int, Errno) {
	var got message
	var capacity int
	n, err := scatter(unsafe.Slice(header.Iov, header.Iovlen), func(buffer []byte) (n int, err Errno) {
		capacity = len(buffer)
		n, got, err = s.awaitMessage(f, buffer, flags)
		return n, err
	})
	if err != 0 {
		return 0, err
	}
	got.from.store(uintptr(unsafe.Pointer(header.Name)), &header.Namelen)
	if header.Flags = int32(flags & MSG_CMSG_CLOEXEC); len(got.data) > capacity {
		header.Flags |= MSG_TRUNC
	}
	space := unsafe.Slice(header.Control, header.Controllen)
	header.Controllen = 0
	attach := func(kind int32, data []byte) {
		h := Cmsghdr{Len: uint64(SizeofCmsghdr + len(data)), Level: SOL_SOCKET, Type: kind}
		if copy(space, append(bytesOf(&h), data...)) < int(h.Len) {
			header.Flags |= MSG_CTRUNC
		}
		used := min(len(space), controlSpace(int(h.Len)))
		space, header.Controllen = space[used:], header.Controllen+uint64(used)
	}
	if s.domain == AF_UNIX && s.isSet(SOL_SOCKET, SO_PASSCRED) {
		attach(SCM_CREDENTIALS, credentials())
	}
	var fds []byte
	for _, file := range got.files {
		if SizeofCmsghdr+len(fds)+fdSize > len(space) {
			header.Flags |= MSG_CTRUNC
		} else if fd, err := file.install(0, flags&MSG_CMSG_CLOEXEC != 0); err == 0 {
			fds = append(fds, encodeInt(fd)...)
		}
	}
	if got.dropFiles(); fds != nil {
		attach(SCM_RIGHTS, fds)
	}
	return n, 0
}

func credentials() []byte {
	uid, gid := hostUser()
	return bytesOf(&Ucred{int32(processID()), uid, gid})
}
