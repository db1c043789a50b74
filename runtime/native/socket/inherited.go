package socket

import (
	"slices"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

// inheritedChannel's natives examine the socket that inetd or systemd may have passed as standard input.
func inheritedChannel(m vm.Methods) {
	m.Empty("initIDs()V")
	// Java numbers each set of values from 1, and has -1 for any other.
	addKind := func(method string, name int, known ...int) {
		m.Add(method, func(_ *vm.Thread, a vm.Args) vm.Value {
			if value, err := getOption(int(a.Int(0)), unix.SOL_SOCKET, name); err == nil && slices.Contains(known, value) {
				return vm.Int(1 + slices.Index(known, value))
			}
			return vm.Int(-1)
		})
	}
	addKind("soType0(I)I", unix.SO_TYPE, unix.SOCK_STREAM, unix.SOCK_DGRAM)
	addKind("addressFamily(I)I", unix.SO_DOMAIN, unix.AF_INET, unix.AF_INET6, unix.AF_UNIX)
	addPeer := func(method string, without vm.Value, describe func(t *vm.Thread, peer sockaddr) vm.Value) {
		m.Add(method, func(t *vm.Thread, a vm.Args) vm.Value {
			var peer sockaddr
			if _, err := peer.take(unix.SYS_GETPEERNAME, int(a.Int(0))); err != nil {
				return without
			}
			return describe(t, peer)
		})
	}
	addPeer("isConnected(I)Z", vm.Bool(false), func(*vm.Thread, sockaddr) vm.Value { return vm.Bool(true) })
	addPeer("inetPeerAddress0(I)"+inetType, vm.Null, func(t *vm.Thread, peer sockaddr) vm.Value { return peer.inet(t).Value() })
	addPeer("peerPort0(I)I", vm.Int(-1), func(_ *vm.Thread, peer sockaddr) vm.Value { return vm.Int(peer.endpoint().port) })
	addPeer("unixPeerAddress0(I)[B", vm.Null, func(t *vm.Thread, peer sockaddr) vm.Value { return newPath(t, peer).Value() })

	addCall := func(method string, call func(t *vm.Thread, a vm.Args) (int, error)) {
		m.Add(method, func(t *vm.Thread, a vm.Args) vm.Value {
			fd, err := call(t, a)
			sys.CheckIO(t, err)
			return vm.Int(fd)
		})
	}
	addCall("dup(I)I", func(_ *vm.Thread, a vm.Args) (int, error) {
		return unix.FcntlInt(uintptr(a.Int(0)), unix.F_DUPFD_CLOEXEC, 0)
	})
	addCall("dup2(II)V", func(_ *vm.Thread, a vm.Args) (int, error) { return 0, sys.Replace(int(a.Int(0)), int(a.Int(1))) })
	addCall("close0(I)V", func(t *vm.Thread, a vm.Args) (int, error) { return 0, sys.Close(t, int(a.Int(0))) })
	addCall("open0("+stringType+"I)I", func(t *vm.Thread, a vm.Args) (int, error) {
		return unix.Open(t.PlatformString(a.Ref(0)), int(a.Int(1))|unix.O_CLOEXEC, 0) // Java numbers the modes as Linux does
	})
}
