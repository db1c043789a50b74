package file

import (
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

var filePath = env.RefField{Class: "java/io/File", Name: "path"}

// pathOf returns the path of the java.io.File that is argument i.
func pathOf(t *env.Thread, a env.Args, i int) string {
	return t.PlatformString(filePath.Get(t, t.NonNull(a.Ref(i))))
}

// attempt returns a native that reports whether an action on a File worked.
func attempt(action func(path string, a env.Args) error) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		path := pathOf(t, a, 1)
		return env.Bool(sys.Do(t, func() error { return action(path, a) }) == nil)
	}
}

// attribute returns a native that answers from a File's status, or with 0 if it has none.
func attribute(of func(stat unix.Stat_t) int64) env.Native {
	return func(t *env.Thread, a env.Args) env.Value {
		var stat unix.Stat_t
		if path := pathOf(t, a, 1); sys.Do(t, func() error { return unix.Stat(path, &stat) }) != nil {
			return 0
		}
		return env.Long(of(stat))
	}
}

func unixFileSystem(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("canonicalize0(Ljava/lang/String;)Ljava/lang/String;", func(t *env.Thread, a env.Args) env.Value {
		path := t.PlatformString(a.Ref(1))
		canonical, err := sys.Retry(t, func() (string, error) { return canonicalPath(path) })
		sys.CheckIO(t, err)
		return t.NewPlatformString(canonical).Value()
	})
	m.Add("getBooleanAttributes0(Ljava/io/File;)I", attribute(func(stat unix.Stat_t) int64 {
		const exists, regular, directory = 1, 2, 4
		switch stat.Mode & unix.S_IFMT {
		case unix.S_IFREG:
			return exists | regular
		case unix.S_IFDIR:
			return exists | directory
		}
		return exists
	}))
	m.Add("getLength(Ljava/io/File;)J", attribute(func(stat unix.Stat_t) int64 { return stat.Size }))
	m.Add("getLastModifiedTime(Ljava/io/File;)J", attribute(func(stat unix.Stat_t) int64 {
		return time.Unix(stat.Mtim.Unix()).UnixMilli()
	}))
	// Java's bits for reading, writing and executing are the system's.
	m.Add("checkAccess(Ljava/io/File;I)Z", attempt(func(path string, a env.Args) error {
		return unix.Access(path, uint32(a.Int(2)))
	}))
	m.Add("setPermission(Ljava/io/File;IZZ)Z", attempt(func(path string, a env.Args) error {
		bits := uint32(a.Int(2)) * 0o111
		if ownerOnly := a.Bool(4); ownerOnly {
			bits &= unix.S_IRWXU
		}
		return changeMode(path, bits, a.Bool(3))
	}))
	m.Add("setReadOnly(Ljava/io/File;)Z", attempt(func(path string, _ env.Args) error {
		return changeMode(path, 0o222, false)
	}))
	m.Add("setLastModifiedTime(Ljava/io/File;J)Z", attempt(func(path string, a env.Args) error {
		return unix.UtimesNano(path, []unix.Timespec{{Nsec: unix.UTIME_OMIT}, timespec(a.Long(2), time.Millisecond)})
	}))
	m.Add("createDirectory(Ljava/io/File;)Z", attempt(func(path string, _ env.Args) error {
		return unix.Mkdir(path, 0o777)
	}))
	m.Add("delete0(Ljava/io/File;)Z", attempt(func(path string, _ env.Args) error {
		if err := unix.Unlink(path); sys.Errno(err) != unix.EISDIR {
			return err
		}
		return unix.Rmdir(path)
	}))
	m.Add("rename0(Ljava/io/File;Ljava/io/File;)Z", func(t *env.Thread, a env.Args) env.Value {
		from, to := pathOf(t, a, 1), pathOf(t, a, 2)
		return env.Bool(sys.Do(t, func() error { return unix.Rename(from, to) }) == nil)
	})
	m.Add("createFileExclusively(Ljava/lang/String;)Z", func(t *env.Thread, a env.Args) env.Value {
		fd, err := open(t, t.PlatformString(a.Ref(1)), unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o666)
		if sys.Errno(err) == unix.EEXIST {
			return env.Bool(false)
		}
		sys.CheckIO(t, err)
		closeChecked(t, fd)
		return env.Bool(true)
	})
	m.Add("list(Ljava/io/File;)[Ljava/lang/String;", list)
	m.Add("getSpace(Ljava/io/File;I)J", func(t *env.Thread, a env.Args) env.Value {
		store, _ := statStore(t, pathOf(t, a, 1)) // all zero on failure, as File reports it
		return env.Long([...]uint64{store.Blocks, store.Bfree, store.Bavail}[a.Int(2)] * uint64(store.Frsize))
	})
	m.Add("getNameMax0(Ljava/lang/String;)J", func(t *env.Thread, a env.Args) env.Value {
		if a.Ref(1) != 0 {
			if store, err := statStore(t, t.PlatformString(a.Ref(1))); err == nil {
				return env.Long(store.Namelen)
			}
		}
		return env.Long(unix.NAME_MAX)
	})
}

func changeMode(path string, bits uint32, set bool) error {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return err
	}
	if set {
		return unix.Chmod(path, stat.Mode|bits)
	}
	return unix.Chmod(path, stat.Mode&^bits)
}

func statStore(t *env.Thread, path string) (store unix.Statfs_t, err error) {
	err = sys.Do(t, func() error { return unix.Statfs(path, &store) })
	return store, err
}

// timespec converts a count of units since the epoch. Before the epoch the fraction is negative and the kernel refuses
// it, which the library expects.
func timespec(count int64, unit time.Duration) unix.Timespec {
	perSecond := int64(time.Second / unit)
	return unix.Timespec{Sec: count / perSecond, Nsec: count % perSecond * int64(unit)}
}

func list(t *env.Thread, a env.Args) env.Value {
	fd, err := open(t, pathOf(t, a, 1), unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return env.Null
	}
	d := directory{fd: fd}
	for more := true; more; {
		more, err = d.readMore(t)
	}
	_ = unix.Close(fd)
	if err != nil {
		return env.Null
	}
	return t.NewPlatformStrings(d.names).Value()
}
