//go:build linux

package syscall

// go2cs writes by hand each function that passes a socket address, since the structs of those hold arrays. It
// keeps the address on the stack, in Linux's layout, and pins only the data.

import (
	"internal/zhbox"
	"unsafe"
)

// chargeArrays charges for making arrays of so many bytes.
func chargeArrays(lengths ...int) {
	for i := 0; i < len(lengths) && !zhbox.Rule("inline-arrays"); i++ {
		zhbox.ChargeBacking[byte](lengths[i], true)
	}
}

// newSockaddr takes the lengths of the arrays that a T holds.
func newSockaddr[T any](arrays ...int) *T {
	zhbox.ChargeBox[T]()
	chargeArrays(arrays...)
	zhbox.ChargeInterface[*T, Sockaddr]()
	return new(T)
}

// pointToRaw is how an address's method ends.
func pointToRaw[T, Raw any](sa *T, raw *Raw, ip []byte) unsafe.Pointer {
	chargeArrays(len(ip))
	zhbox.ChargeField(sa, raw)
	zhbox.ChargeClass("unsafe-pointer")
	return unsafe.Pointer(raw)
}

const maxPort = 1<<16 - 1

func (sa *SockaddrInet4) sockaddr() (unsafe.Pointer, _Socklen, error) {
	if sa.Port < 0 || sa.Port > maxPort {
		return nil, 0, EINVAL
	}
	sa.raw.Family, sa.raw.Port = AF_INET, swapBytes(uint16(sa.Port))
	copy(sa.raw.Addr[:], sa.Addr[:])
	return pointToRaw(sa, &sa.raw, sa.Addr[:]), SizeofSockaddrInet4, nil
}

func (sa *SockaddrInet6) sockaddr() (unsafe.Pointer, _Socklen, error) {
	if sa.Port < 0 || sa.Port > maxPort {
		return nil, 0, EINVAL
	}
	sa.raw.Family, sa.raw.Port, sa.raw.Scope_id = AF_INET6, swapBytes(uint16(sa.Port)), sa.ZoneId
	copy(sa.raw.Addr[:], sa.Addr[:])
	return pointToRaw(sa, &sa.raw, sa.Addr[:]), SizeofSockaddrInet6, nil
}

// withAddress hands an address to one of the converted functions that take an unsafe.Pointer.
func withAddress(sa Sockaddr, call func(name unsafe.Pointer, size _Socklen) error) error {
	if sa == nil {
		return EAFNOSUPPORT
	}
	name, size, err := sa.sockaddr()
	if err != nil {
		return err
	}
	zhbox.ChargeClass("unsafe-pointer")
	return call(name, size)
}

func Bind(fd int, sa Sockaddr) error {
	return withAddress(sa, func(name unsafe.Pointer, size _Socklen) error { return bind(fd, name, size) })
}

func Connect(fd int, sa Sockaddr) error {
	return withAddress(sa, func(name unsafe.Pointer, size _Socklen) error { return connect(fd, name, size) })
}

func Sendto(fd int, p []byte, flags int, to Sockaddr) error {
	if to == nil {
		return sendto(fd, p, flags, nil, 0)
	}
	return withAddress(to, func(name unsafe.Pointer, size _Socklen) error { return sendto(fd, p, flags, name, size) })
}

// A nativeAddress is room for any address.
type nativeAddress struct {
	image []byte
	size  uint32
}

func newNativeAddress() *nativeAddress {
	const storageSize = 128
	return &nativeAddress{make([]byte, storageSize), storageSize}
}

func (n *nativeAddress) start() uintptr       { return uintptr(unsafe.Pointer(&n.image[0])) }
func (n *nativeAddress) sizeAddress() uintptr { return uintptr(unsafe.Pointer(&n.size)) }
func (n *nativeAddress) family() uint16       { return decode[uint16](string(n.image[:familySize])) }
func (n *nativeAddress) port() int            { return int(n.image[2])<<8 | int(n.image[3]) }

func (n *nativeAddress) toFour(sa *SockaddrInet4) *SockaddrInet4 {
	chargeArrays(len(sa.Addr))
	sa.Port = n.port()
	copy(sa.Addr[:], n.image[4:])
	return sa
}

