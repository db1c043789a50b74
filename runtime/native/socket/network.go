package socket

import (
	"cmp"
	"math"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

func network(m env.Methods) {
	m.Empty("initIDs()V")
	addConstants(m, map[string]int{
		"pollinValue()S": unix.POLLIN, "polloutValue()S": unix.POLLOUT, "pollconnValue()S": unix.POLLOUT,
		"pollerrValue()S": unix.POLLERR, "pollhupValue()S": unix.POLLHUP, "pollnvalValue()S": unix.POLLNVAL,
		"isExclusiveBindAvailable()I": -1,
	})
	for question, onLinux := range map[string]bool{
		"shouldShutdownWriteBeforeClose0":        false,
		"shouldSetBothIPv4AndIPv6Options0":       true,
		"canIPv6SocketJoinIPv4Group0":            true,
		"canJoin6WithIPv4Group0":                 false,
		"canUseIPv6OptionsWithIPv4LocalAddress0": true,
	} {
		m.Add(question+"()Z", env.Constant(env.Bool(onLinux)))
	}
	m.Add("isIPv6Available0()Z", askIPv6)
	addReusePort(m)
	addLifeCycle(m)
	addWaits(m)
	addOptions(m)
	addMulticast(m)
	for end, trap := range map[string]uintptr{"local": unix.SYS_GETSOCKNAME, "remote": unix.SYS_GETPEERNAME} {
		m.Add(end+"Port("+fdType+")I", func(t *env.Thread, a env.Args) env.Value {
			name := nameOf(t, trap, sys.FD(a.Ref(0)))
			return env.Int(name.endpoint().port)
		})
		m.Add(end+"InetAddress("+fdType+")"+inetType, func(t *env.Thread, a env.Args) env.Value {
			name := nameOf(t, trap, sys.FD(a.Ref(0)))
			return name.inet(t).Value()
		})
	}
	m.Add("available("+fdType+")I", func(t *env.Thread, a env.Args) env.Value { return available(t, sys.FD(a.Ref(0))) })
	m.Add("sendOOB("+fdType+"B)I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(sys.Status(t, 1, sendUrgent(t, sys.FD(a.Ref(0)), a.Int(1))))
	})
	m.Add("discardOOB("+fdType+")Z", func(_ *env.Thread, a env.Args) env.Value {
		// Linux keeps one urgent byte, and never waits for it.
		n, _, _ := unix.Recvfrom(sys.FD(a.Ref(0)), make([]byte, 1), unix.MSG_OOB)
		return env.Bool(n > 0)
	})
}

func askIPv6(t *env.Thread, _ env.Args) env.Value { return env.Bool(usesIPv6(t)) }

func available(t *env.Thread, fd int) env.Value {
	waiting, err := unix.IoctlGetUint32(fd, unix.SIOCINQ)
	check(t, err)
	return env.Int(waiting)
}

func sendUrgent(t *env.Thread, fd int, data int32) (err error) {
	t.Blocked(func() { err = unix.Send(fd, []byte{byte(data)}, unix.MSG_OOB) })
	return err
}

// newSocket makes an Internet socket. An IPv6 one serves IPv4 too.
func newSocket(ipv6, stream, reuse bool) (int, error) {
	family, kind := unix.AF_INET, unix.SOCK_DGRAM
	if ipv6 {
		family = unix.AF_INET6
	}
	if stream {
		kind = unix.SOCK_STREAM
	}
	fd, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC, 0)
	setIf := func(wanted bool, level, name, value int) {
		if wanted && err == nil {
			if err = unix.SetsockoptInt(fd, level, name, value); err != nil {
				_ = unix.Close(fd)
			}
		}
	}
	setIf(ipv6, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0)
	setIf(reuse, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	setIf(ipv6 && !stream, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1)
	if err == nil && !ipv6 && !stream {
		// Receive only from the groups that this socket joins, where the kernel has the option.
		_ = unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0)
	}
	return fd, err
}

