package socket

import (
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// toggle is a pair of options of which the second undoes the first.
type toggle struct{ on, off int }

func (options toggle) pick(on bool) int {
	if on {
		return options.on
	}
	return options.off
}

func setStruct[T any](fd, level, name int, value T) error {
	return unix.SetsockoptString(fd, level, name, unsafe.String((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)))
}

// setMembership4 names the interface by its address or, if that is zero, by its index.
func setMembership4(fd int, join bool, group, local [4]byte, index int32) error {
	name := toggle{unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP}.pick(join)
	return setStruct(fd, unix.IPPROTO_IP, name, unix.IPMreqn{Multiaddr: group, Address: local, Ifindex: index})
}

func setMembership6(fd int, join bool, group netip.Addr, index int32) error {
	name := toggle{unix.IPV6_ADD_MEMBERSHIP, unix.IPV6_DROP_MEMBERSHIP}.pick(join)
	return setStruct(fd, unix.IPPROTO_IPV6, name, unix.IPv6Mreq{Multiaddr: group.As16(), Interface: uint32(index)})
}

// The natives for groups all take: whether to turn the thing on, a FileDescriptor, a group, an interface and a source.

func setSource4(a env.Args, options toggle) error {
	request := [...][4]byte{ipv4(a.Int(2)), ipv4(a.Int(3)), ipv4(a.Int(4))}
	return setStruct(sys.FD(a.Ref(1)), unix.IPPROTO_IP, options.pick(a.Bool(0)), request)
}

func setSource6(a env.Args, options toggle) error {
	type storage struct {
		_       [0]uintptr
		address unix.RawSockaddrInet6
		_       [128 - unix.SizeofSockaddrInet6]byte
	}
	store := func(i int) storage {
		return storage{address: unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: ipOf(a.Ref(i)).As16()}}
	}
	return setStruct(sys.FD(a.Ref(1)), unix.IPPROTO_IPV6, options.pick(a.Bool(0)), struct {
		index         int32
		group, source storage
	}{a.Int(3), store(2), store(4)})
}

func addMulticast(m env.Methods) {
	add := func(method string, change func(a env.Args) error) {
		m.Add(method, func(t *env.Thread, a env.Args) env.Value {
			err := change(a)
			if errno := sys.Errno(err); a.Bool(0) && (errno == unix.ENOPROTOOPT || errno == unix.EOPNOTSUPP) {
				return env.Int(sys.Unavailable)
			}
			check(t, err)
			return env.Int(0)
		})
	}
	const four, six = "4(Z" + fdType + "III)I", "6(Z" + fdType + "[BI[B)I"
	add("joinOrDrop"+four, func(a env.Args) error {
		if a.Int(4) != 0 {
			return setSource4(a, toggle{unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP})
		}
		return setMembership4(sys.FD(a.Ref(1)), a.Bool(0), ipv4(a.Int(2)), ipv4(a.Int(3)), 0)
	})
	add("joinOrDrop"+six, func(a env.Args) error {
		if a.Ref(4) != 0 {
			return setSource6(a, toggle{unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP})
		}
		return setMembership6(sys.FD(a.Ref(1)), a.Bool(0), ipOf(a.Ref(2)), a.Int(3))
	})
	add("blockOrUnblock"+four, func(a env.Args) error {
		return setSource4(a, toggle{unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE})
	})
	add("blockOrUnblock"+six, func(a env.Args) error {
		return setSource6(a, toggle{unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE})
	})

	m.Add("setInterface4("+fdType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		fd, address := sys.FD(a.Ref(0)), ipv4(a.Int(1))
		return check(t, unix.SetsockoptInet4Addr(fd, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, address))
	})
	m.Add("getInterface4("+fdType+")I", func(t *env.Thread, a env.Args) env.Value {
		local, err := unix.GetsockoptInet4Addr(sys.FD(a.Ref(0)), unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
		check(t, err)
		return env.Int(ipv4Number(local))
	})
	m.Add("setInterface6("+fdType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		return check(t, setOption(sys.FD(a.Ref(0)), unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF, int(a.Int(1))))
	})
	m.Add("getInterface6("+fdType+")I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(optionValue(t, sys.FD(a.Ref(0)), unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF))
	})
}
