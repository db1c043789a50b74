package file

import (
	"math"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

const fdType = "Ljava/io/FileDescriptor;"

// fileDispatcher's writes and closes serve sockets and pipes too.
func fileDispatcher(m vm.Methods) {
	addTransfers(m)
	m.Add("init()V", func(t *vm.Thread, _ vm.Args) vm.Value {
		_, err := sys.DeadSocket()
		sys.CheckIO(t, err)
		return vm.Void
	})
	m.Add("read0("+fdType+"JI)I", sys.Transfer(unix.SYS_READ, nil))
	m.Add("pread0("+fdType+"JIJ)I", sys.Transfer(unix.SYS_PREAD64, nil))
	m.Add("readv0("+fdType+"JI)J", sys.Transfer(unix.SYS_READV, nil))
	m.Add("write0("+fdType+"JI)I", sys.Transfer(unix.SYS_WRITE, nil))
	m.Add("pwrite0("+fdType+"JIJ)I", sys.Transfer(unix.SYS_PWRITE64, nil))
	m.Add("writev0("+fdType+"JI)J", sys.Transfer(unix.SYS_WRITEV, nil))
	m.Add("size0("+fdType+")J", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Long(size(t, sys.FD(a.Ref(0)))) })
	m.Add("seek0("+fdType+"J)J", func(t *vm.Thread, a vm.Args) vm.Value {
		if a.Long(1) < 0 {
			return vm.Long(position(t, sys.FD(a.Ref(0))))
		}
		return vm.Long(seek(t, sys.FD(a.Ref(0)), a.Long(1), unix.SEEK_SET))
	})
	m.Add("truncate0("+fdType+"J)I", func(t *vm.Thread, a vm.Args) vm.Value {
		n, err := sys.Raw(t, unix.SYS_FTRUNCATE, int64(sys.FD(a.Ref(0))), a.Long(1))
		return vm.Int(sys.Status(t, n, err))
	})
	m.Add("force0("+fdType+"Z)I", func(t *vm.Thread, a vm.Args) vm.Value {
		trap := uintptr(unix.SYS_FDATASYNC)
		if withMetadata := a.Bool(1); withMetadata {
			trap = unix.SYS_FSYNC
		}
		n, err := sys.Raw(t, trap, int64(sys.FD(a.Ref(0))))
		return vm.Int(sys.Status(t, n, err))
	})
	m.Add("lock0("+fdType+"ZJJZ)I", lock)
	m.Add("release0("+fdType+"JJ)V", func(t *vm.Thread, a vm.Args) vm.Value {
		sys.CheckIO(t, setLock(t, sys.FD(a.Ref(0)), unix.F_SETLK, unix.F_UNLCK, a.Long(1), a.Long(2)))
		return vm.Void
	})
	m.Add("close0("+fdType+")V", func(t *vm.Thread, a vm.Args) vm.Value { return closeChecked(t, sys.FD(a.Ref(0))) })
	m.Add("closeIntFD(I)V", closeNumber)
	m.Add("preClose0("+fdType+")V", func(t *vm.Thread, a vm.Args) vm.Value {
		fd := sys.FD(a.Ref(0))
		sys.CheckIO(t, sys.Do(t, func() error { return sys.Deaden(fd) }))
		return vm.Void
	})
	m.Add("dup0("+fdType+fdType+")V", func(t *vm.Thread, a vm.Args) vm.Value {
		from, to := sys.FD(a.Ref(0)), sys.FD(a.Ref(1))
		sys.CheckIO(t, sys.Do(t, func() error { return sys.Replace(from, to) }))
		return vm.Void
	})
	m.Add("canTransferToFromOverlappedMap0()Z", vm.Constant(vm.Bool(true)))
	m.Add("setDirect0("+fdType+")I", func(t *vm.Thread, a vm.Args) vm.Value {
		fd := sys.FD(a.Ref(0))
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		sys.CheckIO(t, err)
		_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
		sys.CheckIO(t, err)
		var store unix.Statfs_t
		sys.CheckIO(t, sys.Do(t, func() error { return unix.Fstatfs(fd, &store) }))
		return vm.Int(int(store.Frsize))
	})
}

func lock(t *vm.Thread, a vm.Args) vm.Value {
	const refused, locked, interrupted = -1, 0, 2
	command := unix.F_SETLK
	if waits := a.Bool(1); waits {
		command = unix.F_SETLKW
	}
	err := setLock(t, sys.FD(a.Ref(0)), command, lockKind(a.Bool(4)), a.Long(2), a.Long(3))
	switch errno := sys.Errno(err); {
	case errno == unix.EINTR:
		return vm.Int(interrupted)
	case command == unix.F_SETLK && (errno == unix.EAGAIN || errno == unix.EACCES):
		return vm.Int(refused)
	}
	sys.CheckIO(t, err)
	return vm.Int(locked)
}

func lockKind(shared bool) int16 {
	if shared {
		return unix.F_RDLCK
	}
	return unix.F_WRLCK
}

// wholeFile is Java's length for a lock that grows with the file.
const wholeFile = math.MaxInt64

