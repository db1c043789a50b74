package file

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// directory is an open directory and the names, other than "." and "..", that have been read but not used.
type directory struct {
	fd    int
	names []string
}

var directories sys.Handles[directory]

// readMore reports false at the end and on failure.
func (d *directory) readMore(t *env.Thread) (bool, error) {
	buffer := sys.NewBuffer(t, 32<<10)
	defer buffer.Free()
	n, err := sys.Retry(t, func() (int, error) { return unix.Getdents(d.fd, buffer) })
	if sys.Errno(err) == unix.ENOENT { // it has been removed, so it is empty
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, _, d.names = unix.ParseDirent(buffer[:n], -1, d.names)
	return n > 0, nil
}

func addDirectoryCalls(m env.Methods) {
	m.Add("opendir0(J)J", func(t *env.Thread, a env.Args) env.Value {
		fd, err := open(t, sys.CString(a.Long(0)), unix.O_RDONLY|unix.O_DIRECTORY, 0)
		checkUnix(t, err)
		return env.Long(directories.Add(&directory{fd: fd}))
	})
	m.Add("fdopendir(I)J", func(t *env.Thread, a env.Args) env.Value {
		stat, err := statDescriptor(t, int(a.Int(0)))
		checkUnix(t, err)
		if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
			checkUnix(t, unix.ENOTDIR)
		}
		return env.Long(directories.Add(&directory{fd: int(a.Int(0))}))
	})
	m.Add("readdir(J)[B", func(t *env.Thread, a env.Args) env.Value {
		d := directories.Get(a.Long(0))
		for len(d.names) == 0 {
			if more, err := d.readMore(t); !more {
				checkUnix(t, err)
				return env.Null
			}
		}
		name := d.names[0]
		d.names = d.names[1:]
		return newBytes(t, name)
	})
	m.Add("closedir(J)V", func(t *env.Thread, a env.Args) env.Value {
		checkUnix(t, sys.Close(t, directories.Remove(a.Long(0)).fd))
		return env.Void
	})
}
