//go:build linux

package syscall

// What sockets send and receive.

// A message is a datagram, or a stretch of a stream.
type message struct {
	data     []byte
	from, to address
	files    []*openFile // those sent along with it
	next     *message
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

func (s *endpoint) deliver(m message) {
	for _, f := range m.files {
		f.references++
	}
	m.data = append([]byte(nil), m.data...)
	s.inbox.push(&m)
	s.announce(pollIn)
}

// An envelope is what a sender may say of its data. By default that goes to the socket's peer.
type envelope struct {
	to     *address
	source ipAddress
	files  []*openFile
}

func (s *endpoint) send(data []byte, e envelope) (n int, err Errno) {
	switch {
	case s.failure != 0 && s.isInternet():
		err = s.takeFailure()
	case s.muted:
		err = EPIPE
	case s.domain == AF_NETLINK:
		s.answerRouting(data)
	case s.kind == SOCK_STREAM:
		return s.sendStream(data, e.files)
	case s.isInternet():
		err = s.sendPacket(data, e.to, e.source)
	default:
		err = s.sendRecord(data, e.to, e.files)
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
		s.peer.deliver(message{data: data[:n], from: s.local.namedPath(), files: files})
	}
	return n, 0
}

// sendPacket is UDP, which drops what has no room.
func (s *endpoint) sendPacket(data []byte, named *address, source ipAddress) Errno {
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
	if source != "" && !source.isAny() {
		from.ip = source
	}
	if len(data) > maxDatagram || to.ip.isFour() && len(data) > maxDatagram-fourHeader {
		return EMSGSIZE
	}
	if receiver := s.findPort(from, to); receiver == nil && s.connected {
		s.refuse()
	} else if receiver != nil && receiver.inbox.bytes+receiver.inbox.count*datagramOverhead <= receiver.bufferSize(SO_RCVBUF) {
		receiver.deliver(message{data: data, from: from.seenBy(receiver), to: to})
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
	receiver.deliver(message{data: data, from: s.local.namedPath(), files: files})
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

func (s *endpoint) sendTo(f *openFile, data []byte, name, size uintptr, e envelope, flags int) (int, Errno) {
	if flags&MSG_OOB != 0 {
		unsupported("urgent data on a socket")
	}
	if name != 0 && uint32(size) != 0 {
		named, err := addressAt(name, size)
		if err != 0 {
			return 0, err
		}
		e.to = &named
	}
	return f.writeWith(data, flags&MSG_DONTWAIT == 0, func(data []byte) (n int, err Errno) {
		if n, err = s.send(data, e); n > 0 {
			e.files = nil
		}
		return n, err
	})
}
