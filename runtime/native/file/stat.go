package file

import (
	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const (
	attributesClass = "sun/nio/fs/UnixFileAttributes"
	storeClass      = "sun/nio/fs/UnixFileStoreAttributes"
)

type timeFields struct{ seconds, nanos env.Field[int64] }

var (
	statMode   = env.Field[uint32]{Class: attributesClass, Name: "st_mode"}
	statLinks  = env.Field[uint32]{Class: attributesClass, Name: "st_nlink"}
	statUser   = env.Field[uint32]{Class: attributesClass, Name: "st_uid"}
	statGroup  = env.Field[uint32]{Class: attributesClass, Name: "st_gid"}
	statInode  = env.Field[uint64]{Class: attributesClass, Name: "st_ino"}
	statDevice = env.Field[uint64]{Class: attributesClass, Name: "st_dev"}
	statRaw    = env.Field[uint64]{Class: attributesClass, Name: "st_rdev"}
	hasBirth   = env.Field[bool]{Class: attributesClass, Name: "birthtime_available"}
	statSize   = env.Field[uint64]{Class: attributesClass, Name: "st_size"}

	accessed = timeFields{
		env.Field[int64]{Class: attributesClass, Name: "st_atime_sec"},
		env.Field[int64]{Class: attributesClass, Name: "st_atime_nsec"},
	}
	modified = timeFields{
		env.Field[int64]{Class: attributesClass, Name: "st_mtime_sec"},
		env.Field[int64]{Class: attributesClass, Name: "st_mtime_nsec"},
	}
	changed = timeFields{
		env.Field[int64]{Class: attributesClass, Name: "st_ctime_sec"},
		env.Field[int64]{Class: attributesClass, Name: "st_ctime_nsec"},
	}
	born = timeFields{
		env.Field[int64]{Class: attributesClass, Name: "st_birthtime_sec"},
		env.Field[int64]{Class: attributesClass, Name: "st_birthtime_nsec"},
	}

	storeBlockSize = env.Field[int64]{Class: storeClass, Name: "f_frsize"}
	storeBlocks    = env.Field[uint64]{Class: storeClass, Name: "f_blocks"}
	storeFree      = env.Field[uint64]{Class: storeClass, Name: "f_bfree"}
	storeAvailable = env.Field[uint64]{Class: storeClass, Name: "f_bavail"}
)

func (f *timeFields) set(r heap.Ref, stamp unix.StatxTimestamp) {
	*f.seconds.At(r), *f.nanos.At(r) = stamp.Sec, int64(stamp.Nsec)
}

// reportsBirth tells the releases that give a file's time of birth on Linux, by the field that they gained for it.
func reportsBirth(attributes *class.Class) bool { return attributes.FieldNamed(born.nanos.Name) != nil }

func addStatCalls(m env.Methods) {
	const into = "L" + attributesClass + ";)V"
	m.Add("stat0(J"+into, func(t *env.Thread, a env.Args) env.Value {
		return fillAttributes(t, a.Handle(1), unix.AT_FDCWD, sys.CString(a.Long(0)), 0)
	})
	m.Add("stat0(JL"+attributesClass+";)I", func(t *env.Thread, a env.Args) env.Value {
		stat, err := statAt(t, unix.AT_FDCWD, sys.CString(a.Long(0)), 0)
		if err == nil {
			setAttributes(a.Ref(1), &stat)
		}
		return env.Int(int(sys.Errno(err)))
	})
	m.Add("lstat0(J"+into, func(t *env.Thread, a env.Args) env.Value {
		return fillAttributes(t, a.Handle(1), unix.AT_FDCWD, sys.CString(a.Long(0)), unix.AT_SYMLINK_NOFOLLOW)
	})
	m.Add("fstat(I"+into, func(t *env.Thread, a env.Args) env.Value {
		return fillAttributes(t, a.Handle(1), a.Int(0), "", unix.AT_EMPTY_PATH)
	})
	m.Add("fstatat0(IJI"+into, func(t *env.Thread, a env.Args) env.Value {
		return fillAttributes(t, a.Handle(3), a.Int(0), sys.CString(a.Long(1)), a.Int(2))
	})
	m.Add("stat1(J)I", func(t *env.Thread, a env.Args) env.Value {
		stat, _ := statAt(t, unix.AT_FDCWD, sys.CString(a.Long(0)), 0) // no mode stands for failure
		return env.Int(stat.Mode)
	})
	m.Add("statvfs0(JL"+storeClass+";)V", func(t *env.Thread, a env.Args) env.Value {
		store, err := statStore(t, sys.CString(a.Long(0)))
		checkUnix(t, err)
		r := a.Ref(1)
		*storeBlockSize.At(r) = store.Frsize
		*storeBlocks.At(r) = store.Blocks
		*storeFree.At(r) = store.Bfree
		*storeAvailable.At(r) = store.Bavail
		return env.Void
	})
}

func statAt(t *env.Thread, fd int32, path string, flags int32) (stat unix.Statx_t, err error) {
	err = sys.Do(t, func() error {
		return unix.Statx(int(fd), path, int(flags), unix.STATX_BASIC_STATS|unix.STATX_BTIME, &stat)
	})
	return stat, err
}

func fillAttributes(t *env.Thread, attributes env.Handle, fd int32, path string, flags int32) env.Value {
	stat, err := statAt(t, fd, path, flags)
	checkUnix(t, err)
	setAttributes(attributes.Ref(), &stat)
	return env.Void
}

func setAttributes(r heap.Ref, stat *unix.Statx_t) {
	*statMode.At(r) = uint32(stat.Mode)
	*statLinks.At(r) = stat.Nlink
	*statUser.At(r) = stat.Uid
	*statGroup.At(r) = stat.Gid
	*statInode.At(r), *statSize.At(r) = stat.Ino, stat.Size
	*statDevice.At(r) = unix.Mkdev(stat.Dev_major, stat.Dev_minor)
	*statRaw.At(r) = unix.Mkdev(stat.Rdev_major, stat.Rdev_minor)
	accessed.set(r, stat.Atime)
	modified.set(r, stat.Mtime)
	changed.set(r, stat.Ctime)
	if reportsBirth(class.Of(r)) {
		born.set(r, stat.Btime)
	}
	if class.Of(r).FieldNamed(hasBirth.Name) != nil {
		*hasBirth.At(r) = stat.Mask&unix.STATX_BTIME != 0
	}
}
