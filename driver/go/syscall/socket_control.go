//go:build linux

package syscall

// sendmsg and recvmsg, and the control messages that go with their data.

import "unsafe"

const (
	fdSize = 4
	// The option that asks for a packet's destination, and the control message that gives it.
	ipOriginalDestination, ipv6OriginalDestination = 20, 74
)

func controlSpace(length int) int { return (length + 7) &^ 7 }

func (s *endpoint) sendMessage(f *openFile, header *Msghdr, flags int) (int, Errno) {
	var e envelope
	for control := string(unsafe.Slice(header.Control, header.Controllen)); len(control) >= SizeofCmsghdr; {
		h := decode[Cmsghdr](control)
		if h.Len < SizeofCmsghdr || h.Len > uint64(len(control)) {
			return 0, EINVAL
		}
		if err := s.obey(option{int(h.Level), int(h.Type)}, control[SizeofCmsghdr:h.Len], &e); err != 0 {
			return 0, err
		}
		control = control[min(len(control), controlSpace(int(h.Len))):]
	}
	data := gather(unsafe.Slice(header.Iov, header.Iovlen))
	return s.sendTo(f, data, uintptr(unsafe.Pointer(header.Name)), uintptr(header.Namelen), e, flags)
}

// obey passes over the control messages that change nothing on the loopback.
func (s *endpoint) obey(kind option, data string, e *envelope) Errno {
	switch {
	case kind == option{SOL_SOCKET, SCM_RIGHTS} && s.domain == AF_UNIX:
		for ; len(data) >= fdSize; data = data[fdSize:] {
			f := fileAt(uintptr(decode[uint32](data)))
			if f == nil {
				return EBADF
			}
			e.files = append(e.files, f)
		}
	case kind == option{IPPROTO_IP, IP_PKTINFO} && len(data) >= SizeofInet4Pktinfo:
		e.source = mappedFour + ipAddress(data[4:8])
	case kind == option{IPPROTO_IPV6, IPV6_PKTINFO} && len(data) >= SizeofInet6Pktinfo:
		e.source = ipAddress(data[:len(anySix)])
	}
	return 0
}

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
	attach := func(level, kind int, data string) {
		h := Cmsghdr{Len: uint64(SizeofCmsghdr + len(data)), Level: int32(level), Type: int32(kind)}
		if copy(space, append(bytesOf(&h), data...)) < int(h.Len) {
			header.Flags |= MSG_CTRUNC
		}
		used := min(len(space), controlSpace(int(h.Len)))
		space, header.Controllen = space[used:], header.Controllen+uint64(used)
	}
	s.describe(got.to, attach)
	fds := ""
	for _, file := range got.files {
		if SizeofCmsghdr+len(fds)+fdSize > len(space) {
			header.Flags |= MSG_CTRUNC
		} else if fd, err := file.install(0, flags&MSG_CMSG_CLOEXEC != 0); err == 0 {
			fds += encodeInt(fd)
		}
	}
	if got.dropFiles(); fds != "" {
		attach(SOL_SOCKET, SCM_RIGHTS, fds)
	}
	return n, 0
}

// describe attaches what the socket's options ask to know of a message, which was sent to this address.
func (s *endpoint) describe(to address, attach func(level, kind int, data string)) {
	offer := func(level, wish, kind int, data string) {
		if s.isSet(level, wish) {
			attach(level, kind, data)
		}
	}
	if s.domain == AF_UNIX {
		offer(SOL_SOCKET, SO_PASSCRED, SCM_CREDENTIALS, credentials())
	}
	if s.protocol != IPPROTO_UDP || s.options == nil {
		return
	}
	if s.domain == AF_INET6 {
		offer(IPPROTO_IPV6, IPV6_RECVPKTINFO, IPV6_PKTINFO, string(to.ip)+encodeInt(loopbackIndex))
	}
	if to.family = AF_INET6; to.ip.isFour() {
		to.family = AF_INET
		offer(IPPROTO_IP, IP_PKTINFO, IP_PKTINFO, encodeInt(loopbackIndex)+to.ip.four()+to.ip.four())
		offer(IPPROTO_IP, IP_RECVTTL, IP_TTL, encodeInt(hopLimit))
		offer(IPPROTO_IP, ipOriginalDestination, ipOriginalDestination, to.image())
	} else {
		offer(IPPROTO_IPV6, IPV6_RECVHOPLIMIT, IPV6_HOPLIMIT, encodeInt(hopLimit))
		offer(IPPROTO_IPV6, ipv6OriginalDestination, ipv6OriginalDestination, to.image())
	}
}

func credentials() string {
	uid, gid := hostUser()
	return string(bytesOf(&Ucred{int32(processID()), uid, gid}))
}
