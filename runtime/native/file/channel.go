package file

import (
	"math"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const fdType = "Ljava/io/FileDescriptor;"

// fileDispatcher's writes and closes serve sockets and pipes too.
func fileDispatcher(m env.Methods) {
	addTransfers(m)
	m.Add("init()V", func(t *env.Thread, _ env.Args) env.Value {
		_, err := sys.DeadSocket()
		sys.CheckIO(t, err)
		return env.Void
	})
	m.Add("read0("+fdType+"JI)I", sys.Transfer(unix.SYS_READ, nil))
	m.Add("pread0("+fdType+"JIJ)I", sys.Transfer(unix.SYS_PREAD64, nil))
	m.Add("readv0("+fdType+"JI)J", sys.Transfer(unix.SYS_READV, nil))
	m.Add("write0("+fdType+"JI)I", sys.Transfer(unix.SYS_WRITE, nil))
	m.Add("pwrite0("+fdType+"JIJ)I", sys.Transfer(unix.SYS_PWRITE64, nil))
	m.Add("writev0("+fdType+"JI)J", sys.Transfer(unix.SYS_WRITEV, nil))
	m.Add("size0("+fdType+")J", func(t *env.Thread, a env.Args) env.Value {
		return env.Long(size(t, sys.FD(a.Ref(0))))
	})
	m.Add("seek0("+fdType+"J)J", func(t *env.Thread, a env.Args) env.Value {
		if a.Long(1) < 0 {
			return env.Long(position(t, sys.FD(a.Ref(0))))
		}
		return env.Long(seek(t, sys.FD(a.Ref(0)), a.Long(1), unix.SEEK_SET))
	})
	m.Add("truncate0("+fdType+"J)I", func(t *env.Thread, a env.Args) env.Value {
		n, err := sys.Raw(t, unix.SYS_FTRUNCATE, int64(sys.FD(a.Ref(0))), a.Long(1))
		return env.Int(sys.Status(t, n, err))
	})
	m.Add("force0("+fdType+"Z)I", func(t *env.Thread, a env.Args) env.Value {
		trap := uintptr(unix.SYS_FDATASYNC)
		if withMetadata := a.Bool(1); withMetadata {
			trap = unix.SYS_FSYNC
		}
		n, err := sys.Raw(t, trap, int64(sys.FD(a.Ref(0))))
		return env.Int(sys.Status(t, n, err))
	})
	m.Add("lock0("+fdType+"ZJJZ)I", lock)
	m.Add("release0("+fdType+"JJ)V", func(t *env.Thread, a env.Args) env.Value {
		sys.CheckIO(t, setLock(t, sys.FD(a.Ref(0)), unix.F_SETLK, unix.F_UNLCK, a.Long(1), a.Long(2)))
		return env.Void
	})
	m.Add("close0("+fdType+")V", func(t *env.Thread, a env.Args) env.Value { return closeChecked(t, sys.FD(a.Ref(0))) })
	m.Add("closeIntFD(I)V", closeNumber)
	m.Add("preClose0("+fdType+")V", func(t *env.Thread, a env.Args) env.Value {
		fd := sys.FD(a.Ref(0))
		sys.CheckIO(t, sys.Do(t, func() error { return sys.ReplaceWithDeadSocket(fd) }))
		return env.Void
	})
	m.Add("dup0("+fdType+fdType+")V", func(t *env.Thread, a env.Args) env.Value {
		from, to := sys.FD(a.Ref(0)), sys.FD(a.Ref(1))
		sys.CheckIO(t, sys.Do(t, func() error { return sys.Replace(from, to) }))
		return env.Void
	})
	m.Add("canTransferToFromOverlappedMap0()Z", env.Constant(env.Bool(true)))
	m.Add("setDirect0("+fdType+")I", func(t *env.Thread, a env.Args) env.Value {
		fd := sys.FD(a.Ref(0))
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		sys.CheckIO(t, err)
		_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
		sys.CheckIO(t, err)
		var store unix.Statfs_t
		sys.CheckIO(t, sys.Do(t, func() error { return unix.Fstatfs(fd, &store) }))
		return env.Int(int(store.Frsize))
	})
}

func lock(t *env.Thread, a env.Args) env.Value {
	const refused, locked, interrupted = -1, 0, 2
	command := unix.F_SETLK
	if waits := a.Bool(1); waits {
		command = unix.F_SETLKW
	}
	err := setLock(t, sys.FD(a.Ref(0)), command, lockKind(a.Bool(4)), a.Long(2), a.Long(3))
	switch errno := sys.Errno(err); {
	case errno == unix.EINTR:
		return env.Int(interrupted)
	case command == unix.F_SETLK && (errno == unix.EAGAIN || errno == unix.EACCES):
		return env.Int(refused)
	}
	sys.CheckIO(t, err)
	return env.Int(locked)
}

func lockKind(shared bool) int16 {
	if shared {
		return unix.F_RDLCK
	}
	return unix.F_WRLCK
}

// wholeFile is Java's length for a lock that grows with the file.
const wholeFile = math.MaxInt64

func setLock(t *env.Thread, fd, command int, kind int16, start, length int64) (err error) {
	region := unix.Flock_t{Type: kind, Start: start, Len: length % wholeFile}
	t.Blocked(func() { err = unix.FcntlFlock(uintptr(fd), command, &region) })
	return err
}

func fileChannel(m env.Methods) {
	m.Add("initIDs()J", env.Constant(env.Long(unix.Getpagesize())))
	m.Add("maxDirectTransferSize0()I", env.Constant(env.Int(math.MaxInt32&^(unix.Getpagesize()-1))))
	m.Add("map0(IJJZ)J", func(t *env.Thread, a env.Args) env.Value {
		return mapFile(t, sys.FD(channelDescriptor.Get(t, a.Ref(0))), a)
	})
	m.Add("unmap0(JJ)I", unmap)
	m.Add("transferTo0("+fdType+"JJ"+fdType+")J", func(t *env.Thread, a env.Args) env.Value {
		return transferTo(t, a, 1)
	})
}

// addTransfers adds what the dispatcher has taken over from the channel.
func addTransfers(m env.Methods) {
	m.Empty("init0()V")
	m.Add("allocationGranularity0()J", env.Constant(env.Long(unix.Getpagesize())))
	m.Add("map0("+fdType+"IJJZ)J", func(t *env.Thread, a env.Args) env.Value { return mapFile(t, sys.FD(a.Ref(0)), a) })
	m.Add("unmap0(JJ)I", unmap)
	m.Add("transferTo0("+fdType+"JJ"+fdType+"Z)J", func(t *env.Thread, a env.Args) env.Value {
		return transferTo(t, a, 0)
	})
	m.Add("transferFrom0("+fdType+fdType+"JJZ)J", func(t *env.Thread, a env.Args) env.Value {
		from, to := sys.FD(a.Ref(0)), sys.FD(a.Ref(1))
		offset, count := a.Long(2), int(a.Long(3))
		sys.Pin(from) // the library guards only the channel whose method this is
		defer sys.Unpin(from)
		n, err := sys.Once(t, func() (int, error) { return unix.CopyFileRange(from, nil, to, &offset, count, 0) })
		switch sys.Errno(err) {
		case unix.EINVAL, unix.EXDEV, unix.EBADF, unix.ENOSYS, unix.EOPNOTSUPP: // the library then copies by itself
			return env.Long(sys.UnsupportedCase)
		}
		return env.Long(sys.Status(t, n, err))
	})
	m.Add("available0("+fdType+")I", func(t *env.Thread, a env.Args) env.Value {
		return availableInt(t, sys.FD(a.Ref(0)))
	})
	m.Add("isOther0("+fdType+")Z", func(t *env.Thread, a env.Args) env.Value {
		stat, err := statDescriptor(t, sys.FD(a.Ref(0)))
		sys.CheckIO(t, err)
		kind := stat.Mode & unix.S_IFMT
		return env.Bool(kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFLNK)
	})
}

func unmap(t *env.Thread, a env.Args) env.Value {
	n, err := sys.Raw(t, unix.SYS_MUNMAP, a.Long(0), a.Long(1))
	return env.Int(sys.Status(t, n, err))
}

// transferTo takes a source, a position, a count and a target, from the argument first on.
func transferTo(t *env.Thread, a env.Args, first int) env.Value {
	from, to := sys.FD(a.Ref(first)), sys.FD(a.Ref(first+3))
	offset, count := a.Long(first+1), int(a.Long(first+2))
	sys.Pin(to) // the library guards only the channel whose method this is
	defer sys.Unpin(to)
	n, err := sys.Once(t, func() (int, error) { return unix.Sendfile(to, from, &offset, count) })
	if sys.Errno(err) == unix.EINVAL {
		return env.Long(sys.UnsupportedCase)
	}
	return env.Long(sys.Status(t, n, err))
}

var (
	keyDevice = env.Field[uint64]{Class: "sun/nio/ch/FileKey", Name: "st_dev"}
	keyInode  = env.Field[uint64]{Class: "sun/nio/ch/FileKey", Name: "st_ino"}
)

func fileKey(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("init("+fdType+"[J)V", func(t *env.Thread, a env.Args) env.Value {
		stat, err := statDescriptor(t, sys.FD(a.Ref(0)))
		sys.CheckIO(t, err)
		copy(heap.Elements[uint64](a.Ref(1)), []uint64{stat.Dev, stat.Ino})
		return env.Void
	})
	m.Add("init("+fdType+")V", func(t *env.Thread, a env.Args) env.Value {
		stat, err := statDescriptor(t, sys.FD(a.Ref(1)))
		sys.CheckIO(t, err)
		*keyDevice.At(a.Ref(0)), *keyInode.At(a.Ref(0)) = stat.Dev, stat.Ino
		return env.Void
	})
}
