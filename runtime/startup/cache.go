package startup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
)

const (
	// cacheLimit bounds the size of all of a user's snapshots.
	cacheLimit = 128 << 20
	// minFreeDisk is how much of the disk must be free for a run to start a build.
	minFreeDisk = 32 << 20
	// retryAfter is how long a failed build keeps runs from starting another.
	retryAfter = 10 * time.Minute

	snapshotSuffix = ".snapshot"
	failureSuffix  = ".failed"
	// partName is the snapshot being written. There is one, under the folder's lock.
	partName = "new.part"
)

// isPrivate reports whether only the user can have written a file.
func isPrivate(info *unix.Stat_t) bool { return int(info.Uid) == os.Geteuid() && info.Mode&0o022 == 0 }

// makeFolder makes a folder in one that is the user's or the system's, so that sudo leaves nothing in another's home.
func makeFolder(path string) error {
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

// lock makes the cache's folder, but never a home folder, and locks it until the result is closed.
func (s *Snapshot) lock(how int) (*os.File, error) {
	if s.noFolder != nil {
		return nil, s.noFolder
	}
	for _, path := range [...]string{filepath.Dir(s.folder), s.folder} {
		if err := makeFolder(path); err != nil {
			return nil, err
		}
	}
	folder, err := os.OpenFile(s.folder, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	var info unix.Stat_t
	if err = unix.Fstat(int(folder.Fd()), &info); err == nil && !isPrivate(&info) {
		err = errors.New("other users can write to it")
	}
	if err == nil {
		err = errors.Join(unix.Access(s.folder, unix.W_OK), unix.Flock(int(folder.Fd()), how))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", s.folder, err), folder.Close())
	}
	return folder, nil
}

// WorthBuilding reports whether a build could be stored, none is running, and none has failed lately.
func (s *Snapshot) WorthBuilding() bool {
	if info, err := os.Stat(s.path(failureSuffix)); err == nil && time.Since(info.ModTime()).Abs() < retryAfter {
		return false
	}
	folder, err := s.lock(unix.LOCK_EX | unix.LOCK_NB)
	var disk unix.Statfs_t
	if err != nil {
		return false
	}
	statErr := unix.Fstatfs(int(folder.Fd()), &disk)
	closeErr := folder.Close()
	return statErr == nil && closeErr == nil && disk.Bavail*uint64(disk.Bsize) >= minFreeDisk
}

func (s *Snapshot) noteFailure() {
	// If the note cannot be written, the next run tries again.
	_ = os.WriteFile(s.path(failureSuffix), []byte("govmd -Xshare:dump says why\n"), 0o600)
}

// store puts a snapshot in place whole, or not at all. The caller holds the lock.
func (s *Snapshot) store(content []byte) error {
	s.prune(cacheLimit - int64(len(content)))
	part := filepath.Join(s.folder, partName)
	_ = os.Remove(part) // left by a build that was killed
	file, err := os.OpenFile(part, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o400)
	if err != nil {
		return err
	}
	// Linux caches a large write in large pages, and counts all of one against a process that touches any of it.
	for piece := range slices.Chunk(content, heap.PageStep) {
		if _, err = file.Write(piece); err != nil {
			break
		}
	}
	if err = errors.Join(err, file.Close()); err == nil { // the checksum makes a sync needless
		err = os.Rename(part, s.Path())
	}
	if err != nil {
		_ = os.Remove(part)
	}
	return err
}

// prune keeps the snapshots that were used last, as far as they fit in budget, and drops old notes of failure.
func (s *Snapshot) prune(budget int64) {
	entries, _ := os.ReadDir(s.folder) // what cannot be listed cannot be removed
	var snapshots []fs.FileInfo
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case strings.HasSuffix(info.Name(), snapshotSuffix):
			snapshots = append(snapshots, info)
		case strings.HasSuffix(info.Name(), failureSuffix) && time.Since(info.ModTime()) > retryAfter:
			_ = os.Remove(filepath.Join(s.folder, info.Name()))
		}
	}
	slices.SortFunc(snapshots, func(a, b fs.FileInfo) int { return lastUse(b).Compare(lastUse(a)) })
	for _, info := range snapshots {
		budget -= info.Size()
		if budget < 0 {
			_ = os.Remove(filepath.Join(s.folder, info.Name()))
		}
	}
}

func lastUse(info fs.FileInfo) time.Time {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return time.Unix(stat.Atim.Unix())
}
