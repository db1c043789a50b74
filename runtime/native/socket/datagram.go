package socket

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const maxPacket = 64 << 10

func checkRefusal(t *env.Thread, err error) {
	if sys.Errno(err) == unix.ECONNREFUSED {
		t.Throw(portUnreachable, "")
	}
}

func datagramDispatcher(m env.Methods) {
	m.Add("read0("+fdType+"JI)I", sys.Transfer(unix.SYS_READ, checkRefusal))
	m.Add("readv0("+fdType+"JI)J", sys.Transfer(unix.SYS_READV, checkRefusal))
	m.Add("write0("+fdType+"JI)I", sys.Transfer(unix.SYS_WRITE, checkRefusal))
	m.Add("writev0("+fdType+"JI)J", sys.Transfer(unix.SYS_WRITEV, checkRefusal))
}

func datagramStatus(t *env.Thread, n int, err error) env.Value {
	if errno := sys.Errno(err); errno != unix.EAGAIN && errno != unix.EINTR {
		checkRefusal(t, err)
		check(t, err)
	}
	return env.Int(sys.Status(t, n, err))
}

// receiveFrom fills an Internet address at sender.
func receiveFrom(fd int, into []byte, flags int, sender unsafe.Pointer) (int, error) {
	size := uint32(unix.SizeofSockaddrInet6)
	return sys.Result(unix.Syscall6(unix.SYS_RECVFROM, uintptr(fd),
		uintptr(unsafe.Pointer(unsafe.SliceData(into))), uintptr(len(into)),
		uintptr(flags), uintptr(sender), uintptr(unsafe.Pointer(&size))))
}

func disconnect(t *env.Thread, fd int) error {
	unspecified := sockaddr{size: unix.SizeofSockaddrInet6}
	return unspecified.give(t, unix.SYS_CONNECT, fd)
}

func datagramChannel(m env.Methods) {
	m.Add("disconnect0("+fdType+"Z)V", func(t *env.Thread, a env.Args) env.Value {
		return check(t, disconnect(t, sys.FD(a.Ref(0))))
	})
	m.Add("send0("+fdType+"JIJI)I", func(t *env.Thread, a env.Args) env.Value {
		fd := int64(sys.FD(a.Ref(0)))
		n, err := sys.Raw(t, unix.SYS_SENDTO, fd, a.Long(1), int64(a.Int(2)), 0, a.Long(3), int64(a.Int(4)))
		return datagramStatus(t, n, err)
	})
	m.Add("receive0("+fdType+"JIJZ)I", func(t *env.Thread, a env.Args) env.Value {
		fd := sys.FD(a.Ref(0))
		into := sys.Memory(a.Long(1), int(a.Int(2)))
		sender := unsafe.Pointer(uintptr(a.Long(3)))
		connected := a.Bool(4)
		for {
			// A refusal can be left over from a time when the socket was connected.
			n, err := sys.Once(t, func() (int, error) { return receiveFrom(fd, into, 0, sender) })
			if connected || sys.Errno(err) != unix.ECONNREFUSED {
				return datagramStatus(t, n, err)
			}
		}
	})
}