func (n *nativeAddress) toSix(sa *SockaddrInet6) *SockaddrInet6 {
	chargeArrays(len(sa.Addr))
	sa.Port, sa.ZoneId = n.port(), 0
	copy(sa.Addr[:], n.image[8:])
	return sa
}

func (n *nativeAddress) toSockaddr() (Sockaddr, error) {
	switch n.family() {
	case AF_INET:
		return n.toFour(newSockaddr[SockaddrInet4](4, 4, 8)), nil
	case AF_INET6:
		return n.toSix(newSockaddr[SockaddrInet6](16, 16)), nil
	case AF_NETLINK:
		sa := newSockaddr[SockaddrNetlink]()
		sa.Family, sa.Pid = AF_NETLINK, decode[uint32](string(n.image[4:]))
		return sa, nil
	case AF_UNIX:
		path := n.image[familySize:SizeofSockaddrUnix]
		if path[0] == 0 {
			path[0] = '@'
		}
		sa := newSockaddr[SockaddrUnix](len(path))
		sa.Name = untilZero(string(path))
		zhbox.ChargeText(len(sa.Name))
		return sa, nil
	}
	return nil, EAFNOSUPPORT
}

func anyToSockaddr(raw *RawSockaddrAny) (Sockaddr, error) {
	n := newNativeAddress()
	n.image = append(append(append(n.image[:0], bytesOf(&raw.Addr.Family)...), asBytes(raw.Addr.Data[:])...), asBytes(raw.Pad[:])...)
	return n.toSockaddr()
}

// failure is the error of a call that has no result.
func failure(_ int, errno Errno) error { return errnoErr(errno) }

func ownName(trap uintptr, fd int) (Sockaddr, error) {
	n := newNativeAddress()
	if err := failure(socketCall(trap, uintptr(fd), n.start(), n.sizeAddress(), 0, 0, 0)); err != nil {
		return nil, err
	}
	return n.toSockaddr()
}

func Getsockname(fd int) (Sockaddr, error) { return ownName(SYS_GETSOCKNAME, fd) }
func Getpeername(fd int) (Sockaddr, error) { return ownName(SYS_GETPEERNAME, fd) }

func Accept4(fd int, flags int) (int, Sockaddr, error) {
	n := newNativeAddress()
	accepted, errno := socketCall(sysAccept4, uintptr(fd), n.start(), n.sizeAddress(), uintptr(flags), 0, 0)
	if errno != 0 {
		return -1, nil, errnoErr(errno)
	}
	sa, err := n.toSockaddr()
	return accepted, sa, err
}

// dataOf is the address of what is sent or received.
func dataOf(p []byte) uintptr {
	if len(p) == 0 {
		return 0
	}
	zhbox.ChargeElement[[]byte]()
	zhbox.ChargePin(unsafe.Pointer(&p[0]))
	return uintptr(unsafe.Pointer(&p[0]))
}

// boxed is the error of the functions that box its number afresh, where Go's have one ready.
func boxed(err error) error {
	if err == EAGAIN {
		zhbox.ChargeInterface[Errno, error]()
	}
	return err
}

func receiveFrom(fd int, p []byte, flags int) (int, *nativeAddress, error) {
	from := newNativeAddress()
	n, errno := socketCall(SYS_RECVFROM, uintptr(fd), dataOf(p), uintptr(len(p)), uintptr(flags), from.start(), from.sizeAddress())
	if errno != 0 {
		n = -1
	}
	return n, from, errnoErr(errno)
}

func Recvfrom(fd int, p []byte, flags int) (n int, from Sockaddr, err error) {
	n, native, err := receiveFrom(fd, p, flags)
	if err == nil && native.family() != AF_UNSPEC {
		from, err = native.toSockaddr()
	}
	return n, from, err
}

func recvfromInet4(fd int, p []byte, flags int, from *SockaddrInet4) (int, error) {
	n, native, err := receiveFrom(fd, p, flags)
	if err == nil {
		native.toFour(from)
	}
	return n, boxed(err)
}

func recvfromInet6(fd int, p []byte, flags int, from *SockaddrInet6) (int, error) {
	n, native, err := receiveFrom(fd, p, flags)
	if err == nil {
		native.toSix(from)
	}
	return n, boxed(err)
}