func setLock(t *vm.Thread, fd, command int, kind int16, start, length int64) (err error) {
	region := unix.Flock_t{Type: kind, Start: start, Len: length % wholeFile}
	t.Blocked(func() { err = unix.FcntlFlock(uintptr(fd), command, &region) })
	return err
}

func fileChannel(m vm.Methods) {
	m.Add("initIDs()J", vm.Constant(vm.Long(unix.Getpagesize())))
	m.Add("maxDirectTransferSize0()I", vm.Constant(vm.Int(math.MaxInt32&^(unix.Getpagesize()-1))))
	m.Add("map0(IJJZ)J", func(t *vm.Thread, a vm.Args) vm.Value {
		return mapFile(t, sys.FD(channelDescriptor.Get(t, a.Ref(0))), a)
	})
	m.Add("unmap0(JJ)I", unmap)
	m.Add("transferTo0("+fdType+"JJ"+fdType+")J", func(t *vm.Thread, a vm.Args) vm.Value { return transferTo(t, a, 1) })
}

// addTransfers adds what the dispatcher has taken over from the channel.
func addTransfers(m vm.Methods) {
	m.Empty("init0()V")
	m.Add("allocationGranularity0()J", vm.Constant(vm.Long(unix.Getpagesize())))
	m.Add("map0("+fdType+"IJJZ)J", func(t *vm.Thread, a vm.Args) vm.Value { return mapFile(t, sys.FD(a.Ref(0)), a) })
	m.Add("unmap0(JJ)I", unmap)
	m.Add("transferTo0("+fdType+"JJ"+fdType+"Z)J", func(t *vm.Thread, a vm.Args) vm.Value { return transferTo(t, a, 0) })
	m.Add("transferFrom0("+fdType+fdType+"JJZ)J", func(t *vm.Thread, a vm.Args) vm.Value {
		from, to, offset, count := sys.FD(a.Ref(0)), sys.FD(a.Ref(1)), a.Long(2), int(a.Long(3))
		sys.Pin(from) // the library guards only the channel whose method this is
		defer sys.Unpin(from)
		n, err := sys.Once(t, func() (int, error) { return unix.CopyFileRange(from, nil, to, &offset, count, 0) })
		switch sys.Errno(err) {
		case unix.EINVAL, unix.EXDEV, unix.EBADF, unix.ENOSYS, unix.EOPNOTSUPP: // the library then copies by itself
			return vm.Long(sys.UnsupportedCase)
		}
		return vm.Long(sys.Status(t, n, err))
	})
	m.Add("available0("+fdType+")I", func(t *vm.Thread, a vm.Args) vm.Value { return availableInt(t, sys.FD(a.Ref(0))) })
	m.Add("isOther0("+fdType+")Z", func(t *vm.Thread, a vm.Args) vm.Value {
		stat, err := statDescriptor(t, sys.FD(a.Ref(0)))
		sys.CheckIO(t, err)
		kind := stat.Mode & unix.S_IFMT
		return vm.Bool(kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFLNK)
	})
}

func unmap(t *vm.Thread, a vm.Args) vm.Value {
	n, err := sys.Raw(t, unix.SYS_MUNMAP, a.Long(0), a.Long(1))
	return vm.Int(sys.Status(t, n, err))
}

// transferTo takes a source, a position, a count and a target, from the argument first on.
func transferTo(t *vm.Thread, a vm.Args, first int) vm.Value {
	from, offset, count, to := sys.FD(a.Ref(first)), a.Long(first+1), int(a.Long(first+2)), sys.FD(a.Ref(first+3))
	sys.Pin(to) // the library guards only the channel whose method this is
	defer sys.Unpin(to)
	n, err := sys.Once(t, func() (int, error) { return unix.Sendfile(to, from, &offset, count) })
	if sys.Errno(err) == unix.EINVAL {
		return vm.Long(sys.UnsupportedCase)
	}
	return vm.Long(sys.Status(t, n, err))
}

var (
	keyDevice = vm.Field[uint64]{Class: "sun/nio/ch/FileKey", Name: "st_dev"}
	keyInode  = vm.Field[uint64]{Class: "sun/nio/ch/FileKey", Name: "st_ino"}
)

func fileKey(m vm.Methods) {
	m.Empty("initIDs()V")
	m.Add("init("+fdType+"[J)V", func(t *vm.Thread, a vm.Args) vm.Value {
		stat, err := statDescriptor(t, sys.FD(a.Ref(0)))
		sys.CheckIO(t, err)
		copy(heap.Elements[uint64](a.Ref(1)), []uint64{stat.Dev, stat.Ino})
		return vm.Void
	})
	m.Add("init("+fdType+")V", func(t *vm.Thread, a vm.Args) vm.Value {
		stat, err := statDescriptor(t, sys.FD(a.Ref(1)))
		sys.CheckIO(t, err)
		*keyDevice.At(a.Ref(0)), *keyInode.At(a.Ref(0)) = stat.Dev, stat.Ino
		return vm.Void
	})
}
