package file

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

func fileDescriptor(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("getHandle(I)J", env.Constant(env.Long(-1))) // handles are Windows's
	m.Add("getAppend(I)Z", func(_ *env.Thread, a env.Args) env.Value {
		flags, err := unix.FcntlInt(uintptr(a.Int(0)), unix.F_GETFL, 0)
		return env.Bool(err == nil && flags&unix.O_APPEND != 0)
	})
	m.Add("sync()V", func(t *env.Thread, a env.Args) env.Value {
		if fd := sys.FD(a.Ref(0)); sys.Do(t, func() error { return unix.Fsync(fd) }) != nil {
			t.Throw("java/io/SyncFailedException", "sync failed")
		}
		return env.Void
	})
	m.Add("close0()V", closeDescriptor)
}

// closeDescriptor points a standard stream at /dev/null, so that no later file takes its number.
func closeDescriptor(t *env.Thread, a env.Args) env.Value {
	fd := sys.FD(a.Ref(0))
	if fd < 0 || fd > unix.Stderr {
		sys.SetFD(a.Ref(0), -1)
		return closeChecked(t, fd)
	}
	null, err := unix.Open("/dev/null", unix.O_WRONLY|unix.O_CLOEXEC, 0)
	sys.CheckIO(t, err)
	sys.SetFD(a.Ref(0), -1)
	if null == fd {
		return env.Void
	}
	defer closeChecked(t, null)
	sys.CheckIO(t, sys.Do(t, func() error { return unix.Dup3(null, fd, 0) }))
	return env.Void
}

func closeChecked(t *env.Thread, fd int) env.Value {
	if fd != -1 {
		sys.CheckIO(t, sys.Close(t, fd))
	}
	return env.Void
}

func closeNumber(t *env.Thread, a env.Args) env.Value { return closeChecked(t, int(a.Int(0))) }

func fileCleanable(m env.Methods) { m.Add("cleanupClose0(IJ)V", closeNumber) }

// open opens a file close-on-exec.
func open(t *env.Thread, path string, flags int, mode uint32) (int, error) {
	return sys.Retry(t, func() (int, error) { return unix.Open(path, flags|unix.O_CLOEXEC, mode) })
}

func statDescriptor(t *env.Thread, fd int) (stat unix.Stat_t, err error) {
	err = sys.Do(t, func() error { return unix.Fstat(fd, &stat) })
	return stat, err
}

// size returns the length of an open file or block device.
func size(t *env.Thread, fd int) int {
	stat, err := statDescriptor(t, fd)
	sys.CheckIO(t, err)
	if stat.Mode&unix.S_IFMT != unix.S_IFBLK {
		return int(stat.Size)
	}
	length, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
	sys.CheckIO(t, err)
	return length
}

func seek(t *env.Thread, fd int, offset int64, whence int) int64 {
	position, err := sys.Retry(t, func() (int64, error) { return unix.Seek(fd, offset, whence) })
	sys.CheckIO(t, err)
	return position
}

func position(t *env.Thread, fd int) int64 { return seek(t, fd, 0, unix.SEEK_CUR) }
