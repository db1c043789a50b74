package attach

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/discover"
	"govm/attach/endpoint"
	"govm/internal/limits"
)

// scratch is a private folder in a VM's /tmp, for an answer that the VM gives only as a file. Once it is removed, a VM
// that is late can leave nothing.
type scratch struct {
	process *discover.Process
	// tmp is the VM's /tmp, which stays open to us if the VM ends.
	tmp *os.Root
	// name has scratchPrefix, the time at which the folder is due to be removed, and a random part.
	name string
}

const (
	scratchPrefix = "gojstack-"
	randomLength  = 10
)

// The files that a scratch folder may have.
const (
	settingsFile  = "settings.jfc"
	recordingFile = "recording.jfr"
	threadsFile   = "threads.json"
)

// newScratch makes a folder that is needed for about so long.
func newScratch(process *discover.Process, length time.Duration) (*scratch, error) {
	folder, err := process.OpenFolder(endpoint.Tmp)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	tmp, err := os.OpenRoot(fmt.Sprint("/proc/self/fd/", folder.Fd()))
	if err != nil {
		return nil, err
	}
	name := fmt.Sprint(scratchPrefix, time.Now().Add(length).Unix(), "-", rand.Text()[:randomLength])
	s := &scratch{process, tmp, name}
	s.removeAbandoned()
	if err := process.AsOwner(func() error { return tmp.Mkdir(name, 0o700) }); err != nil {
		return nil, errors.Join(err, tmp.Close())
	}
	return s, nil
}

// path is a file's name for the VM.
func (s *scratch) path(file string) string { return path.Join(endpoint.Tmp, s.name, file) }

func (s *scratch) write(file string, content []byte) error {
	return s.process.AsOwner(func() error { return s.tmp.WriteFile(path.Join(s.name, file), content, 0o600) })
}

// open gives what the VM has written.
func (s *scratch) open(name string) (file *os.File, err error) {
	err = s.process.AsOwner(func() error {
		file, err = s.tmp.OpenFile(path.Join(s.name, name), os.O_RDONLY|unix.O_NONBLOCK, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		_ = file.Close()
		return nil, errors.New("its file is empty")
	}
	return file, nil
}

// hasFree is also true if the file system does not tell.
func (s *scratch) hasFree(size uint64) bool {
	folder, err := s.tmp.Open(".")
	if err != nil {
		return true
	}
	defer folder.Close()
	var disk unix.Statfs_t
	if unix.Fstatfs(int(folder.Fd()), &disk) != nil {
		return true
	}
	free, hasSize := limits.FreeSpace(&disk)
	return !hasSize || free >= size
}

func (s *scratch) close() {
	s.remove(s.name)
	_ = s.tmp.Close() // nothing is written through it
}

// remove takes only the files that such a folder may have.
func (s *scratch) remove(folder string) {
	_ = s.process.AsOwner(func() error {
		for _, file := range []string{settingsFile, recordingFile, threadsFile} {
			_ = s.tmp.Remove(path.Join(folder, file)) // no folder has them all
		}
		return s.tmp.Remove(folder)
	})
}

// removeAbandoned cleans up after tools that were killed.
func (s *scratch) removeAbandoned() {
	entries, _ := fs.ReadDir(s.tmp.FS(), ".")
	for _, entry := range entries {
		rest, isOurs := strings.CutPrefix(entry.Name(), scratchPrefix)
		digits, random, _ := strings.Cut(rest, "-")
		due, err := strconv.ParseInt(digits, 10, 64)
		isOverdue := err == nil && time.Since(time.Unix(due, 0)) > time.Hour
		if isOurs && len(random) == randomLength && entry.IsDir() && isOverdue {
			s.remove(entry.Name())
		}
	}
}
