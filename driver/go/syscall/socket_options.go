//go:build linux

package syscall

// Socket options. Most tune a network that is not there, and are only remembered.

import "unsafe"

type option struct{ level, name int }

const (
	soReusePort = 15
	hopLimit    = 64
	// abortiveLinger is the Linger with which closing resets the connection.
	abortiveLinger = "\x01\x00\x00\x00\x00\x00\x00\x00"

	// Linux's default sizes of buffers. That for sending over TCP is what it grows to on the loopback.
	commonBuffer     = 212992
	tcpSendBuffer    = 2626560
	tcpReceiveBuffer = 131072
	smallestBuffer   = 4608
)

func encodeInt(n int) string {
	value := int32(n)
	return string(bytesOf(&value))
}

func decode[T any](data string) (value T) {
	copy(bytesOf(&value), data)
	return value
}

func (s *endpoint) isSet(level, name int) bool {
	return decode[int32](s.options[option{level, name}]) != 0
}

func (s *endpoint) bufferSize(name int) int {
	switch value, isSet := s.options[option{SOL_SOCKET, name}]; {
	case isSet:
		return int(decode[int32](value))
	case s.protocol != IPPROTO_TCP:
		return commonBuffer
	case name == SO_SNDBUF:
		return tcpSendBuffer
	}
	return tcpReceiveBuffer
}

func (s *endpoint) hasLevel(level int) bool {
	isIP := level == IPPROTO_IP || level == IPPROTO_IPV6 && s.domain == AF_INET6
	return level == SOL_SOCKET || s.isInternet() && (isIP || level == s.protocol)
}

func (s *endpoint) store(o option, value string) {
	if s.options == nil {
		s.options = map[option]string{}
	}
	s.options[o] = value
}

func (s *endpoint) setOption(o option, value string) Errno {
	switch {
	case !s.hasLevel(o.level) && s.isInternet():
		return ENOPROTOOPT
	case !s.hasLevel(o.level):
		return EOPNOTSUPP
	case (o.level == SOL_SOCKET && o.name != SO_BINDTODEVICE || o.level == IPPROTO_TCP) && len(value) < fdSize:
		return EINVAL
	}
	const maxKeepSeconds, maxKeepProbes = 32767, 127
	switch number := int(decode[int32](value)); o {
	case option{SOL_SOCKET, SO_SNDBUF}, option{SOL_SOCKET, SO_RCVBUF}:
		value = encodeInt(max(2*min(number, commonBuffer), smallestBuffer))
	case option{SOL_SOCKET, SO_RCVTIMEO}, option{SOL_SOCKET, SO_SNDTIMEO}:
		time := decode[Timeval](value)
		if nanos := time.Sec*1e9 + time.Usec*1e3; o.name == SO_RCVTIMEO {
			s.readTimeout = nanos
		} else {
			s.writeTimeout = nanos
		}
	case option{IPPROTO_TCP, TCP_KEEPIDLE}, option{IPPROTO_TCP, TCP_KEEPINTVL}, option{IPPROTO_TCP, TCP_KEEPCNT}:
		if number < 1 || number > maxKeepSeconds || o.name == TCP_KEEPCNT && number > maxKeepProbes {
			return EINVAL
		}
	case option{IPPROTO_IPV6, IPV6_V6ONLY}:
		if s.bound {
			return EINVAL
		}
	case option{IPPROTO_IP, IP_ADD_MEMBERSHIP}, option{IPPROTO_IPV6, IPV6_JOIN_GROUP}:
		// No interface takes part in multicast.
		return ENODEV
	}
	s.store(o, value)
	return 0
}

func (s *endpoint) option(o option) (string, Errno) {
	if !s.hasLevel(o.level) {
		return "", EOPNOTSUPP
	}
	if value, isSet := s.options[o]; isSet {
		return value, 0
	}
	number := 0
	switch o {
	case option{SOL_SOCKET, SO_ERROR}:
		number = int(s.takeFailure())
	case option{SOL_SOCKET, SO_DOMAIN}:
		number = s.domain
	case option{SOL_SOCKET, SO_TYPE}:
		number = s.kind
	case option{SOL_SOCKET, SO_PROTOCOL}:
		number = s.protocol
	case option{SOL_SOCKET, SO_ACCEPTCONN}:
		if s.listening {
			number = 1
		}
	case option{SOL_SOCKET, SO_SNDBUF}, option{SOL_SOCKET, SO_RCVBUF}:
		number = s.bufferSize(o.name)
	case option{SOL_SOCKET, SO_PEERCRED}:
		return credentials(), 0
	case option{SOL_SOCKET, SO_LINGER}:
		return string(make([]byte, SizeofLinger)), 0
	case option{SOL_SOCKET, SO_RCVTIMEO}, option{SOL_SOCKET, SO_SNDTIMEO}:
		return string(make([]byte, unsafe.Sizeof(Timeval{}))), 0
	case option{IPPROTO_TCP, TCP_KEEPIDLE}:
		number = 7200
	case option{IPPROTO_TCP, TCP_KEEPINTVL}:
		number = 75
	case option{IPPROTO_TCP, TCP_KEEPCNT}:
		number = 9
	case option{IPPROTO_IP, IP_TTL}, option{IPPROTO_IPV6, IPV6_UNICAST_HOPS}:
		number = hopLimit
	}
	return encodeInt(number), 0
}