func sendToInet(fd int, p []byte, flags int, to Sockaddr) error {
	name, size, err := to.sockaddr()
	if err != nil {
		return err
	}
	return boxed(failure(socketCall(SYS_SENDTO, uintptr(fd), dataOf(p), uintptr(len(p)), uintptr(flags), uintptr(name), uintptr(size))))
}

func sendtoInet4(fd int, p []byte, flags int, to *SockaddrInet4) error {
	zhbox.ChargeInterface[*SockaddrInet4, Sockaddr]()
	return sendToInet(fd, p, flags, to)
}
func sendtoInet6(fd int, p []byte, flags int, to *SockaddrInet6) error {
	zhbox.ChargeInterface[*SockaddrInet6, Sockaddr]()
	return sendToInet(fd, p, flags, to)
}

// exchange is sendmsg or recvmsg. Except in a datagram, control data needs a byte to travel with.
func exchange(trap uintptr, fd int, p, oob []byte, name, size uintptr, flags int) (int, *Msghdr, error) {
	header := &Msghdr{Name: at[byte](name), Namelen: uint32(size), Iovlen: 1}
	header.Iov = &Iovec{at[byte](dataOf(p)), uint64(len(p))}
	header.Control, header.Controllen = at[byte](dataOf(oob)), uint64(len(oob))
	if len(oob) > 0 && len(p) == 0 {
		if kind, err := GetsockoptInt(fd, SOL_SOCKET, SO_TYPE); err != nil {
			return 0, header, err
		} else if kind != SOCK_DGRAM {
			header.Iov = &Iovec{new(byte), 1}
		}
	}
	n, errno := socketCall(trap, uintptr(fd), uintptr(unsafe.Pointer(header)), uintptr(flags), 0, 0, 0)
	return n, header, errnoErr(errno)
}

func receiveWithControl(fd int, p, oob []byte, flags int, name, size uintptr) (n, oobn, recvflags int, err error) {
	n, header, err := exchange(SYS_RECVMSG, fd, p, oob, name, size, flags)
	if err != nil {
		return -1, 0, 0, err
	}
	return n, int(header.Controllen), int(header.Flags), nil
}

func recvmsgRaw(fd int, p, oob []byte, flags int, from *RawSockaddrAny) (n, oobn, recvflags int, err error) {
	return receiveWithControl(fd, p, oob, flags, uintptr(unsafe.Pointer(from)), SizeofSockaddrAny)
}

func recvmsgInet4(fd int, p, oob []byte, flags int, from *SockaddrInet4) (n, oobn, recvflags int, err error) {
	native := newNativeAddress()
	if n, oobn, recvflags, err = receiveWithControl(fd, p, oob, flags, native.start(), uintptr(native.size)); err == nil {
		native.toFour(from)
	}
	return
}

func recvmsgInet6(fd int, p, oob []byte, flags int, from *SockaddrInet6) (n, oobn, recvflags int, err error) {
	native := newNativeAddress()
	if n, oobn, recvflags, err = receiveWithControl(fd, p, oob, flags, native.start(), uintptr(native.size)); err == nil {
		native.toSix(from)
	}
	return
}

func SendmsgN(fd int, p, oob []byte, to Sockaddr, flags int) (n int, err error) {
	var name unsafe.Pointer
	var size _Socklen
	if to != nil {
		if name, size, err = to.sockaddr(); err != nil {
			return 0, err
		}
	}
	n, _, err = exchange(SYS_SENDMSG, fd, p, oob, uintptr(name), uintptr(size), flags)
	return min(n, len(p)), err
}

func sendmsgNInet4(fd int, p, oob []byte, to *SockaddrInet4, flags int) (int, error) {
	if to == nil {
		return SendmsgN(fd, p, oob, nil, flags)
	}
	zhbox.ChargeInterface[*SockaddrInet4, Sockaddr]()
	return SendmsgN(fd, p, oob, to, flags)
}

func sendmsgNInet6(fd int, p, oob []byte, to *SockaddrInet6, flags int) (int, error) {
	if to == nil {
		return SendmsgN(fd, p, oob, nil, flags)
	}
	zhbox.ChargeInterface[*SockaddrInet6, Sockaddr]()
	return SendmsgN(fd, p, oob, to, flags)
}
