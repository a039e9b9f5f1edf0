//go:build linux

package syscall

// Socket addresses, and the structs in which they cross into and out of the kernel.

import "unsafe"

// An ipAddress has 16 bytes. One of version 4 is mapped into version 6.
type ipAddress string

const (
	mappedFour             = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff"
	anyFour      ipAddress = mappedFour + "\x00\x00\x00\x00"
	loopbackFour ipAddress = mappedFour + "\x7f\x00\x00\x01"
	anySix       ipAddress = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	loopbackSix  ipAddress = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01"
)

func (ip ipAddress) isFour() bool     { return startsWith(string(ip), mappedFour) }
func (ip ipAddress) four() string     { return string(ip[len(mappedFour):]) }
func (ip ipAddress) isAny() bool      { return ip == anyFour || ip == anySix }
func (ip ipAddress) isLoopback() bool { return ip == loopbackSix || ip.isFour() && ip.four()[0] == 127 }

// isGroup reports whether it is for multicast or broadcast.
func (ip ipAddress) isGroup() bool { return ip[0] == 0xff || ip.isFour() && ip.four()[0] >= 224 }

// An address of the family AF_UNSPEC is none.
type address struct {
	family int
	ip     ipAddress
	port   int // or the process of a netlink socket
	path   string
}

func (s *endpoint) unspecified() address {
	if s.domain == AF_INET {
		return address{family: AF_INET, ip: anyFour}
	}
	return address{family: s.domain, ip: anySix}
}

func (a address) isAbstract() bool { return startsWith(a.path, "\x00") }

func (a address) seenBy(s *endpoint) address {
	a.family = s.domain
	return a
}

// namedPath is what the receiver of a stream or of a Unix datagram learns of its sender.
func (a address) namedPath() address {
	if a.path == "" {
		return address{}
	}
	return a
}

const familySize = 2

func swapBytes(port uint16) uint16 { return port>>8 | port<<8 }

// addressAt reads the struct of the address's own family.
func addressAt(pointer, length uintptr) (a address, err Errno) {
	size := int(uint32(length))
	if size < familySize {
		return a, EINVAL
	}
	switch a.family = int(*at[uint16](pointer)); {
	case a.family == AF_INET && size >= SizeofSockaddrInet4:
		raw := at[RawSockaddrInet4](pointer)
		a.ip, a.port = mappedFour+ipAddress(raw.Addr[:]), int(swapBytes(raw.Port))
	case a.family == AF_INET6 && size >= SizeofSockaddrInet6:
		raw := at[RawSockaddrInet6](pointer)
		a.ip, a.port = ipAddress(raw.Addr[:]), int(swapBytes(raw.Port))
	case a.family == AF_UNIX && size <= SizeofSockaddrUnix:
		a.path = string(asBytes(at[RawSockaddrUnix](pointer).Path[:size-familySize]))
		if !a.isAbstract() {
			a.path = untilZero(a.path)
		}
	case a.family == AF_INET || a.family == AF_INET6 || a.family == AF_UNIX:
		return a, EINVAL
	}
	return a, 0
}

func asBytes(chars []int8) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(chars))), len(chars))
}

func untilZero(text string) string {
	for i := range len(text) {
		if text[i] == 0 {
			return text[:i]
		}
	}
	return text
}

// image is the address in Linux's layout.
func (a address) image() string {
	const eightZeros = "\x00\x00\x00\x00\x00\x00\x00\x00"
	family, port := encodeInt(a.family)[:familySize], encodeInt(int(swapBytes(uint16(a.port))))[:2]
	switch {
	case a.family == AF_UNSPEC:
		return ""
	case a.family == AF_INET:
		return family + port + a.ip.four() + eightZeros
	case a.family == AF_INET6:
		return family + port + encodeInt(0) + string(a.ip) + encodeInt(0)
	case a.family == AF_NETLINK:
		return encodeInt(AF_NETLINK) + encodeInt(a.port) + encodeInt(0)
	case a.path == "" || a.isAbstract():
		return family + a.path
	}
	return family + a.path + "\x00"
}

// store writes the address, if the caller wants it. Room of the size of a RawSockaddrAny is taken to be one.
func (a address) store(pointer uintptr, size *uint32) {
	if pointer == 0 {
		return
	}
	image := a.image()
	if raw := at[RawSockaddrAny](pointer); *size == SizeofSockaddrAny && image != "" {
		raw.Addr.Family = uint16(a.family)
		rest := image[familySize:]
		copy(asBytes(raw.Pad[:]), rest[copy(asBytes(raw.Addr.Data[:]), rest):])
	} else {
		copy(bytesAt(pointer, uintptr(*size)), image)
	}
	*size = uint32(len(image))
}
