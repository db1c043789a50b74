// Package dumpfile stores heap dumps and the tools' other results, so that none is incomplete under its final name.
// A dump is private, optionally gzipped, and replaces no file unless that is asked for.
package dumpfile

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sys/unix"
)

// Producer writes a dump. It must stop at the first error from w, and return it.
type Producer func(w io.Writer) error

// CreateError says that the file could not be made, in HotSpot's words.
type CreateError struct {
	Path string
	Err  error
}

func (e *CreateError) Error() string {
	return fmt.Sprintf("Unable to create %s: %s", e.Path, Reason(e.Err))
}

func (e *CreateError) Unwrap() error { return e.Err }

// Reason words a system error as the C library does: "File exists".
func Reason(err error) string {
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return err.Error()
	}
	text := []byte(errno.Error())
	text[0] &^= 'a' - 'A'
	return string(text)
}

// CheckLevel refuses what is not a gzip level.
func CheckLevel(level int) error {
	if level < gzip.BestSpeed || level > gzip.BestCompression {
		return fmt.Errorf("Compression level out of range (1-9): %d", level)
	}
	return nil
}

// Compress returns a producer of the same dump at a gzip level; 0 leaves it as it is.
func Compress(level int, produce Producer) Producer {
	if level == 0 {
		return produce
	}
	return func(w io.Writer) error {
		zipper, err := gzip.NewWriterLevel(w, level)
		if err != nil {
			return err
		}
		if err := Buffer(zipper, produce); err != nil {
			return err
		}
		return zipper.Close()
	}
}

// Buffer lets a producer write in small pieces.
func Buffer(w io.Writer, produce Producer) error {
	buffered := bufio.NewWriterSize(w, 256<<10)
	if err := produce(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// Write stores a dump at path and returns its size. The producer runs only if the file can be made.
// With overwrite, a complete dump replaces an existing file.
func Write(path string, overwrite bool, produce Producer) (size int64, err error) {
	return write(path, overwrite, Private, produce)
}

func write(path string, overwrite bool, mode fs.FileMode, produce Producer) (size int64, err error) {
	folder, err := os.OpenFile(filepath.Dir(path), unix.O_PATH|unix.O_DIRECTORY, 0)
	if err != nil {
		return 0, &CreateError{path, err}
	}
	defer folder.Close()
	draft, err := NewDraft(folder, path, overwrite)
	if err != nil {
		return 0, err
	}
	draft.mode = mode
	return draft.Write(produce)
}

func notSaved(path string, err error) error {
	return fmt.Errorf("%s was not saved: %s", path, Reason(err))
}

// Write stores a dump under the draft's name and commits it.
func (d *Draft) Write(produce Producer) (size int64, err error) {
	defer d.Discard()
	file, named, err := d.create()
	if err != nil {
		return 0, &CreateError{d.path, err}
	}
	defer file.Close()
	if err := Buffer(file, produce); err != nil && d.overwrite {
		return 0, notSaved(d.path, err)
	} else if err != nil {
		return 0, fmt.Errorf("%s is incomplete and was removed: %s", d.path, Reason(err))
	}
	if !named {
		source := fmt.Sprint("/proc/self/fd/", file.Fd())
		err = unix.Linkat(unix.AT_FDCWD, source, d.folder, d.Name, unix.AT_SYMLINK_FOLLOW)
		if err != nil {
			return 0, &CreateError{d.path, err}
		}
	}
	if size, err = file.Seek(0, io.SeekCurrent); err != nil {
		return 0, err
	}
	// A network file system reports a failed write only now.
	if err := file.Close(); err != nil {
		return 0, err
	}
	return size, d.Commit()
}

// Draft is the name that a dump has until it is complete.
type Draft struct {
	// Name is in the same folder as the final name.
	Name      string
	folder    int
	path      string
	overwrite bool
	mode      fs.FileMode
}

// NewDraft picks a name for a dump that is to become path. Folder is path's folder and must stay open.
func NewDraft(folder *os.File, path string, overwrite bool) (*Draft, error) {
	name := ".dump-" + rand.Text()[:12] + ".partial"
	d := &Draft{Name: name, folder: int(folder.Fd()), path: path, overwrite: overwrite, mode: Private}
	var stat unix.Stat_t
	err := unix.Fstatat(d.folder, filepath.Base(path), &stat, unix.AT_SYMLINK_NOFOLLOW)
	if err == nil && (!overwrite || stat.Mode&unix.S_IFMT != unix.S_IFREG) {
		err = unix.EEXIST
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, &CreateError{path, err}
	}
	return d, nil
}

// create prefers a file without a name, of which even kill -9 leaves nothing.
func (d *Draft) create() (file *os.File, named bool, err error) {
	fd, err := unix.Openat(d.folder, ".", unix.O_WRONLY|unix.O_TMPFILE|unix.O_CLOEXEC, uint32(d.mode))
	named = err != nil
	if named {
		fd, err = unix.Openat(d.folder, d.Name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, uint32(d.mode))
	}
	if err != nil {
		return nil, false, err
	}
	return os.NewFile(uintptr(fd), d.path), named, nil
}

// Commit gives the dump its final name.
func (d *Draft) Commit() error {
	final, flags := filepath.Base(d.path), uint(unix.RENAME_NOREPLACE)
	if d.overwrite {
		flags = 0
	}
	err := unix.Renameat2(d.folder, d.Name, d.folder, final, flags)
	if errors.Is(err, unix.EINVAL) { // NFS has no RENAME_NOREPLACE, but a link never replaces either
		err = unix.Linkat(d.folder, d.Name, d.folder, final, 0)
	}
	if err != nil {
		return &CreateError{d.path, err}
	}
	return nil
}

// Discard removes what is still under the draft's name.
func (d *Draft) Discard() { _ = unix.Unlinkat(d.folder, d.Name, 0) }

// Copy is the producer of what a reader holds.
func Copy(from io.Reader) Producer {
	return func(w io.Writer) error {
		_, err := io.Copy(w, from)
		return err
	}
}

// WriteText stores a report, such as a histogram. As with HotSpot, it replaces an older one.
func WriteText(path string, text []byte) error {
	_, err := Write(path, true, Copy(bytes.NewReader(text)))
	return err
}
