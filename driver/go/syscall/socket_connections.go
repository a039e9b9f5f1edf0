//go:build linux

package syscall

// How connections are made and ended. On the loopback each step takes no time.

const maxBacklog = 4096

func (s *endpoint) listen(backlog int) Errno {
	switch {
	case !s.connects():
		return EOPNOTSUPP
	case s.peer != nil || s.calling != nil || s.domain == AF_UNIX && !s.bound:
		return EINVAL
	case !s.bound && s.bind(s.unspecified()) != 0, s.isInternet() && s.clashes(s.name, s.local.ip):
		return EADDRINUSE
	case backlog < 0 || backlog > maxBacklog:
		backlog = maxBacklog
	}
	s.listening, s.backlog = true, backlog
	return 0
}

func (s *endpoint) isFull() bool { return len(s.arrivals) > s.backlog }

func (s *endpoint) stopListening() {
	for _, arrival := range s.arrivals {
		arrival.peer.reset()
		arrival.inbox.discard()
	}
	for _, caller := range s.callers {
		caller.refuse()
	}
	s.listening, s.arrivals, s.callers = false, nil, nil
	s.announce(pollIn | pollOut)
}

func (s *endpoint) connect(f *openFile, to address) Errno {
	switch {
	case !s.connects():
		return s.aim(to)
	case s.calling != nil:
		return EALREADY
	case s.unconfirmed:
		s.unconfirmed = false
		return s.takeFailure()
	case s.connected || s.listening:
		return EISCONN
	case s.domain == AF_UNIX:
		return s.connectPath(f, to)
	}
	from, to, err := s.route(to)
	if err != 0 {
		return err
	}
	s.local, s.remote = from, to
	if listener := s.findPort(from, to); listener == nil {
		s.refuse()
	} else if listener.isFull() {
		s.calling, listener.callers = listener, append(listener.callers, s)
	} else {
		listener.admit(s)
	}
	for start := int64(0); s.calling != nil && f.await(pollOut, &start); {
	}
	if s.unconfirmed = s.calling != nil || !f.blocks(); s.unconfirmed {
		return EINPROGRESS
	}
	return s.takeFailure()
}

func (s *endpoint) connectPath(f *openFile, to address) Errno {
	if err := s.check(to); err != 0 {
		return err
	}
	for {
		switch listener, err := s.findPath(to); {
		case err != 0:
			return err
		case !listener.listening:
			return ECONNREFUSED
		case !listener.isFull():
			listener.admit(s)
			return 0
		case !f.blocks():
			return EAGAIN
		default:
			pauseOn(&listener.writable, false, 0)
		}
	}
}

// aim sets where a socket's datagrams go, and the only place from which it takes any.
func (s *endpoint) aim(to address) (err Errno) {
	switch {
	case to.family == AF_UNSPEC:
		s.connected, s.peer = false, nil
	case s.isInternet():
		from, to, err := s.route(to)
		if err != 0 {
			return err
		}
		s.local, s.remote, s.connected = from, to, true
	case s.domain == AF_UNIX:
		if err = s.check(to); err != 0 {
			return err
		}
		peer, err := s.findPath(to)
		if err != 0 {
			return err
		}
		s.peer, s.remote, s.connected = peer, peer.local, true
	}
	return 0
}

func (s *endpoint) refuse() {
	s.calling, s.failure = nil, ECONNREFUSED
	s.announce(pollIn | pollOut)
}

// admit makes the listener's end of a caller's connection.
func (s *endpoint) admit(caller *endpoint) {
	arrival := newEndpoint(s.domain, s.kind, s.protocol)
	for name, value := range s.options {
		arrival.store(name, value)
	}
	if arrival.local = s.local; s.isInternet() {
		arrival.local.ip = caller.remote.ip
	}
	join(caller, arrival)
	caller.calling, s.arrivals = nil, append(s.arrivals, arrival)
	caller.announce(pollOut)
	s.announce(pollIn)
}

func join(a, b *endpoint) {
	a.peer, a.remote, a.connected = b, b.local.seenBy(a), true
	b.peer, b.remote, b.connected = a, a.local.seenBy(b), true
}

func (s *endpoint) accept(f *openFile, out uintptr, size *uint32, flags int) (int, Errno) {
	for start := int64(0); len(s.arrivals) == 0; {
		switch {
		case !s.connects():
			return 0, EOPNOTSUPP
		case !s.listening:
			return 0, EINVAL
		case !f.await(pollIn, &start):
			return 0, EAGAIN
		}
	}
	arrival := s.arrivals[0]
	s.arrivals[0], s.arrivals = nil, s.arrivals[1:]
	if len(s.callers) > 0 {
		s.admit(s.callers[0])
		s.callers = s.callers[1:]
	}
	s.announce(pollOut)
	arrival.remote.store(out, size)
	return arrival.open(flags)
}

func (s *endpoint) shutDown(how int) Errno {
	switch {
	case how < SHUT_RD || how > SHUT_RDWR:
		return EINVAL
	case s.listening:
		if how != SHUT_WR {
			s.stopListening()
		}
		return 0
	case s.isInternet() && (!s.connected || s.connects() && s.muted && s.peer.muted):
		return ENOTCONN
	}
	s.drained, s.muted = s.drained || how != SHUT_WR, s.muted || how != SHUT_RD
	s.announce(pollIn | pollOut)
	if peer := s.peer; peer != nil && s.connects() {
		peer.drained = peer.drained || s.muted
		peer.muted = peer.muted || s.drained && s.domain == AF_UNIX
		peer.announce(pollIn | pollOut)
	}
	return 0
}

// hangUp ends the connection of a socket that is closed.
func (s *endpoint) hangUp() {
	peer := s.peer
	if !s.inbox.isEmpty() || s.isInternet() && s.options[option{SOL_SOCKET, SO_LINGER}] == abortiveLinger {
		peer.reset()
	}
	s.muted, peer.drained = true, true
	peer.muted = peer.muted || s.domain == AF_UNIX
	peer.announce(pollIn | pollOut)
}

// reset is what the other end's refusal of more data does. What has arrived can still be read.
func (s *endpoint) reset() {
	switch hasEnded := s.isInternet() && s.peer.muted; {
	case s.isInternet() && !s.connected, hasEnded && s.muted:
	case hasEnded:
		s.failure = EPIPE
	default:
		s.failure = ECONNRESET
	}
	s.drained, s.muted, s.connected = true, true, s.domain == AF_UNIX
	s.announce(pollIn | pollOut)
}
