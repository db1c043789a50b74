package socket

import (
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const (
	datagramClass = "java/net/AbstractPlainDatagramSocketImpl"
	packetClass   = "java/net/DatagramPacket"
)

var (
	datagram          = plainDescriptor{env.RefField{Class: "java/net/DatagramSocketImpl", Name: "fd"}}
	datagramPort      = env.Field[int32]{Class: "java/net/DatagramSocketImpl", Name: "localPort"}
	datagramTimeout   = env.Field[int32]{Class: datagramClass, Name: "timeout"}
	datagramConnected = env.Field[bool]{Class: datagramClass, Name: "connected"}

	packetBuffer   = env.RefField{Class: packetClass, Name: "buf"}
	packetAddress  = env.RefField{Class: packetClass, Name: "address"}
	packetOffset   = env.Field[int32]{Class: packetClass, Name: "offset"}
	packetLength   = env.Field[int32]{Class: packetClass, Name: "length"}
	packetCapacity = env.Field[int32]{Class: packetClass, Name: "bufLength"}
	packetPort     = env.Field[int32]{Class: packetClass, Name: "port"}
)

func plainDatagram(m env.Methods) {
	m.Empty("init()V")
	m.Add("datagramSocketCreate()V", func(t *env.Thread, a env.Args) env.Value {
		return checkPlain(t, setOption(datagram.create(t, a, false, false), unix.SOL_SOCKET, unix.SO_BROADCAST, 1))
	})
	m.Add("datagramSocketClose()V", func(t *env.Thread, a env.Args) env.Value { return datagram.close(t, a, false) })
	m.Add("bind0(I"+inetType+")V", func(t *env.Thread, a env.Args) env.Value {
		port := datagram.bind(t, a, a.Handle(2), a.Int(1))
		*datagramPort.At(a.Ref(0)) = port
		return env.Void
	})
	m.Add("connect0("+inetType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		remote := target(t, a.Ref(1), a.Int(2), true)
		err := remote.give(t, unix.SYS_CONNECT, datagram.open(t, a))
		return checkDuring(t, "java/net/ConnectException", err, "Connect failed")
	})
	m.Add("disconnect0(I)V", func(t *env.Thread, a env.Args) env.Value {
		fd := datagram.open(t, a)
		check(t, disconnect(t, fd))
		name := nameOf(t, unix.SYS_GETSOCKNAME, fd)
		if local := name.endpoint(); local.port == 0 { // Linux has let go of the port that it chose
			local.port = int(*datagramPort.At(a.Ref(0)))
			name = local.sockaddr(usesIPv6(t))
			check(t, name.give(t, unix.SYS_BIND, fd))
		}
		return env.Void
	})
	m.Add("dataAvailable()I", func(t *env.Thread, a env.Args) env.Value { return available(t, datagram.open(t, a)) })
	m.Add("send0(L"+packetClass+";)V", sendPacket)
	m.Add("receive0(L"+packetClass+";)V", packetReceiver(0))
	m.Add("peekData(L"+packetClass+";)I", packetReceiver(unix.MSG_PEEK))
	m.Add("peek("+inetType+")I", func(t *env.Thread, a env.Args) env.Value {
		_, sender := receivePlain(t, a, nil, unix.MSG_PEEK)
		if sender.ip.Is4() {
			*inetNumber.At(inetHolder.Get(t, t.NonNull(a.Ref(1)))) = ipv4Number(sender.ip.As4())
		}
		return env.Int(sender.port)
	})
	m.Add("join("+inetType+interfaceType+")V", plainMembership(true))
	m.Add("leave("+inetType+interfaceType+")V", plainMembership(false))
	setHops := func(t *env.Thread, a env.Args) env.Value {
		return setForBoth(t, datagram.open(t, a), unix.IP_MULTICAST_TTL, unix.IPV6_MULTICAST_HOPS, int(uint8(a.Int(1))))
	}
	hops := func(t *env.Thread, a env.Args) int {
		return optionValue(t, datagram.open(t, a), unix.IPPROTO_IP, unix.IP_MULTICAST_TTL)
	}
	m.Add("setTimeToLive(I)V", setHops)
	m.Add("setTTL(B)V", setHops)
	m.Add("getTimeToLive()I", func(t *env.Thread, a env.Args) env.Value { return env.Int(hops(t, a)) })
	m.Add("getTTL()B", func(t *env.Thread, a env.Args) env.Value { return env.Int(int8(hops(t, a))) })
	m.Add("socketSetOption0(ILjava/lang/Object;)V", setDatagramOption)
	m.Add("socketGetOption(I)Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		return getDatagramOption(t, a).Value()
	})
}

func packetData(t *env.Thread, packet heap.Ref, length *env.Field[int32]) []byte {
	return heap.Elements[byte](packetBuffer.Get(t, t.NonNull(packet)))[*packetOffset.At(packet):][:*length.At(packet)]
}

func checkUnreachable(t *env.Thread, err error) {
	if sys.Errno(err) == unix.ECONNREFUSED {
		t.Throw(portUnreachable, "ICMP Port Unreachable")
	}
}

