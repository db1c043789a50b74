package socket

import (
	"slices"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// inheritedChannel's natives examine the socket that inetd or systemd may have passed as standard input.
func inheritedChannel(m env.Methods) {
	m.Empty("initIDs()V")
	// Java numbers each set of values from 1, and has -1 for any other.
	addKind := func(method string, name int, known ...int) {
		m.Add(method, func(_ *env.Thread, a env.Args) env.Value {
			value, err := getOption(int(a.Int(0)), unix.SOL_SOCKET, name)
			if err == nil && slices.Contains(known, value) {
				return env.Int(1 + slices.Index(known, value))
			}
			return env.Int(-1)
		})
	}
	addKind("soType0(I)I", unix.SO_TYPE, unix.SOCK_STREAM, unix.SOCK_DGRAM)
	addKind("addressFamily(I)I", unix.SO_DOMAIN, unix.AF_INET, unix.AF_INET6, unix.AF_UNIX)
	addPeer := func(method string, without env.Value, describe func(t *env.Thread, peer sockaddr) env.Value) {
		m.Add(method, func(t *env.Thread, a env.Args) env.Value {
			var peer sockaddr
			if _, err := peer.take(unix.SYS_GETPEERNAME, int(a.Int(0))); err != nil {
				return without
			}
			return describe(t, peer)
		})
	}
	addPeer("isConnected(I)Z", env.Bool(false), func(*env.Thread, sockaddr) env.Value { return env.Bool(true) })
	addPeer("inetPeerAddress0(I)"+inetType, env.Null, func(t *env.Thread, peer sockaddr) env.Value {
		return peer.inet(t).Value()
	})
	addPeer("peerPort0(I)I", env.Int(-1), func(_ *env.Thread, peer sockaddr) env.Value {
		return env.Int(peer.endpoint().port)
	})
	addPeer("unixPeerAddress0(I)[B", env.Null, func(t *env.Thread, peer sockaddr) env.Value {
		return newPath(t, peer).Value()
	})

	addCall := func(method string, call func(t *env.Thread, a env.Args) (int, error)) {
		m.Add(method, func(t *env.Thread, a env.Args) env.Value {
			fd, err := call(t, a)
			sys.CheckIO(t, err)
			return env.Int(fd)
		})
	}
	addCall("dup(I)I", func(_ *env.Thread, a env.Args) (int, error) {
		return unix.FcntlInt(uintptr(a.Int(0)), unix.F_DUPFD_CLOEXEC, 0)
	})
	addCall("dup2(II)V", func(_ *env.Thread, a env.Args) (int, error) {
		return 0, sys.Replace(int(a.Int(0)), int(a.Int(1)))
	})
	addCall("close0(I)V", func(t *env.Thread, a env.Args) (int, error) { return 0, sys.Close(t, int(a.Int(0))) })
	addCall("open0("+stringType+"I)I", func(t *env.Thread, a env.Args) (int, error) {
		mode := int(a.Int(1)) // Java numbers the modes as Linux does
		return unix.Open(t.PlatformString(a.Ref(0)), mode|unix.O_CLOEXEC, 0)
	})
}
