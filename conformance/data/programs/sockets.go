// TCP, UDP and Unix sockets under the real package net, on a machine that has only the loopback.
// Converted code does the same.
package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// cause leaves out the addresses, whose ports vary.
func cause(_ any, err error) error {
	var failed *net.OpError
	if errors.As(err, &failed) {
		return failed.Err
	}
	return err
}

func read(c net.Conn) string {
	buffer := make([]byte, 8)
	n, err := c.Read(buffer)
	return fmt.Sprintf("%q %v", buffer[:n], cause(n, err))
}

func write(c net.Conn) error { return cause(c.Write([]byte("hello"))) }
func soon() time.Time        { return time.Now().Add(20 * time.Millisecond) }
func settle()                { time.Sleep(20 * time.Millisecond) }

type halfCloser interface{ CloseWrite() error }

func main() {
	dir := must(os.MkdirTemp("", "sockets"))
	defer os.RemoveAll(dir)
	os.Chdir(dir)
	streams("tcp", "127.0.0.1:0")
	streams("tcp", "[::1]:0")
	streams("unix", "stream")
	addresses()
	datagrams()
	unixSockets()
}

func streams(network, address string) {
	l := must(net.Listen(network, address))
	address = l.Addr().String()
	pair := func() (net.Conn, net.Conn) { return must(net.Dial(network, address)), must(l.Accept()) }
	fmt.Println(network, cause(net.Listen(network, address)))

	a, b := pair()
	fmt.Println("  ends", a.LocalAddr().String() == b.RemoteAddr().String(), a.RemoteAddr().String() == address)
	b.SetReadDeadline(soon())
	fmt.Println("  deadline", read(b), b.SetDeadline(time.Time{}))
	write(a)
	write(a)
	a.(halfCloser).CloseWrite()
	settle()
	fmt.Println("  half closed", read(b), read(b), read(b), write(a), write(b), read(a))

	a, b = pair()
	go func() {
		(&net.Buffers{make([]byte, 9<<20), []byte("end")}).WriteTo(a)
		a.Close()
	}()
	fmt.Println("  bulk", must(io.Copy(io.Discard, b)))
	first := write(b)
	settle()
	fmt.Println("  to a closed peer", first, write(b), read(b))

	a, b = pair()
	write(a)
	settle()
	b.Close()
	settle()
	fmt.Println("  closed with data unread", read(a), read(a), write(a))

	a, b = pair()
	a.SetWriteDeadline(soon())
	fmt.Println("  full", cause(a.Write(make([]byte, 32<<20))))
	time.AfterFunc(time.Millisecond, func() { a.Close() })
	fmt.Println("  closed while reading", read(a), b.Close())

	a, b = pair()
	os.WriteFile("sent", make([]byte, 500_000), 0o600)
	go func() {
		io.Copy(a, must(os.Open("sent")))
		a.Close()
	}()
	fmt.Println("  file to file", must(io.Copy(must(os.Create("got")), b)))

	time.AfterFunc(time.Millisecond, func() { l.Close() })
	fmt.Println("  listener closed", cause(l.Accept()), l.Close() != nil, cause(net.Dial(network, address)))
}

func addresses() {
	l := must(net.Listen("tcp", ":0"))
	port := l.Addr().(*net.TCPAddr).Port
	for _, host := range []string{"127.0.0.1", "127.1.2.3", "::1", "0.0.0.0"} {
		c := must(net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.ParseIP(host), Port: port}))
		s := must(l.Accept())
		fmt.Println(host, s.LocalAddr().(*net.TCPAddr).IP, s.RemoteAddr().(*net.TCPAddr).IP)
		c.SetLinger(0)
		c.Close()
		fmt.Println("  reset", read(s))
	}
	sixOnly := must(syscall.Socket(syscall.AF_INET6, syscall.SOCK_STREAM, 0))
	syscall.SetsockoptInt(sixOnly, syscall.IPPROTO_IPV6, syscall.IPV6_V6ONLY, 1)
	fmt.Println("no route", syscall.Connect(sixOnly, &syscall.SockaddrInet6{Port: port, Addr: [16]byte(net.IPv4(127, 0, 0, 1))}))
	lo := must(net.InterfaceByIndex(1))
	fmt.Println(lo.Name, lo.MTU, lo.Flags, must(lo.Addrs()))
}

func datagrams() {
	server := must(net.ListenPacket("udp", "127.0.0.1:0")).(*net.UDPConn)
	client := must(net.Dial("udp", server.LocalAddr().String()))
	client.Write([]byte("a long datagram"))
	client.Write(nil)
	client.Write([]byte("a long datagram"))
	buffer := make([]byte, 4)
	n, from, err := server.ReadFrom(buffer)
	fmt.Printf("udp %q %v %v %s\n", buffer[:n], from.String() == client.LocalAddr().String(), err, read(server))
	n, _, flags, sender, err := server.ReadMsgUDP(buffer, nil)
	fmt.Println("  truncated", n, flags == syscall.MSG_TRUNC, sender.IP, err, cause(client.Write(make([]byte, 65508))))
	server.WriteTo([]byte("answer"), from)
	raw := must(server.SyscallConn())
	raw.Control(func(fd uintptr) { syscall.SetsockoptInt(int(fd), syscall.IPPROTO_IP, syscall.IP_PKTINFO, 1) })
	write(client)
	control := make([]byte, 64)
	_, n, _, _, err = server.ReadMsgUDP(buffer, control)
	fmt.Println("  destination", control[:n], err)
	fmt.Println("  answer", read(client), write(server), server.Close())
	fmt.Println("  nobody there", write(client), read(client))
}

func unixSockets() {
	server := must(net.ListenPacket("unixgram", "gram"))
	client := must(net.DialUnix("unixgram", &net.UnixAddr{Name: "@zhbox-sockets-client"}, &net.UnixAddr{Name: "gram"}))
	write(client)
	n, from, err := server.ReadFrom(make([]byte, 8))
	fmt.Println("unixgram", n, from, err, must(os.Stat("gram")).Mode().Type(), cause(net.Dial("unix", "gram")))
	server.Close()
	fmt.Println("  closed", write(client), cause(net.Dial("unixgram", "gram")))

	fds := must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET, 0))
	end := func(i int) *net.UnixConn { return must(net.FileConn(os.NewFile(uintptr(fds[i]), ""))).(*net.UnixConn) }
	r, w, _ := os.Pipe()
	end(0).WriteMsgUnix([]byte("x"), syscall.UnixRights(int(w.Fd())), nil)
	w.Close()
	control := make([]byte, 64)
	_, n, _, _, err = end(1).ReadMsgUnix(make([]byte, 1), control)
	rights := must(syscall.ParseUnixRights(&must(syscall.ParseSocketControlMessage(control[:n]))[0]))
	syscall.Write(rights[0], []byte("passed"))
	syscall.Close(rights[0])
	fmt.Println("rights", n, err, string(must(io.ReadAll(r))))
}
