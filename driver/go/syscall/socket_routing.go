//go:build linux

package syscall

// The two questions over netlink with which package net lists interfaces and their addresses.

const (
	loopbackIndex = 1
	loopbackMTU   = 1 << 16
)

func attribute(kind uint16, value string) []byte {
	data := append(bytesOf(&RtAttr{Len: uint16(SizeofRtAttr + len(value)), Type: kind}), value...)
	return append(data, make([]byte, -len(data)&(RTA_ALIGNTO-1))...)
}

func (s *endpoint) answerRouting(data []byte) {
	request := decode[NlMsghdr](string(data))
	answer := func(kind uint16, parts ...[]byte) {
		var body []byte
		for _, part := range parts {
			body = append(body, part...)
		}
		header := NlMsghdr{uint32(NLMSG_HDRLEN + len(body)), kind, NLM_F_MULTI, request.Seq, uint32(s.local.port)}
		s.deliver(message{data: append(bytesOf(&header), body...), from: s.unspecified()})
	}
	switch request.Type {
	case RTM_GETLINK:
		link := IfInfomsg{Type: ARPHRD_LOOPBACK, Index: loopbackIndex, Flags: IFF_UP | IFF_LOOPBACK | IFF_RUNNING}
		answer(RTM_NEWLINK, bytesOf(&link), attribute(IFLA_IFNAME, "lo\x00"), attribute(IFLA_MTU, encodeInt(loopbackMTU)))
	case RTM_GETADDR:
		four := IfAddrmsg{Family: AF_INET, Prefixlen: 8, Scope: RT_SCOPE_HOST, Index: loopbackIndex}
		six := IfAddrmsg{Family: AF_INET6, Prefixlen: 128, Scope: RT_SCOPE_HOST, Index: loopbackIndex}
		answer(RTM_NEWADDR, bytesOf(&four), attribute(IFA_ADDRESS, loopbackFour.four()))
		answer(RTM_NEWADDR, bytesOf(&six), attribute(IFA_ADDRESS, string(loopbackSix)))
	default:
		unsupported("netlink request " + decimal(int(request.Type)))
	}
	answer(NLMSG_DONE, make([]byte, fdSize))
}
