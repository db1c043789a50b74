package crash

import (
	"path/filepath"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// File is one that a section leaves beside the report. Package os will not do there, since it tells Go's scheduler of
// each call.
type File struct{ fd uintptr }

// Save writes hs_err_pidPID with a suffix, in the given folder or else in /tmp, and says where or why not. The file
// is private, appears only when it is whole, and replaces no other.
func (r *Report) Save(what, folder, suffix string, write func(File) error) {
	name := "hs_err_pid" + strconv.Itoa(r.process) + suffix
	for _, path := range [...]string{filepath.Join(folder, name), filepath.Join("/tmp", name)} {
		err := save(path, write)
		if err == nil {
			r.announce("# ", what, " is in ", workingFolderFor(path), path, "\n")
			return
		}
		r.announce("# ", what, " cannot be written to ", path, ": ", err.Error(), "\n")
	}
}

// announce prints to standard error too.
func (r *Report) announce(parts ...string) {
	r.Print(parts...)
	if r.fd != stderr {
		state.console.fd = stderr
		state.console.Print(parts...)
	}
}

func save(path string, write func(File) error) error {
	if _, errno := atPath(unix.SYS_FACCESSAT, unix.F_OK, path); errno == 0 {
		return unix.EEXIST
	}
	draft := path + ".part"
	remove(draft)
	fd, errno := atPath(unix.SYS_OPENAT, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, draft)
	if errno != 0 {
		return errno
	}
	err := write(File{fd})
	if _, _, errno := syscall.RawSyscall(unix.SYS_CLOSE, fd, 0, 0); err == nil && errno != 0 {
		err = errno
	}
	if err == nil {
		err = rename(draft, path)
	}
	if err != nil {
		remove(draft)
	}
	return err
}

func rename(from, to string) error {
	here := unix.AT_FDCWD
	_, _, errno := syscall.RawSyscall6(unix.SYS_RENAMEAT,
		uintptr(here), uintptr(unsafe.Pointer(unsafe.StringData(from+"\x00"))),
		uintptr(here), uintptr(unsafe.Pointer(unsafe.StringData(to+"\x00"))), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// WriteAt is io.WriterAt's.
func (f File) WriteAt(data []byte, offset int64) (written int, err error) {
	for written < len(data) {
		setAlarm(secondsToRead)
		n, _, errno := syscall.RawSyscall6(unix.SYS_PWRITE64, f.fd, uintptr(unsafe.Pointer(&data[written])),
			uintptr(len(data)-written), uintptr(offset)+uintptr(written), 0, 0)
		if errno == 0 {
			written += int(n)
		} else if errno != unix.EINTR {
			return written, errno
		}
	}
	return written, nil
}

// CopyAt writes at most so many bytes of another file at an offset, and returns how many.
func (f File) CopyAt(path string, most, offset int64) (copied int64, err error) {
	from, errno := atPath(unix.SYS_OPENAT, unix.O_RDONLY, path)
	if errno != 0 {
		return 0, errno
	}
	buffer := make([]byte, 16<<10)
	for err == nil {
		n, _, errno := syscall.RawSyscall(unix.SYS_READ,
			from, uintptr(unsafe.Pointer(&buffer[0])), uintptr(min(int64(len(buffer)), most-copied)))
		if errno == 0 && n == 0 {
			break
		}
		if errno == 0 {
			_, err = f.WriteAt(buffer[:n], offset+copied)
			copied += int64(n)
		} else if errno != unix.EINTR {
			err = errno
		}
	}
	_, _, _ = syscall.RawSyscall(unix.SYS_CLOSE, from, 0, 0) // it was only read
	return copied, err
}
