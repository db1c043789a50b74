package socket

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// attachClient is the Attach API's end of another VM's socket.
func attachClient(m env.Methods) {
	m.Add("sendQuitTo(I)V", func(t *env.Thread, a env.Args) env.Value {
		sys.CheckIO(t, unix.Kill(int(a.Int(0)), unix.SIGQUIT))
		return env.Void
	})
	m.Add("checkPermissions("+stringType+")V", checkSocketFile)
	m.Add("socket()I", newLocalSocket)
	m.Add("connect(I"+stringType+")V", func(t *env.Thread, a env.Args) env.Value {
		remote := pathAddress(t, t.PlatformString(a.Ref(1)))
		err := remote.give(t, unix.SYS_CONNECT, int(a.Int(0)))
		if sys.Errno(err) == unix.ENOENT {
			t.Throw("java/io/FileNotFoundException", "")
		}
		sys.CheckIO(t, err)
		return env.Void
	})
	m.Add("close(I)V", func(t *env.Thread, a env.Args) env.Value {
		_ = unix.Shutdown(int(a.Int(0)), unix.SHUT_RDWR) // it only wakes a reader
		sys.CheckIO(t, sys.Close(t, int(a.Int(0))))
		return env.Void
	})
	m.Add("read(I[BII)I", func(t *env.Thread, a env.Args) env.Value {
		fd, buffer := int(a.Int(0)), sys.NewBuffer(t, min(len(sys.Span(t, a, 1)), sys.PooledSize))
		defer buffer.Free()
		sys.Pin(fd)
		defer sys.Unpin(fd)
		n, err := sys.Retry(t, func() (int, error) { return unix.Read(fd, buffer) })
		sys.CheckIO(t, err)
		if n == 0 {
			return env.Int(sys.EOF)
		}
		return env.Int(copy(sys.Span(t, a, 1), buffer[:n]))
	})
	m.Add("write(I[BII)V", func(t *env.Thread, a env.Args) env.Value {
		fd := int(a.Int(0))
		sys.Pin(fd)
		defer sys.Unpin(fd)
		sys.CheckIO(t, sys.WriteAll(t, fd, slices.Clone(sys.Span(t, a, 1))))
		return env.Void
	})
}

// checkSocketFile refuses a socket that another user could have made, or could use.
func checkSocketFile(t *env.Thread, a env.Args) env.Value {
	const othersReadOrWrite = 0o066
	var stat unix.Stat_t
	path := t.PlatformString(a.Ref(0))
	sys.CheckIO(t, sys.Do(t, func() error { return unix.Stat(path, &stat) }))
	isOwn := os.Geteuid() == 0 || int(stat.Uid) == os.Geteuid() && int(stat.Gid) == os.Getegid()
	if !isOwn || stat.Mode&othersReadOrWrite != 0 {
		t.Throwf(sys.IOException, "well-known file %s is not secure: "+
			"it must be this user's and group's, and closed to others", path)
	}
	return env.Void
}
