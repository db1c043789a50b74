package socket

import (
	"cmp"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// socketsDirect makes sockets of InfiniBand's Sockets Direct Protocol, where the kernel has its module.
func socketsDirect(m env.Methods) {
	const family4, family6 = 27, 28
	create := func(t *env.Thread) int {
		family := family4
		if usesIPv6(t) {
			family = family6
		}
		fd, err := unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		sys.CheckIO(t, err)
		return fd
	}
	m.Add("create0()I", func(t *env.Thread, _ env.Args) env.Value { return env.Int(create(t)) })
	m.Add("convert0(I)V", func(t *env.Thread, a env.Args) env.Value {
		old, fd := int(a.Int(0)), create(t)
		for _, name := range []int{unix.SO_REUSEADDR, unix.SO_REUSEPORT, unix.SO_OOBINLINE, unix.SO_LINGER} {
			if value, err := getOption(old, unix.SOL_SOCKET, name); err == nil {
				_ = setOption(fd, unix.SOL_SOCKET, name, value) // the protocol may lack the option
			}
		}
		sys.CheckIO(t, cmp.Or(sys.Replace(fd, old), unix.Close(fd)))
		return env.Void
	})
}