func sendPacket(t *env.Thread, a env.Args) env.Value {
	fd := datagram.open(t, a)
	var remote sockaddr
	if !*datagramConnected.At(a.Ref(0)) {
		remote = target(t, packetAddress.Get(t, a.Ref(1)), *packetPort.At(a.Ref(1)), true)
	}
	buffer := sys.NewBuffer(t, maxPacket)
	defer buffer.Free()
	size := copy(buffer, packetData(t, a.Ref(1), &packetLength))
	_, err := whenReady(t, fd, unix.POLLOUT, 0, "", func() (int, error) {
		if remote.size == 0 {
			return unix.Write(fd, buffer[:size])
		}
		return sys.Result(unix.Syscall6(unix.SYS_SENDTO, uintptr(fd),
			uintptr(unsafe.Pointer(&buffer[0])), uintptr(size), 0,
			uintptr(unsafe.Pointer(&remote.raw)), uintptr(remote.size)))
	})
	checkUnreachable(t, err)
	sys.CheckIO(t, err)
	return env.Void
}

func receivePlain(t *env.Thread, a env.Args, into []byte, flags int) (int, endpoint) {
	fd := datagram.open(t, a)
	var sender sockaddr
	n, err := whenReady(t, fd, unix.POLLIN, *datagramTimeout.At(a.Ref(0)), "Receive timed out", func() (int, error) {
		return receiveFrom(fd, into, flags, unsafe.Pointer(&sender.raw))
	})
	checkUnreachable(t, err)
	checkDuring(t, sys.SocketException, err, "Receive failed")
	return n, sender.endpoint()
}

// packetReceiver returns a native that fills a DatagramPacket and answers with the sender's port.
func packetReceiver(flags int) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		buffer := sys.NewBuffer(t, maxPacket)
		defer buffer.Free()
		n, sender := receivePlain(t, a, buffer, flags)
		packetAddress.Assign(t, a.Handle(1), sender.inet(t, env.Handle{}))
		packet := a.Ref(1)
		copied := copy(packetData(t, packet, &packetCapacity), buffer[:n])
		*packetLength.At(packet) = int32(copied)
		*packetPort.At(packet) = int32(sender.port)
		return env.Int(sender.port)
	}
}

func setForBoth(t *env.Thread, fd, name4, name6, value int) env.Value {
	if usesIPv6(t) {
		checkPlain(t, setOption(fd, unix.IPPROTO_IPV6, name6, value))
	}
	return checkPlain(t, setOption(fd, unix.IPPROTO_IP, name4, value))
}

// multicastSource returns the interface chosen for sending to groups: its IPv4 address, and its device or nil.
func multicastSource(t *env.Thread, fd int) (endpoint, *device) {
	local, err := unix.GetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
	checkPlain(t, err)
	e := endpoint{ip: netip.AddrFrom4(local)}
	if usesIPv6(t) {
		return e, deviceAt(t, optionValue(t, fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF))
	}
	return e, deviceWith(t, e)
}

func plainMembership(join bool) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		fd := datagram.open(t, a)
		group := endpointOf(t, a.Ref(1), 0).ip
		index := int32(0)
		if a.Ref(2) != 0 {
			index = *interfaceIndex.At(a.Ref(2))
		} else if _, chosen := multicastSource(t, fd); chosen != nil {
			index = int32(chosen.index)
		}
		var err error
		if group.Is4() {
			err = setMembership4(fd, join, group.As4(), [4]byte{}, index)
		} else {
			err = setMembership6(fd, join, group, index)
		}
		return checkPlain(t, err)
	}
}

// setMulticastSource sends to IPv4 groups from the address preferred, if it is one, else from any that the device has.
func setMulticastSource(t *env.Thread, fd int, chosen *device, preferred netip.Addr) env.Value {
	if chosen == nil {
		t.Throw(sys.SocketException, "bad argument for IP_MULTICAST_IF: address not bound to any interface")
	}
	for _, bound := range chosen.bindings {
		if !preferred.Is4() {
			preferred = bound.prefix.Addr()
		}
	}
	if preferred.Is4() {
		checkPlain(t, unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, preferred.As4()))
	}
	if usesIPv6(t) {
		checkPlain(t, setOption(fd, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, chosen.index))
	}
	return env.Void
}

func setDatagramOption(t *env.Thread, a env.Args) env.Value {
	fd := datagram.open(t, a)
	switch a.Int(1) {
	case optionMulticastAddress:
		local := endpointOf(t, a.Ref(2), 0)
		return setMulticastSource(t, fd, deviceWith(t, local), local.ip)
	case optionMulticastInterface:
		return setMulticastSource(t, fd, deviceAt(t, int(*interfaceIndex.At(a.Ref(2)))), netip.Addr{})
	case optionMulticastLoop: // Java's value says whether looping is off
		return setForBoth(t, fd, unix.IP_MULTICAST_LOOP, unix.IPV6_MULTICAST_LOOP, 1-unboxed(t, a, 2))
	}
	return systemOption(t, a.Int(1)).set(t, fd, unboxed(t, a, 2))
}

func getDatagramOption(t *env.Thread, a env.Args) env.Handle {
	fd := datagram.open(t, a)
	switch a.Int(1) {
	case optionLocalAddress:
		name := nameOf(t, unix.SYS_GETSOCKNAME, fd)
		return name.inet(t)
	case optionMulticastAddress:
		local, _ := multicastSource(t, fd)
		return local.inet(t, env.Handle{})
	case optionMulticastInterface:
		_, chosen := multicastSource(t, fd)
		return chosen.object(t)
	case optionMulticastLoop:
		return t.Box('Z', env.Bool(optionValue(t, fd, unix.IPPROTO_IP, unix.IP_MULTICAST_LOOP) == 0))
	}
	option := systemOption(t, a.Int(1))
	value := optionValue(t, fd, option.level, option.name)
	if option.isSwitch {
		return t.Box('Z', env.Bool(value != 0))
	}
	return t.Box('I', env.Int(value))
}
