package socket

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// getOption reads an option as Java sees it: no lingering is -1, and a buffer's size is without the kernel's doubling.
func getOption(fd, level, name int) (int, error) {
	if level == unix.SOL_SOCKET && name == unix.SO_LINGER {
		linger, err := unix.GetsockoptLinger(fd, level, name)
		if linger.Onoff == 0 {
			return -1, err
		}
		return int(linger.Linger), err
	}
	value, err := unix.GetsockoptInt(fd, level, name)
	if level == unix.SOL_SOCKET && (name == unix.SO_SNDBUF || name == unix.SO_RCVBUF) {
		value /= 2
	}
	return value, err
}

func setOption(fd, level, name, value int) error {
	const typeOfServiceBits = 0xfe
	switch {
	case level == unix.SOL_SOCKET && name == unix.SO_LINGER:
		linger := unix.Linger{Onoff: int32(env.Bool(value >= 0)), Linger: int32(max(value, 0))}
		return unix.SetsockoptLinger(fd, level, name, &linger)
	case level == unix.IPPROTO_IP && name == unix.IP_TOS:
		value &= typeOfServiceBits
	}
	return unix.SetsockoptInt(fd, level, name, value)
}

func optionValue(t *env.Thread, fd, level, name int) int {
	value, err := getOption(fd, level, name)
	checkPlain(t, err)
	return value
}

func addOptions(m env.Methods) {
	m.Add("getIntOption0("+fdType+"ZII)I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(optionValue(t, sys.FD(a.Ref(0)), int(a.Int(2)), int(a.Int(3))))
	})
	m.Add("setIntOption0("+fdType+"ZIIIZ)V", func(t *env.Thread, a env.Args) env.Value {
		return checkPlain(t, setOption(sys.FD(a.Ref(0)), int(a.Int(2)), int(a.Int(3)), int(a.Int(4))))
	})
}

func linuxOptions(m env.Methods) {
	checkOption := func(t *env.Thread, err error) env.Value {
		if sys.Errno(err) == unix.ENOPROTOOPT {
			t.Throw("java/lang/UnsupportedOperationException", "unsupported socket option")
		}
		return checkPlain(t, err)
	}
	addGetter := func(method string, level, name int) {
		m.Add(method, func(t *env.Thread, a env.Args) env.Value {
			value, err := getOption(int(a.Int(0)), level, name)
			checkOption(t, err)
			return env.Int(value)
		})
	}
	for _, option := range []struct {
		method, kind string
		name         int
	}{
		{"TcpKeepAliveTime0", "I", unix.TCP_KEEPIDLE}, {"TcpKeepAliveIntvl0", "I", unix.TCP_KEEPINTVL},
		{"TcpKeepAliveProbes0", "I", unix.TCP_KEEPCNT}, {"TcpkeepAliveProbes0", "I", unix.TCP_KEEPCNT},
		{"QuickAck0", "Z", unix.TCP_QUICKACK},
	} {
		addGetter("get"+option.method+"(I)"+option.kind, unix.IPPROTO_TCP, option.name)
		m.Add("set"+option.method+"(I"+option.kind+")V", func(t *env.Thread, a env.Args) env.Value {
			return checkOption(t, setOption(int(a.Int(0)), unix.IPPROTO_TCP, option.name, int(a.Int(1))))
		})
	}
	fragmenting := func(ipv6 bool) (level, name int) {
		if ipv6 {
			return unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER
		}
		return unix.IPPROTO_IP, unix.IP_MTU_DISCOVER
	}
	m.Add("getIpDontFragment0(IZ)Z", func(t *env.Thread, a env.Args) env.Value {
		level, name := fragmenting(a.Bool(1))
		value, err := getOption(int(a.Int(0)), level, name)
		checkOption(t, err)
		return env.Bool(value == unix.IP_PMTUDISC_DO)
	})
	m.Add("setIpDontFragment0(IZZ)V", func(t *env.Thread, a env.Args) env.Value {
		value := unix.IP_PMTUDISC_DONT
		if a.Bool(1) {
			value = unix.IP_PMTUDISC_DO
		}
		level, name := fragmenting(a.Bool(2))
		checkOption(t, setOption(int(a.Int(0)), level, name, value))
		// An IPv6 socket serves IPv4 too.
		return checkOption(t, setOption(int(a.Int(0)), unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, value))
	})
	addGetter("getIncomingNapiId0(I)I", unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID)
	m.Add("keepAliveOptionsSupported0()Z", hasOption(unix.IPPROTO_TCP, unix.TCP_KEEPIDLE))
	m.Add("quickAckSupported0()Z", hasOption(unix.IPPROTO_TCP, unix.TCP_QUICKACK))
	m.Add("incomingNapiIdSupported0()Z", hasOption(unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID))
	m.Add("getSoPeerCred0(I)J", func(t *env.Thread, a env.Args) env.Value {
		peer, err := unix.GetsockoptUcred(int(a.Int(0)), unix.SOL_SOCKET, unix.SO_PEERCRED)
		checkOption(t, err)
		if int32(peer.Uid) == -1 {
			checkOption(t, unix.ENOTCONN)
		}
		return env.Long(uint64(peer.Uid)<<32 | uint64(peer.Gid))
	})
}
