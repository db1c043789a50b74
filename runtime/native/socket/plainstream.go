package socket

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const streamClass = "java/net/SocketImpl"

var (
	stream          = plainDescriptor{env.RefField{Class: streamClass, Name: "fd"}}
	streamAddress   = env.RefField{Class: streamClass, Name: "address"}
	streamPort      = env.Field[int32]{Class: streamClass, Name: "port"}
	streamLocalPort = env.Field[int32]{Class: streamClass, Name: "localport"}
	streamTimeout   = env.Field[int32]{Class: "java/net/AbstractPlainSocketImpl", Name: "timeout"}
	containedInet   = env.RefField{Class: "java/net/InetAddressContainer", Name: "addr"}
)

func plainSocket(m env.Methods) {
	m.Empty("initProto()V")
	m.Add("socketCreate(ZZ)V", func(t *env.Thread, a env.Args) env.Value {
		stream.create(t, a, a.Bool(1), a.Bool(2))
		return env.Void
	})
	m.Add("socketBind("+inetType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		port := stream.bind(t, a, a.Handle(1), a.Int(2))
		streamAddress.Set(t, a.Ref(0), a.Ref(1))
		*streamLocalPort.At(a.Ref(0)) = port
		return env.Void
	})
	m.Add("socketListen(I)V", func(t *env.Thread, a env.Args) env.Value {
		return checkDuring(t, sys.SocketException, unix.Listen(stream.open(t, a), int(a.Int(1))), "Listen failed")
	})
	m.Add("socketConnect("+inetType+"II)V", plainConnect)
	m.Add("socketAccept(L"+streamClass+";)V", plainAccept)
	m.Add("socketAvailable()I", func(t *env.Thread, a env.Args) env.Value { return available(t, stream.open(t, a)) })
	m.Add("socketClose0(Z)V", func(t *env.Thread, a env.Args) env.Value { return stream.close(t, a, a.Bool(1)) })
	m.Add("socketShutdown(I)V", func(t *env.Thread, a env.Args) env.Value {
		_ = unix.Shutdown(stream.open(t, a), int(a.Int(1))) // the peer may have gone first
		return env.Void
	})
	m.Add("socketSendUrgentData(I)V", func(t *env.Thread, a env.Args) env.Value {
		fd, data := stream.open(t, a), []byte{byte(a.Int(1))}
		send := func() (int, error) { return 1, unix.Send(fd, data, unix.MSG_OOB) }
		_, err := whenReady(t, fd, unix.POLLOUT, 0, "", send)
		return checkDuring(t, sys.IOException, err, "Write failed")
	})
	m.Add("socketSetOption0(IZLjava/lang/Object;)V", func(t *env.Thread, a env.Args) env.Value {
		if a.Int(1) == optionTimeout {
			return env.Void // Java keeps it
		}
		option, on := systemOption(t, a.Int(1)), a.Bool(2)
		value := int(env.Bool(on))
		if option.name == unix.SO_LINGER && !on {
			value = -1
		} else if !option.isSwitch {
			value = unboxed(t, a, 3)
		}
		return option.set(t, stream.open(t, a), value)
	})
	m.Add("socketGetOption(ILjava/lang/Object;)I", func(t *env.Thread, a env.Args) env.Value {
		if a.Int(1) == optionLocalAddress {
			name := nameOf(t, unix.SYS_GETSOCKNAME, stream.open(t, a))
			containedInet.Assign(t, a.Handle(2), name.inet(t))
			return env.Int(0)
		}
		option := systemOption(t, a.Int(1))
		value := optionValue(t, stream.open(t, a), option.level, option.name)
		if option.isSwitch && value == 0 {
			value = -1
		}
		return env.Int(value)
	})
}

func plainConnect(t *env.Thread, a env.Args) env.Value {
	fd, remote := stream.open(t, a), target(t, a.Ref(1), a.Int(2), true)
	err := remote.give(t, unix.SYS_CONNECT, fd)
	if sys.Errno(err) == unix.EINPROGRESS {
		_, err = whenReady(t, fd, unix.POLLOUT, a.Int(3), "connect timed out", func() (int, error) {
			if ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, 0); ready <= 0 {
				return 0, unix.EAGAIN
			}
			return 0, connectOutcome(fd)
		})
	}
	context, usual := map[unix.Errno]string{
		unix.ECONNREFUSED: "Connection refused",
		unix.ETIMEDOUT:    "Connection timed out",
		unix.EHOSTUNREACH: "Host unreachable",
	}[sys.Errno(err)]
	if !usual {
		context = "connect failed"
	}
	checkDuring(t, exceptionFor(err), err, context)
	port, this := localPort(t, fd), a.Ref(0)
	streamAddress.Set(t, this, a.Ref(1))
	*streamPort.At(this), *streamLocalPort.At(this) = a.Int(2), port
	return env.Void
}

func plainAccept(t *env.Thread, a env.Args) env.Value {
	listener := stream.open(t, a)
	var peer sockaddr
	timeout := *streamTimeout.At(a.Ref(0))
	fd, err := whenReady(t, listener, unix.POLLIN, timeout, "Accept timed out", func() (int, error) {
		fd, err := peer.take(unix.SYS_ACCEPT4, listener)
		if sys.Errno(err) == unix.ECONNABORTED {
			err = unix.EAGAIN
		}
		return fd, err
	})
	checkDuring(t, sys.SocketException, err, "Accept failed")
	sys.SetFD(stream.Get(t, a.Ref(1)), fd)
	checkPlain(t, unix.SetNonblock(fd, true))
	streamAddress.Assign(t, a.Handle(1), peer.inet(t))
	*streamPort.At(a.Ref(1)), *streamLocalPort.At(a.Ref(1)) = int32(peer.endpoint().port), *streamLocalPort.At(a.Ref(0))
	return env.Void
}

func plainInput(m env.Methods) {
	m.Empty("init()V")
	m.Add("socketRead0("+fdType+"[BIII)I", func(t *env.Thread, a env.Args) env.Value {
		fd, buffer := openFD(t, sys.FD(a.Ref(1))), sys.NewBuffer(t, min(len(sys.Span(t, a, 2)), maxPacket))
		defer buffer.Free()
		read := func() (int, error) { return unix.Read(fd, buffer) }
		n, err := whenReady(t, fd, unix.POLLIN, a.Int(5), "Read timed out", read)
		checkReset(t, err)
		checkDuring(t, sys.SocketException, err, "Read failed")
		return env.Int(copy(sys.Span(t, a, 2), buffer[:n]))
	})
}

func plainOutput(m env.Methods) {
	m.Empty("init()V")
	m.Add("socketWrite0("+fdType+"[BII)V", func(t *env.Thread, a env.Args) env.Value {
		fd, buffer := openFD(t, sys.FD(a.Ref(1))), sys.NewBuffer(t, maxPacket)
		defer buffer.Free()
		sys.Pin(fd) // between the pieces too
		defer sys.Unpin(fd)
		for sent := 0; sent < int(a.Int(4)); {
			piece := buffer[:copy(buffer, sys.Span(t, a, 2)[sent:])]
			n, err := whenReady(t, fd, unix.POLLOUT, 0, "", func() (int, error) { return unix.Write(fd, piece) })
			checkDuring(t, sys.SocketException, err, "Write failed")
			sent += n
		}
		return env.Void
	})
}
