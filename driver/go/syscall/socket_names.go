//go:build linux

package syscall

// Which socket answers to which address.

// A socketName is a port, an abstract Unix name, or the device and inode of a Unix socket's node.
type socketName struct {
	protocol, port int
	abstract       string
	device, inode  uint64
}

var boundSockets = map[socketName][]*endpoint{}

// The ports that the kernel hands out.
const firstFreePort, lastFreePort = 32768, 60999

var (
	latestPort = firstFreePort - 1
	// autobound counts the Unix sockets that the kernel has named.
	autobound int
)

func (s *endpoint) register(name socketName, local address) {
	s.name, s.local, s.bound = name, local, true
	boundSockets[name] = append(boundSockets[name], s)
}

func (s *endpoint) unbind() {
	if !s.bound {
		return
	}
	if boundSockets[s.name] = without(boundSockets[s.name], s); len(boundSockets[s.name]) == 0 {
		delete(boundSockets, s.name)
	}
}

// check refuses an address that the socket cannot have or reach.
func (s *endpoint) check(a address) Errno {
	switch {
	case a.family != s.domain && s.domain == AF_INET:
		return EAFNOSUPPORT
	case a.family != s.domain:
		return EINVAL
	}
	return 0
}

func (s *endpoint) bind(a address) Errno {
	switch err := s.check(a); {
	case err != 0:
		return err
	case s.bound || s.connected:
		return EINVAL
	case s.domain == AF_UNIX:
		return s.bindPath(a)
	case s.domain == AF_NETLINK:
		s.local.port = processID()
		return 0
	case s.isSixOnly() && a.ip.isFour():
		return EINVAL
	case !a.ip.isAny() && !a.ip.isLoopback() && !a.ip.isGroup():
		return EADDRNOTAVAIL
	}
	if a.port == 0 {
		a.port = s.freePort()
	}
	name := socketName{protocol: s.protocol, port: a.port}
	if a.port == 0 || s.clashes(name, a.ip) {
		return EADDRINUSE
	}
	s.register(name, a)
	return 0
}

// freePort gives 0 if there is none.
func (s *endpoint) freePort() int {
	for range lastFreePort - firstFreePort + 1 {
		if latestPort++; latestPort > lastFreePort {
			latestPort = firstFreePort
		}
		if boundSockets[socketName{protocol: s.protocol, port: latestPort}] == nil {
			return latestPort
		}
	}
	return 0
}

func (s *endpoint) clashes(name socketName, ip ipAddress) bool {
	for _, other := range boundSockets[name] {
		both := func(name int) bool { return s.isSet(SOL_SOCKET, name) && other.isSet(SOL_SOCKET, name) }
		overlaps := other.covers(other.local.ip, ip) || s.covers(ip, other.local.ip)
		if other != s && overlaps && !both(soReusePort) && (other.listening || !both(SO_REUSEADDR)) {
			return true
		}
	}
	return false
}

func (s *endpoint) isSixOnly() bool {
	return s.domain == AF_INET6 && s.isSet(IPPROTO_IPV6, IPV6_V6ONLY)
}

// covers reports whether the socket, if it is bound to own, gets what is sent to ip.
func (s *endpoint) covers(own, ip ipAddress) bool {
	return own == ip || own == anyFour && ip.isFour() || own == anySix && !(ip.isFour() && s.isSixOnly())
}

func (s *endpoint) bindPath(a address) Errno {
	if a.path == "" {
		autobound++
		a.path = "\x00" + decimal(100_000 + autobound)[1:]
	}
	if !a.isAbstract() {
		p, err := resolve(here, a.path)
		if err == 0 {
			err = p.make(S_IFSOCK | 0o777)
		}
		if err == EEXIST {
			return EADDRINUSE
		} else if err != 0 {
			return err
		}
	}
	name, err := s.nameOf(a)
	if a.isAbstract() && boundSockets[name] != nil {
		return EADDRINUSE
	}
	if err == 0 {
		s.register(name, a)
	}
	return err
}

func (s *endpoint) nameOf(a address) (socketName, Errno) {
	if a.isAbstract() {
		return socketName{protocol: s.kind, abstract: a.path}, 0
	}
	stat := new(Stat_t)
	p, err := resolve(here, a.path)
	if err == 0 {
		err = p.stat(true, stat)
	}
	return socketName{device: stat.Dev, inode: stat.Ino}, err
}

// findPath knows only the guest's own sockets: behind any other node, nobody listens.
func (s *endpoint) findPath(a address) (*endpoint, Errno) {
	if a.path == "" {
		return nil, EINVAL
	}
	name, err := s.nameOf(a)
	switch all := boundSockets[name]; {
	case err != 0:
		return nil, err
	case all == nil:
		return nil, ECONNREFUSED
	case all[len(all)-1].kind != s.kind:
		// The latest is the node's owner: an earlier one's was removed, and its inode used again.
		return nil, EPROTOTYPE
	default:
		return all[len(all)-1], 0
	}
}

// route gives the two ends of what the socket sends to an address, and binds it if need be.
func (s *endpoint) route(to address) (address, address, Errno) {
	if to.family == AF_INET && s.domain == AF_INET6 && s.kind == SOCK_DGRAM {
		to.family = AF_INET6
	}
	if err := s.check(to); err != 0 {
		return to, to, err
	}
	own := loopbackSix
	if to.ip.isFour() || to.ip == anySix && s.local.ip.isFour() {
		own = loopbackFour
	}
	if to.ip.isAny() {
		to.ip = own
	}
	isPinned := s.local.ip != anySix
	if !to.ip.isLoopback() || to.ip.isFour() && s.isSixOnly() || isPinned && s.local.ip.isFour() != to.ip.isFour() {
		return to, to, ENETUNREACH
	}
	if !s.bound && s.bind(s.unspecified()) != 0 {
		return to, to, EADDRNOTAVAIL
	}
	from := s.local
	if from.ip.isAny() || from.ip.isGroup() {
		from.ip = own
	}
	return from, to, 0
}

// findPort gives the socket that matches a packet most closely, or nil.
func (s *endpoint) findPort(from, to address) (best *endpoint) {
	bestScore := 0
	for _, other := range boundSockets[socketName{protocol: s.protocol, port: to.port}] {
		isOthers := other.connected && (other.remote.ip != from.ip || other.remote.port != from.port)
		if !other.covers(other.local.ip, to.ip) || isOthers || s.connects() && !other.listening {
			continue
		}
		score := 1
		for _, isCloser := range []bool{other.connected, other.local.ip == to.ip, other.domain == AF_INET} {
			if score *= 2; isCloser {
				score++
			}
		}
		if score >= bestScore {
			best, bestScore = other, score
		}
	}
	return best
}
