//go:build linux

package syscall

// Sockets live in the guest, on a machine whose only interface is the loopback. No call here reaches the host's
// network, and no other process can reach these.

// An endpoint is a socket.
type endpoint struct {
	beacon
	domain, kind, protocol int
	inode                  uint64
	options                map[option]string

	local, remote address
	// name is its place in the table of names, if it is bound.
	name  socketName
	bound bool
	// peer is the other end of its connection, or where a connected Unix socket sends its datagrams.
	peer      *endpoint
	connected bool
	closed    bool
	// failure is the error that the next call reports.
	failure Errno

	inbox inbox
	// drained is set when no more will arrive, and muted when no more may be sent.
	drained, muted bool
	// senders wait for room in the inbox of this Unix datagram socket.
	senders []*endpoint

	listening bool
	backlog   int
	// arrivals are the connections to accept, and callers those for which they leave no room yet.
	arrivals, callers []*endpoint
	calling           *endpoint
	// unconfirmed is set until connect has reported how a connection that it left in progress has ended.
	unconfirmed bool
}

const socketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC

func newEndpoint(domain, kind, protocol int) *endpoint {
	s := &endpoint{domain: domain, kind: kind, protocol: protocol, inode: newInode()}
	s.local = s.unspecified()
	return s
}

func (s *endpoint) isInternet() bool { return s.domain == AF_INET || s.domain == AF_INET6 }

// connects reports whether the socket carries data only over a connection.
func (s *endpoint) connects() bool { return s.kind == SOCK_STREAM || s.kind == SOCK_SEQPACKET }

func (s *endpoint) open(flags int) (int, Errno) {
	return newDescriptor(s, &s.beacon, O_RDWR|flags&socketFlags)
}

// chooseProtocol gives the protocol that a new socket will speak.
func chooseProtocol(domain, kind, protocol int) (int, Errno) {
	switch domain {
	case AF_UNIX:
		if kind != SOCK_STREAM && kind != SOCK_DGRAM && kind != SOCK_SEQPACKET {
			return 0, ESOCKTNOSUPPORT
		}
		if protocol == 0 || protocol == AF_UNIX {
			return 0, 0
		}
	case AF_INET, AF_INET6:
		switch {
		case kind == SOCK_RAW:
			// The program has no capabilities, even as root.
			return 0, EPERM
		case kind == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP):
			return IPPROTO_TCP, 0
		case kind == SOCK_DGRAM && (protocol == 0 || protocol == IPPROTO_UDP):
			return IPPROTO_UDP, 0
		case kind != SOCK_STREAM && kind != SOCK_DGRAM:
			return 0, ESOCKTNOSUPPORT
		}
	case AF_NETLINK:
		if protocol == NETLINK_ROUTE {
			return protocol, 0
		}
	default:
		return 0, EAFNOSUPPORT
	}
	return 0, EPROTONOSUPPORT
}

func openSocket(domain, kind, protocol int) (int, Errno) {
	protocol, err := chooseProtocol(domain, kind&^socketFlags, protocol)
	if err != 0 {
		return 0, err
	}
	return newEndpoint(domain, kind&^socketFlags, protocol).open(kind)
}

func openSocketPair(domain, kind int, fds []int32) Errno {
	if _, err := chooseProtocol(domain, kind&^socketFlags, 0); err != 0 {
		return err
	} else if domain != AF_UNIX {
		return EOPNOTSUPP
	}
	ends := []*endpoint{newEndpoint(domain, kind&^socketFlags, 0), newEndpoint(domain, kind&^socketFlags, 0)}
	join(ends[0], ends[1])
	return installPair(fds, func(end int) (int, Errno) { return ends[end].open(kind) })
}

func socketAt(fd uintptr) (*openFile, *endpoint, Errno) {
	f := fileAt(fd)
	if f == nil {
		return nil, nil, EBADF
	}
	if s, ok := f.object.(*endpoint); ok {
		return f, s, 0
	}
	return nil, nil, ENOTSOCK
}

// socketCall is any system call whose first argument is a socket.
func socketCall(trap, fd, a2, a3, a4, a5, a6 uintptr) (int, Errno) {
	f, s, err := socketAt(fd)
	if err != 0 {
		return 0, err
	}
	switch trap {
	case SYS_BIND, SYS_CONNECT:
		to, err := addressAt(a2, a3)
		if err != 0 {
			return 0, err
		} else if trap == SYS_BIND {
			return 0, s.bind(to)
		}
		return 0, s.connect(f, to)
	case SYS_LISTEN:
		return 0, s.listen(int(int32(a2)))
	case SYS_ACCEPT:
		return s.accept(f, a2, at[uint32](a3), 0)
	case sysAccept4:
		return s.accept(f, a2, at[uint32](a3), int(a4))
	case SYS_SHUTDOWN:
		return 0, s.shutDown(int(a2))
	case SYS_GETSOCKNAME:
		s.local.store(a2, at[uint32](a3))
		return 0, 0
	case SYS_GETPEERNAME:
		if !s.connected {
			return 0, ENOTCONN
		}
		s.remote.store(a2, at[uint32](a3))
		return 0, 0
	case SYS_GETSOCKOPT:
		value, err := s.option(option{int(a2), int(a3)})
		size := at[uint32](a5)
		*size = uint32(copy(bytesAt(a4, uintptr(*size)), value))
		return 0, err
	case SYS_SETSOCKOPT:
		return 0, s.setOption(option{int(a2), int(a3)}, string(bytesAt(a4, uintptr(uint32(a5)))))
	case SYS_SENDTO:
		return s.sendTo(f, bytesAt(a2, a3), a5, a6, envelope{}, int(a4))
	case SYS_SENDMSG:
		return s.sendMessage(f, at[Msghdr](a2), int(a3))
	case SYS_RECVMSG:
		return s.receiveMessage(f, at[Msghdr](a2), int(a3))
	}
	n, m, err := s.awaitMessage(f, bytesAt(a2, a3), int(a4))
	m.dropFiles()
	if err == 0 {
		m.from.store(a5, at[uint32](a6))
	}
	return n, err
}

func (s *endpoint) read(buffer []byte) (int, Errno) {
	if len(buffer) == 0 {
		return 0, 0
	}
	n, m, err := s.receive(buffer, 0)
	m.dropFiles()
	return n, err
}

func (s *endpoint) write(data []byte) (int, Errno) { return s.send(data, envelope{}) }
func (s *endpoint) stat(stat *Stat_t) Errno        { return describeOwn(stat, S_IFSOCK|0o777, s.inode) }

func (s *endpoint) events() (events int) {
	if s.failure != 0 {
		events |= pollError
	}
	if !s.inbox.isEmpty() || s.drained || len(s.arrivals) > 0 {
		events |= pollIn
	}
	if s.listening || s.calling != nil {
		return events
	}
	if s.drained && s.muted || s.connects() && !s.connected {
		events |= pollHangUp
	}
	if s.room() > 0 {
		events |= pollOut
	}
	return events
}

func (s *endpoint) takeFailure() (err Errno) {
	err, s.failure = s.failure, 0
	return err
}

func (s *endpoint) release() {
	s.closed = true
	s.unbind()
	s.stopListening()
	if s.calling != nil {
		s.calling.callers = without(s.calling.callers, s)
	}
	if s.connects() && s.peer != nil {
		s.hangUp()
	}
	s.inbox.discard()
	s.madeRoom()
}

func without(all []*endpoint, s *endpoint) []*endpoint {
	for i := range all {
		if all[i] == s {
			return append(all[:i], all[i+1:]...)
		}
	}
	return all
}
