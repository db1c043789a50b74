package file

import (
	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

const (
	attributesClass = "sun/nio/fs/UnixFileAttributes"
	storeClass      = "sun/nio/fs/UnixFileStoreAttributes"
)

type timeFields struct{ seconds, nanos vm.Field[int64] }

var (
	statMode   = vm.Field[uint32]{Class: attributesClass, Name: "st_mode"}
	statLinks  = vm.Field[uint32]{Class: attributesClass, Name: "st_nlink"}
	statUser   = vm.Field[uint32]{Class: attributesClass, Name: "st_uid"}
	statGroup  = vm.Field[uint32]{Class: attributesClass, Name: "st_gid"}
	statInode  = vm.Field[uint64]{Class: attributesClass, Name: "st_ino"}
	statDevice = vm.Field[uint64]{Class: attributesClass, Name: "st_dev"}
	statRaw    = vm.Field[uint64]{Class: attributesClass, Name: "st_rdev"}
	hasBirth   = vm.Field[bool]{Class: attributesClass, Name: "birthtime_available"}
	statSize   = vm.Field[uint64]{Class: attributesClass, Name: "st_size"}

	accessed = timeFields{vm.Field[int64]{Class: attributesClass, Name: "st_atime_sec"}, vm.Field[int64]{Class: attributesClass, Name: "st_atime_nsec"}}
	modified = timeFields{vm.Field[int64]{Class: attributesClass, Name: "st_mtime_sec"}, vm.Field[int64]{Class: attributesClass, Name: "st_mtime_nsec"}}
	changed  = timeFields{vm.Field[int64]{Class: attributesClass, Name: "st_ctime_sec"}, vm.Field[int64]{Class: attributesClass, Name: "st_ctime_nsec"}}
	born     = timeFields{vm.Field[int64]{Class: attributesClass, Name: "st_birthtime_sec"}, vm.Field[int64]{Class: attributesClass, Name: "st_birthtime_nsec"}}

	storeBlockSize = vm.Field[int64]{Class: storeClass, Name: "f_frsize"}
	storeBlocks    = vm.Field[uint64]{Class: storeClass, Name: "f_blocks"}
	storeFree      = vm.Field[uint64]{Class: storeClass, Name: "f_bfree"}
	storeAvailable = vm.Field[uint64]{Class: storeClass, Name: "f_bavail"}
)

func (f *timeFields) set(r heap.Ref, stamp unix.StatxTimestamp) {
	*f.seconds.At(r), *f.nanos.At(r) = stamp.Sec, int64(stamp.Nsec)
}

// reportsBirth tells the releases that give a file's time of birth on Linux, by the field that they gained for it.
func reportsBirth(attributes *class.Class) bool { return attributes.FieldNamed(born.nanos.Name) != nil }

func addStatCalls(m vm.Methods) {
	const into = "L" + attributesClass + ";)V"
	m.Add("stat0(J"+into, func(t *vm.Thread, a vm.Args) vm.Value {
		return fillAttributes(t, a.Handle(1), unix.AT_FDCWD, sys.CString(a.Long(0)), 0)
	})
	m.Add("stat0(JL"+attributesClass+";)I", func(t *vm.Thread, a vm.Args) vm.Value {
		stat, err := statAt(t, unix.AT_FDCWD, sys.CString(a.Long(0)), 0)
		if err == nil {
			setAttributes(a.Ref(1), &stat)
		}
		return vm.Int(int(sys.Errno(err)))
	})
	m.Add("lstat0(J"+into, func(t *vm.Thread, a vm.Args) vm.Value {
		return fillAttributes(t, a.Handle(1), unix.AT_FDCWD, sys.CString(a.Long(0)), unix.AT_SYMLINK_NOFOLLOW)
	})
	m.Add("fstat(I"+into, func(t *vm.Thread, a vm.Args) vm.Value {
		return fillAttributes(t, a.Handle(1), a.Int(0), "", unix.AT_EMPTY_PATH)
	})
	m.Add("fstatat0(IJI"+into, func(t *vm.Thread, a vm.Args) vm.Value {
		return fillAttributes(t, a.Handle(3), a.Int(0), sys.CString(a.Long(1)), a.Int(2))
	})
	m.Add("stat1(J)I", func(t *vm.Thread, a vm.Args) vm.Value {
		stat, _ := statAt(t, unix.AT_FDCWD, sys.CString(a.Long(0)), 0) // no mode stands for failure
		return vm.Int(stat.Mode)
	})
	m.Add("statvfs0(JL"+storeClass+";)V", func(t *vm.Thread, a vm.Args) vm.Value {
		store, err := statStore(t, sys.CString(a.Long(0)))
		checkUnix(t, err)
		r := a.Ref(1)
		*storeBlockSize.At(r), *storeBlocks.At(r), *storeFree.At(r), *storeAvailable.At(r) = store.Frsize, store.Blocks, store.Bfree, store.Bavail
		return vm.Void
	})
}

func statAt(t *vm.Thread, fd int32, path string, flags int32) (stat unix.Statx_t, err error) {
	err = sys.Do(t, func() error {
		return unix.Statx(int(fd), path, int(flags), unix.STATX_BASIC_STATS|unix.STATX_BTIME, &stat)
	})
	return stat, err
}

func fillAttributes(t *vm.Thread, attributes vm.Handle, fd int32, path string, flags int32) vm.Value {
	stat, err := statAt(t, fd, path, flags)
	checkUnix(t, err)
	setAttributes(attributes.Ref(), &stat)
	return vm.Void
}

func setAttributes(r heap.Ref, stat *unix.Statx_t) {
	*statMode.At(r), *statLinks.At(r), *statUser.At(r), *statGroup.At(r) = uint32(stat.Mode), stat.Nlink, stat.Uid, stat.Gid
	*statInode.At(r), *statSize.At(r) = stat.Ino, stat.Size
	*statDevice.At(r), *statRaw.At(r) = unix.Mkdev(stat.Dev_major, stat.Dev_minor), unix.Mkdev(stat.Rdev_major, stat.Rdev_minor)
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
