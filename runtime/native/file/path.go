package file

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
)

// realPath is C's realpath.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		directory, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		path = directory + "/" + path // not Join, which would drop ".." before links are followed
	}
	resolved, err := filepath.EvalSymlinks(path)
	if _, fromKernel := errors.AsType[*fs.PathError](err); err != nil && !fromKernel && !errors.Is(err, unix.ENOTDIR) {
		err = unix.ELOOP
	}
	return resolved, err
}

// canonicalPath resolves the longest head of an absolute path that exists, and tidies the rest.
func canonicalPath(path string) (string, error) {
	if len(path) > unix.PathMax {
		return "", unix.ENAMETOOLONG
	}
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		head, err := realPath(path[:end])
		if err == nil {
			return filepath.Join(head, path[end:]), nil
		}
		errno := sys.Errno(err)
		if end < len(path) && errno != unix.ENOENT && errno != unix.ENOTDIR && errno != unix.EACCES {
			return "", errno
		}
	}
	return filepath.Clean(path), nil
}
