// Package cachedir is the folder in which runs leave their work for later ones: where it is, which of its files can be
// trusted, how one is written whole, and which ones go when it is full. It knows nothing of what a file holds.
package cachedir

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Variable is the environment variable that names a folder in place of the user's own.
const Variable = "GOVM_CACHE"

// ErrUntrusted is the error for a file or a folder that somebody but the user and root may have written.
var ErrUntrusted = errors.New("another user can write to it")

// Kind says what a file holds. It is the end of the file's name.
type Kind string

// The kinds. A file of no kind is never listed or removed.
const (
	Snapshot Kind = ".snapshot"
	Code     Kind = ".code"
	// Failure is a note that a file could not be made.
	Failure Kind = ".failed"
	// Unfinished is a file that is being written, or whose writer was killed.
	Unfinished Kind = ".part"
)

// Name returns the name of the file for a key. Two keys may share one, so the file should hold its key.
func Name(key string, kind Kind) string {
	digest := fnv.New64a()
	digest.Write([]byte(key))
	return fmt.Sprintf("%016x%s", digest.Sum64(), kind)
}

// kindOf reports false for a name that Name did not make. The user may have named a folder that has other files.
func kindOf(name string) (kind Kind, isOurs bool) {
	const leastDigits = 8
	digits, _, _ := strings.Cut(name, ".")
	kind = Kind(filepath.Ext(name))
	isHex := len(digits) >= leastDigits && strings.Trim(digits, "0123456789abcdef") == ""
	return kind, isHex && slices.Contains([]Kind{Snapshot, Code, Failure, Unfinished}, kind)
}

// Dir is a cache folder, which need not exist yet.
type Dir struct {
	path string
	// isNamed is set if Variable named it. Its files are then for all to read, as far as the umask allows.
	isNamed bool
}

// Find returns the folder that Variable names, or else govm in the user's cache. It touches no file.
func Find() (Dir, error) {
	if named := os.Getenv(Variable); named != "" {
		path, err := filepath.Abs(named)
		return Dir{path: path, isNamed: true}, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Dir{}, err
	}
	if !filepath.IsAbs(cache) {
		return Dir{}, errors.New("$HOME is not an absolute path")
	}
	return Dir{path: filepath.Join(cache, "govm")}, nil
}

func (d Dir) String() string { return d.path }

// Path returns the path of one of the folder's files.
func (d Dir) Path(name string) string { return filepath.Join(d.path, name) }

// Setting returns the entry of an environment with which another process finds this folder.
func (d Dir) Setting() string {
	if d.isNamed {
		return Variable + "=" + d.path
	}
	return "XDG_CACHE_HOME=" + filepath.Dir(d.path)
}

// isTrusted reports whether only the user or root can have written a file.
func isTrusted(info *unix.Stat_t) bool {
	return (info.Uid == 0 || int(info.Uid) == os.Geteuid()) && info.Mode&0o022 == 0
}

// open returns a descriptor of the folder, if that can be trusted. Files are opened through it, so that nobody can
// put another folder in its place after the check.
func (d Dir) open() (int, error) {
	folder, err := unix.Open(d.path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1, fmt.Errorf("%s: %w", d, err)
	}
	var info unix.Stat_t
	if err = unix.Fstat(folder, &info); err == nil && !isTrusted(&info) {
		err = ErrUntrusted
	}
	if err != nil {
		release(folder)
		return -1, fmt.Errorf("%s: %w", d, err)
	}
	return folder, nil
}

// openFile returns a descriptor of a plain file that can be trusted, and whose size is within bounds. The error names
// the file or the folder, and says why not: fs.ErrNotExist, ErrUntrusted, ErrDamaged, or what the system reports.
func (d Dir) openFile(name string, mode int, least, most int64) (descriptor int, size int64, err error) {
	folder, err := d.open()
	if err != nil {
		return -1, 0, err
	}
	defer release(folder)
	// O_NONBLOCK is for a pipe in the file's place. It means nothing to a plain file.
	descriptor, err = unix.Openat(folder, name, mode|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return -1, 0, d.named(name, err)
	}
	var info unix.Stat_t
	switch err = unix.Fstat(descriptor, &info); {
	case err != nil:
	case !isTrusted(&info):
		err = ErrUntrusted
	case info.Mode&unix.S_IFMT != unix.S_IFREG || info.Size < least || info.Size > most:
		err = ErrDamaged
	default:
		noteUse(descriptor, &info)
		return descriptor, info.Size, nil
	}
	release(descriptor)
	return -1, 0, d.named(name, err)
}

// named puts a file's path before an error, which may be nil.
func (d Dir) named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", d.Path(name), err)
}

// release closes a descriptor through which nothing was written, which cannot fail.
func release(descriptor int) { _ = unix.Close(descriptor) }

// create makes the folder if it is missing, but never a home folder.
func (d Dir) create() error {
	if d.isNamed {
		return os.MkdirAll(d.path, 0o755)
	}
	if err := createPrivate(filepath.Dir(d.path)); err != nil {
		return err
	}
	return createPrivate(d.path)
}

// createPrivate makes a folder in one that is the user's or root's, so that sudo leaves nothing in another's home.
func createPrivate(path string) error {
	var parent unix.Stat_t
	if unix.Stat(path, &parent) == nil {
		return nil
	}
	if err := unix.Stat(filepath.Dir(path), &parent); err != nil {
		return fmt.Errorf("%s: %w", filepath.Dir(path), err)
	}
	if parent.Uid != 0 && int(parent.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", filepath.Dir(path))
	}
	if err := os.Mkdir(path, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
