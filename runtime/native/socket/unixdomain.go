package socket

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

func (s *sockaddr) pathSpace() []byte {
	local := (*unix.RawSockaddrUnix)(unsafe.Pointer(&s.raw))
	return unsafe.Slice((*byte)(unsafe.Pointer(&local.Path)), len(local.Path))
}

func newPath(t *vm.Thread, s sockaddr) vm.Handle {
	return t.NewBytes([]byte(unix.ByteSliceToString(s.pathSpace())))
}

func pathAddress(t *vm.Thread, path string) sockaddr {
	s := sockaddr{size: unix.SizeofSockaddrUnix}
	if len(path)+1 >= len(s.pathSpace()) {
		t.Throw(sys.SocketException, "Unix domain path too long")
	}
	s.raw.Addr.Family = unix.AF_UNIX
	copy(s.pathSpace(), path)
	return s
}

func newLocalSocket(t *vm.Thread, _ vm.Args) vm.Value {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	check(t, err)
	return vm.Int(fd)
}

func unixDomain(m vm.Methods) {
	m.Add("init()Z", vm.Constant(vm.Bool(true)))
	m.Add("socket0()I", newLocalSocket)
	m.Add("bind0("+fdType+"[B)V", func(t *vm.Thread, a vm.Args) vm.Value {
		local := pathAddress(t, sys.Bytes(a.Ref(1)))
		return check(t, local.give(t, unix.SYS_BIND, sys.FD(a.Ref(0))))
	})
	m.Add("connect0("+fdType+"[B)I", func(t *vm.Thread, a vm.Args) vm.Value {
		remote := pathAddress(t, sys.Bytes(a.Ref(1)))
		return connect(t, sys.FD(a.Ref(0)), &remote)
	})
	m.Add("accept0("+fdType+fdType+"[Ljava/lang/Object;)I", acceptor(newPath))
	m.Add("localAddress0("+fdType+")[B", func(t *vm.Thread, a vm.Args) vm.Value {
		return newPath(t, nameOf(t, unix.SYS_GETSOCKNAME, sys.FD(a.Ref(0)))).Value()
	})
}
