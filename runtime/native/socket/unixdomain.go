package socket

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

func (s *sockaddr) pathSpace() []byte {
	local := (*unix.RawSockaddrUnix)(unsafe.Pointer(&s.raw))
	return unsafe.Slice((*byte)(unsafe.Pointer(&local.Path)), len(local.Path))
}

func newPath(t *env.Thread, s sockaddr) env.Handle {
	return t.NewBytes([]byte(unix.ByteSliceToString(s.pathSpace())))
}

func pathAddress(t *env.Thread, path string) sockaddr {
	s := sockaddr{size: unix.SizeofSockaddrUnix}
	if len(path)+1 >= len(s.pathSpace()) {
		t.Throw(sys.SocketException, "Unix domain path too long")
	}
	s.raw.Addr.Family = unix.AF_UNIX
	copy(s.pathSpace(), path)
	return s
}

func newLocalSocket(t *env.Thread, _ env.Args) env.Value {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	check(t, err)
	return env.Int(fd)
}

func unixDomain(m env.Methods) {
	m.Add("init()Z", env.Constant(env.Bool(true)))
	m.Add("socket0()I", newLocalSocket)
	m.Add("bind0("+fdType+"[B)V", func(t *env.Thread, a env.Args) env.Value {
		local := pathAddress(t, sys.Bytes(a.Ref(1)))
		return check(t, local.give(t, unix.SYS_BIND, sys.FD(a.Ref(0))))
	})
	m.Add("connect0("+fdType+"[B)I", func(t *env.Thread, a env.Args) env.Value {
		remote := pathAddress(t, sys.Bytes(a.Ref(1)))
		return connect(t, sys.FD(a.Ref(0)), &remote)
	})
	m.Add("accept0("+fdType+fdType+"[Ljava/lang/Object;)I", acceptor(newPath))
	m.Add("localAddress0("+fdType+")[B", func(t *env.Thread, a env.Args) env.Value {
		return newPath(t, nameOf(t, unix.SYS_GETSOCKNAME, sys.FD(a.Ref(0)))).Value()
	})
}
