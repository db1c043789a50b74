package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/attach/endpoint"
)

// AsOwner runs do with no more rights than the process has, if the caller is root. HotSpot 8 admits
// no one else, and what the process plants in its folders then gains it nothing.
func (p *Process) AsOwner(do func() error) error {
	if os.Geteuid() != 0 || p.UID == 0 && p.GID == os.Getegid() {
		return do()
	}
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked: the thread ends with this goroutine
		if err := p.becomeOwner(); err != nil {
			result <- fmt.Errorf("cannot act as uid %d: %w", p.UID, err)
		} else {
			result <- do()
		}
	}()
	return <-result
}

// becomeOwner changes this thread alone; the library's calls would change them all.
func (p *Process) becomeOwner() error {
	groups := []uint32{uint32(p.GID)}
	for _, group := range p.groups {
		groups = append(groups, uint32(group))
	}
	const keep = ^uintptr(0)
	_, _, errno := unix.RawSyscall(unix.SYS_SETGROUPS, uintptr(len(groups)), uintptr(unsafe.Pointer(&groups[0])), 0)
	if errno == 0 {
		_, _, errno = unix.RawSyscall(unix.SYS_SETRESGID, keep, uintptr(p.GID), keep)
	}
	if errno == 0 {
		_, _, errno = unix.RawSyscall(unix.SYS_SETRESUID, keep, uintptr(p.UID), keep)
	}
	if errno != 0 {
		return errno
	}
	return nil
}

func openAt(folder int, name string, flags int) (*os.File, error) {
	fd, err := unix.Openat(folder, name, flags|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(fd), name), nil
}

// OpenFolder opens a folder by the absolute path that the process would use. No link leads out of its root.
// If that root is closed to the caller, it is taken to be the caller's.
func (p *Process) OpenFolder(name string) (*os.File, error) {
	const flags = unix.O_PATH | unix.O_DIRECTORY
	root, err := p.openProc("root", flags)
	if errors.Is(err, fs.ErrPermission) {
		root, err = openAt(unix.AT_FDCWD, "/", flags)
	}
	if err != nil {
		return nil, err
	}
	how := &unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: unix.RESOLVE_IN_ROOT | unix.RESOLVE_NO_MAGICLINKS}
	fd, err := unix.Openat2(int(root.Fd()), name, how)
	// Before Linux 5.6, or filtered.
	if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) || errors.Is(err, unix.EAGAIN) {
		return descend(root, path.Clean(name), flags)
	}
	defer root.Close()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(fd), name), nil
}

// descend opens a clean path below a folder, which it closes, and follows no link.
func descend(folder *os.File, name string, flags int) (*os.File, error) {
	defer folder.Close()
	first, rest, more := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	if first == "" {
		first = "."
	}
	if !more {
		return openAt(int(folder.Fd()), first, flags|unix.O_NOFOLLOW)
	}
	next, err := openAt(int(folder.Fd()), first, unix.O_PATH|unix.O_DIRECTORY|unix.O_NOFOLLOW)
	if err != nil {
		return nil, err
	}
	return descend(next, rest, flags)
}

// OpenWorkingFolder opens the process's current folder.
func (p *Process) OpenWorkingFolder() (*os.File, error) {
	return p.openProc("cwd", unix.O_PATH|unix.O_DIRECTORY)
}

// SharesFolder reports whether a path names the same folder for the process as for the caller.
func (p *Process) SharesFolder(name string) bool {
	folder, err := p.OpenFolder(name)
	if err != nil {
		return false
	}
	defer folder.Close()
	theirs, err1 := folder.Stat()
	ours, err2 := os.Stat(name)
	return err1 == nil && err2 == nil && os.SameFile(theirs, ours)
}

// handle names a file of the process's own, of the given type, without opening it: a link, a device or a
// pipe that was planted there is never touched. The path that it returns is valid until the handle is closed.
func (p *Process) handle(name string, kind fs.FileMode) (handle *os.File, link string, err error) {
	folder, err := p.OpenFolder(path.Dir(name))
	if err != nil {
		return nil, "", err
	}
	defer folder.Close()
	if handle, err = openAt(int(folder.Fd()), path.Base(name), unix.O_PATH|unix.O_NOFOLLOW); err != nil {
		return nil, "", err
	}
	if info, err := handle.Stat(); err != nil || info.Mode().Type() != kind || endpoint.Owner(info) != p.UID {
		_ = handle.Close()
		return nil, "", fmt.Errorf("%s is not the VM's own: it has the wrong type or owner", name)
	}
	return handle, fmt.Sprint("/proc/self/fd/", handle.Fd()), nil
}

// OpenFile opens, for reading, a plain file that the process owns, by the absolute path that it would use.
func (p *Process) OpenFile(name string) (file *os.File, err error) {
	handle, link, err := p.handle(name, 0)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	err = p.AsOwner(func() error {
		file, err = openAt(unix.AT_FDCWD, link, unix.O_RDONLY)
		return err
	})
	return file, err
}

// ErrNoSocket means that nothing listens there.
var ErrNoSocket = errors.New("the VM has no socket")

// ErrBusy means that the queue of the socket is full. HotSpot's holds six connections.
var ErrBusy = errors.New("the VM has stopped taking connections")

// Dial connects to a socket in the process's /tmp, and makes sure that it is this process that listens.
func (p *Process) Dial(name string) (conn *net.UnixConn, err error) {
	name = path.Join(endpoint.Tmp, name)
	err = p.AsOwner(func() error {
		handle, link, err := p.handle(name, fs.ModeSocket)
		if err != nil {
			return err
		}
		defer handle.Close()
		conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: link})
		return err
	})
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ECONNREFUSED):
		return nil, ErrNoSocket
	case errors.Is(err, unix.EAGAIN):
		return nil, ErrBusy
	case err != nil:
		return nil, err
	}
	if peer, err := endpoint.Peer(conn); err != nil || int(peer.Pid) != p.PID {
		_ = conn.Close()
		return nil, fmt.Errorf("another process listens on %s; containers that share /tmp can have the same pid", name)
	}
	return conn, nil
}
