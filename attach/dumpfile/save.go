package dumpfile

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Who may read a file. The umask applies too.
const (
	Private fs.FileMode = 0o600
	Shared  fs.FileMode = 0o666
)

// Save stores a tool's result at a path that its own user gave, so it follows links and serves pipes and devices.
// An earlier file stays until the new one is complete, and lends it no right that either mode lacks.
func Save(path string, mode fs.FileMode, produce Producer) error {
	if _, err := os.Lstat(path); err == nil {
		target, earlier, ok := replaceable(path)
		if !ok {
			return saveInPlace(path, mode, produce)
		}
		path = target
		mode &= earlier
	}
	_, err := write(path, true, mode, produce)
	return err
}

// SaveBytes is Save for a result that is in memory.
func SaveBytes(path string, mode fs.FileMode, content []byte) error {
	return Save(path, mode, Copy(bytes.NewReader(content)))
}

// replaceable finds the regular file behind a path, if another can take its name. That rules out a file that is
// mounted by itself, as into a container, and one in a folder that we may not change.
func replaceable(path string) (target string, mode fs.FileMode, ok bool) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", 0, false
	}
	info, err := os.Stat(target)
	if err != nil || !info.Mode().IsRegular() || unix.Access(filepath.Dir(target), unix.W_OK) != nil {
		return "", 0, false
	}
	var status unix.Statx_t
	_ = unix.Statx(unix.AT_FDCWD, target, 0, 0, &status) // an old kernel tells nothing
	return target, info.Mode().Perm(), status.Attributes&unix.STATX_ATTR_MOUNT_ROOT == 0
}

// saveInPlace empties a file that it could not finish, so that no part passes for the whole.
func saveInPlace(path string, mode fs.FileMode, produce Producer) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, mode)
	if err != nil {
		return &CreateError{path, err}
	}
	info, err := file.Stat()
	isRegular := err == nil && info.Mode().IsRegular()
	if isRegular {
		err = takeOver(file, info.Mode().Perm(), mode)
	}
	if err == nil {
		err = Buffer(file, produce)
		if err != nil && isRegular {
			err = errors.Join(err, file.Truncate(0))
		}
	}
	if err := cmp.Or(err, file.Close()); err != nil {
		return notSaved(path, err)
	}
	return nil
}

// takeOver empties a file, once it has no right beyond those wanted.
func takeOver(file *os.File, has, wanted fs.FileMode) error {
	if wanted == Private && has&^wanted != 0 {
		if err := file.Chmod(has & wanted); err != nil {
			return err
		}
	}
	return file.Truncate(0)
}