func addLifeCycle(m env.Methods) {
	m.Add("socket0(ZZZZ)I", func(t *env.Thread, a env.Args) env.Value {
		fd, err := newSocket(a.Bool(0) && usesIPv6(t), a.Bool(1), a.Bool(2))
		check(t, err)
		return env.Int(fd)
	})
	m.Add("bind0("+fdType+"ZZ"+inetType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		local := target(t, a.Ref(3), a.Int(4), a.Bool(1))
		return check(t, local.give(t, unix.SYS_BIND, sys.FD(a.Ref(0))))
	})
	m.Add("listen("+fdType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		return check(t, unix.Listen(sys.FD(a.Ref(0)), int(a.Int(1))))
	})
	m.Add("connect0(Z"+fdType+inetType+"I)I", func(t *env.Thread, a env.Args) env.Value {
		remote := target(t, a.Ref(2), a.Int(3), a.Bool(0))
		return connect(t, sys.FD(a.Ref(1)), &remote)
	})
	socketAddress := func(t *env.Thread, peer sockaddr) env.Handle {
		return t.New("java/net/InetSocketAddress", "("+inetType+"I)V", peer.inet(t), env.Int(peer.endpoint().port))
	}
	m.Add("accept("+fdType+fdType+"[Ljava/net/InetSocketAddress;)I", acceptor(socketAddress))
	m.Add("shutdown("+fdType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		direction := int(a.Int(1)) // Java numbers the directions as Linux does
		if err := unix.Shutdown(sys.FD(a.Ref(0)), direction); sys.Errno(err) != unix.ENOTCONN {
			check(t, err)
		}
		return env.Void
	})
}

func connect(t *env.Thread, fd int, remote *sockaddr) env.Value {
	err := remote.give(t, unix.SYS_CONNECT, fd)
	switch sys.Errno(err) {
	case unix.EINPROGRESS:
		return env.Int(sys.Unavailable)
	case unix.EINTR:
		return env.Int(sys.Interrupted)
	}
	check(t, err)
	return env.Int(1)
}

// acceptor returns a native that takes a listener's descriptor, one to fill, and an array for the peer's description.
func acceptor(describe func(t *env.Thread, peer sockaddr) env.Handle) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		listener := sys.FD(a.Ref(0))
		var peer sockaddr
		fd, err := -1, error(unix.ECONNABORTED)
		for sys.Errno(err) == unix.ECONNABORTED {
			fd, err = sys.Once(t, func() (int, error) { return peer.take(unix.SYS_ACCEPT4, listener) })
		}
		if err != nil {
			return env.Int(sys.Status(t, fd, err))
		}
		if failure := t.Try(func() { t.SetElement(a.Handle(2), 0, describe(t, peer)) }); !failure.IsNull() {
			_ = unix.Close(fd)
			t.Rethrow(failure)
		}
		sys.SetFD(a.Ref(1), fd)
		return env.Int(1)
	}
}

// await returns the events that came within the time, for ever if it is negative.
func await(t *env.Thread, fd int, events int16, millis int64) (int16, error) {
	one := []unix.PollFd{{Fd: int32(fd), Events: events}}
	_, err := sys.Poll(t, min(millis, math.MaxInt32), one)
	return one[0].Revents, err
}

// connectOutcome returns how an attempt to connect has ended.
func connectOutcome(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	return cmp.Or(err, sys.Failure(0, 0, unix.Errno(errno)))
}

func addWaits(m env.Methods) {
	wait := func(t *env.Thread, fd int, events int16, millis int64) int16 {
		came, err := await(t, fd, events, millis)
		if sys.Errno(err) != unix.EINTR {
			check(t, err)
		}
		return came
	}
	m.Add("poll("+fdType+"IJ)I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(wait(t, sys.FD(a.Ref(0)), int16(a.Int(1)), a.Long(2)))
	})
	m.Add("pollConnect("+fdType+"J)Z", func(t *env.Thread, a env.Args) env.Value {
		fd := sys.FD(a.Ref(0))
		came := wait(t, fd, unix.POLLOUT, a.Long(1))
		if came != 0 {
			check(t, connectOutcome(fd))
		}
		if came&unix.POLLHUP != 0 {
			check(t, unix.ENOTCONN)
		}
		return env.Bool(came != 0)
	})
}

func asynchronousSocket(m env.Methods) {
	m.Add("checkConnect(I)V", func(t *env.Thread, a env.Args) env.Value {
		return check(t, connectOutcome(int(a.Int(0))))
	})
}

func checkReset(t *env.Thread, err error) {
	if sys.Errno(err) == unix.ECONNRESET {
		t.Throw("sun/net/ConnectionResetException", "Connection reset")
	}
}

func socketDispatcher(m env.Methods) {
	m.Add("read0("+fdType+"JI)I", sys.Transfer(unix.SYS_READ, checkReset))
	m.Add("readv0("+fdType+"JI)J", sys.Transfer(unix.SYS_READV, checkReset))
}
