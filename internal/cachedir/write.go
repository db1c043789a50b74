package cachedir

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"govm/internal/limits"
)

// minFreeDisk is how much of the disk must be free for a file to be begun.
const minFreeDisk = 32 << 20

// ErrBusy is the error for a file that another writer has claimed.
var ErrBusy = errors.New("another process is writing it")

// Write puts a file in place whole, or not at all. It waits for no other writer.
func (d Dir) Write(name string, content []byte) error {
	draft, err := d.Claim(name)
	if err != nil {
		return err
	}
	return draft.Commit(content)
}

// Draft is the sole right to write one file. It ends with Commit or Discard, or with the process.
type Draft struct {
	dir    Dir
	name   string
	folder int
	// part is locked, and takes the file's place once it is whole.
	part *os.File
	// staysWritable is set for a table.
	staysWritable bool
}

// Claim makes the folder if need be, and begins a file. The error is ErrBusy if another writer has begun it.
func (d Dir) Claim(name string) (*Draft, error) { return d.claim(name, unix.LOCK_EX|unix.LOCK_NB) }

// AwaitClaim is like Claim, but waits until the other writer has ended.
func (d Dir) AwaitClaim(name string) (*Draft, error) { return d.claim(name, unix.LOCK_EX) }

func (d Dir) claim(name string, how int) (*Draft, error) {
	if _, isOurs := kindOf(name); !isOurs {
		return nil, fmt.Errorf("%q is no name for a file of the cache", name)
	}
	if err := d.create(); err != nil {
		return nil, err
	}
	folder, err := d.open()
	if err != nil {
		return nil, err
	}
	draft := &Draft{dir: d, name: name, folder: folder}
	err = checkRoom(folder)
	for err == nil && draft.part == nil {
		err = draft.lockPart(how)
	}
	if err != nil {
		release(folder)
		return nil, d.named(name, err)
	}
	return draft, nil
}

func checkRoom(folder int) error {
	var disk unix.Statfs_t
	if err := unix.Fstatfs(folder, &disk); err != nil {
		return err
	}
	if disk.Flags&unix.ST_RDONLY != 0 {
		return unix.EROFS
	}
	if free, hasSize := limits.FreeSpace(&disk); hasSize && free < minFreeDisk {
		return errors.New("the disk is nearly full")
	}
	return nil
}

func (w *Draft) partName() string { return w.name + string(Unfinished) }

// lockPart leaves w.part nil if the writer before has meanwhile renamed or removed the file that it locked.
func (w *Draft) lockPart(how int) error {
	mode := uint32(0o600)
	if w.dir.isNamed {
		mode = 0o644
	}
	const flags = unix.O_RDWR | unix.O_CREAT | unix.O_NOFOLLOW | unix.O_CLOEXEC
	descriptor, err := unix.Openat(w.folder, w.partName(), flags, mode)
	if err != nil {
		return err
	}
	var locked, named unix.Stat_t
	if err = unix.Flock(descriptor, how); err == nil {
		err = unix.Fstat(descriptor, &locked)
	}
	if err == nil {
		err = unix.Fstatat(w.folder, w.partName(), &named, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err == nil && locked.Ino == named.Ino {
		if isTrusted(&locked) {
			w.part = os.NewFile(uintptr(descriptor), w.dir.Path(w.partName()))
			return nil
		}
		err = unix.Unlinkat(w.folder, w.partName(), 0)
	}
	release(descriptor)
	switch {
	case errors.Is(err, unix.EWOULDBLOCK):
		return ErrBusy
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.EINTR):
		return nil
	}
	return err
}

// Commit puts the file in place whole, or not at all, and removes those that then exceed Limit.
func (w *Draft) Commit(content []byte) error {
	err := w.fill(content)
	if err == nil { // the checksum makes a sync needless
		w.dir.evict(w.name)
		err = unix.Renameat(w.folder, w.partName(), w.folder, w.name)
	}
	if err != nil {
		w.Discard()
		return w.dir.named(w.name, err)
	}
	release(w.folder)
	return errors.Join(w.protect(), w.part.Close())
}

func (w *Draft) fill(content []byte) error {
	if len(content)+sealSize > Limit {
		return errors.New("it is larger than the cache")
	}
	if err := w.part.Truncate(0); err != nil { // a writer that was killed has left its work
		return err
	}
	// Linux caches a large write in large pages, and counts all of one against a process that touches any of it.
	const pieceSize = 64 << 10
	for piece := range slices.Chunk(content, pieceSize) {
		if _, err := w.part.Write(piece); err != nil {
			return err
		}
	}
	_, err := w.part.Write(seal(len(content), crc32.ChecksumIEEE(content)))
	return err
}

// protect makes the file read-only, since a write in place would change it under the processes that have mapped it.
func (w *Draft) protect() error {
	if w.staysWritable {
		return nil
	}
	info, err := w.part.Stat()
	if err != nil {
		return err
	}
	return w.part.Chmod(info.Mode() &^ 0o222)
}

// Discard leaves the file as it was.
func (w *Draft) Discard() {
	_ = unix.Unlinkat(w.folder, w.partName(), 0) // one that stays is used again, or evicted
	_ = w.part.Close()                           // what it holds is not needed
	release(w.folder)
}
