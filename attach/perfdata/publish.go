package perfdata

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/attach/endpoint"
	"govm/internal/account"
)

// backing is the file behind the counters.
type backing struct {
	sync.Mutex
	path   string
	file   *os.File
	closed bool
}

// Publish moves the counters into the file hsperfdata_USER/PID under tmp, where the JDK's tools look
// for them, and removes the files of dead VMs. It does nothing while that file is in place, so it
// also serves to bring the file back after tmp was cleaned. Counters stay valid and lose no update.
func (f *File) Publish(tmp string) (path string, err error) {
	b := &f.backing
	b.Lock()
	defer b.Unlock()
	if b.closed || b.inPlace() {
		return b.path, nil
	}
	path = filepath.Join(tmp, FolderPrefix+userName(), strconv.Itoa(os.Getpid()))
	file, err := create(path)
	if err == nil {
		if err = f.moveTo(file); err != nil {
			err = errors.Join(err, os.Remove(path), file.Close())
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot publish the counters: %w", err)
	}
	if b.file != nil {
		_ = b.file.Close()
	}
	b.path, b.file = path, file
	removeStale(filepath.Dir(path))
	return path, nil
}

// Find returns the path of a VM's counters under tmp. An empty user stands for any.
func Find(tmp, user string, pid int) (string, error) {
	paths, _ := filepath.Glob(filepath.Join(tmp, FolderPrefix+"*", strconv.Itoa(pid))) // the pattern is well-formed
	for _, path := range paths {
		if user == "" || filepath.Base(filepath.Dir(path)) == FolderPrefix+user {
			return path, nil
		}
	}
	return "", errors.New("Process not found")
}

// Close removes the file. The counters stay usable, since threads may still be running.
func (f *File) Close() error {
	b := &f.backing
	b.Lock()
	defer b.Unlock()
	b.closed = true
	if !b.inPlace() {
		return nil
	}
	return errors.Join(os.Remove(b.path), b.file.Close())
}

func (b *backing) inPlace() bool {
	if b.file == nil {
		return false
	}
	opened, err := b.file.Stat()
	return err == nil && endpoint.InPlace(b.path, opened)
}

func userName() string {
	if user, found := account.ByID(uint32(os.Geteuid())); found {
		return user.Name
	}
	return strconv.Itoa(os.Geteuid())
}

func create(path string) (*os.File, error) {
	if err := endpoint.MakeOwnFolder(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	removeUnlocked(path)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil, fmt.Errorf("%s is held by a VM with the same pid in another container", path)
	} else if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("locking %s: %w", path, err), file.Close())
	}
	return file, nil
}

// moveTo maps the file over the counters' memory. Writing all of it first claims the disk space,
// so that a full disk is an error now and not a fault later.
func (f *File) moveTo(file *os.File) error {
	f.lock.Lock()
	defer f.lock.Unlock()
	if _, err := file.Write(f.memory); err != nil {
		return err
	}
	_, err := unix.MmapPtr(int(file.Fd()), 0, unsafe.Pointer(&f.memory[0]), fileSize,
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_FIXED)
	return err
}

func removeStale(folder string) {
	for _, pid := range endpoint.DeadPids(folder) {
		removeUnlocked(filepath.Join(folder, strconv.Itoa(pid)))
	}
}

// removeUnlocked spares the file of a VM in another pid namespace, which holds a lock on it.
func removeUnlocked(path string) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer file.Close()
	if unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}
