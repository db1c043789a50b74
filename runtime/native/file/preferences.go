package file

import (
	"cmp"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// The natives of preferences answer with an error number, or 0.
func preferences(m env.Methods) {
	m.Add("chmod(Ljava/lang/String;I)I", func(t *env.Thread, a env.Args) env.Value {
		path, mode := t.PlatformString(a.Ref(0)), uint32(a.Int(1))
		return env.Int(int(sys.Errno(sys.Do(t, func() error { return unix.Chmod(path, mode) }))))
	})
	m.Add("lockFile0(Ljava/lang/String;IZ)[I", func(t *env.Thread, a env.Args) env.Value {
		fd, err := openLockFile(t, t.PlatformString(a.Ref(0)), uint32(a.Int(1)), a.Bool(2))
		if err == nil {
			if err = setLock(t, fd, unix.F_SETLK, lockKind(a.Bool(2)), 0, wholeFile); err == nil {
				return sys.NewInts(t, int32(fd), 0)
			}
			_ = sys.Close(t, fd)
		}
		return sys.NewInts(t, 0, int32(sys.Errno(err)))
	})
	m.Add("unlockFile0(I)I", func(t *env.Thread, a env.Args) env.Value {
		fd := int(a.Int(0))
		unlockErr := setLock(t, fd, unix.F_SETLK, unix.F_UNLCK, 0, wholeFile)
		closeErr := sys.Close(t, fd)
		return env.Int(int(sys.Errno(cmp.Or(unlockErr, closeErr))))
	})
}

// openLockFile gives a new file exactly the mode asked for, whatever the umask, since users share it.
func openLockFile(t *env.Thread, path string, mode uint32, shared bool) (int, error) {
	if shared {
		return open(t, path, unix.O_RDONLY, 0)
	}
	fd, err := open(t, path, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, mode)
	if err == nil {
		_ = unix.Fchmod(fd, mode) // a file system without modes can still lock
	} else if sys.Errno(err) == unix.EEXIST {
		return open(t, path, unix.O_WRONLY, 0)
	}
	return fd, err
}
