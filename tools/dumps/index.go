package dumps

// An index has the arrays of a Heap, so that a second question need not compute them again. It is a hint: whatever
// fails here costs only time. Its name is a hash of samples of the dump. It counts only if its own checksum is right,
// and if the dump is the same file unchanged, or else has the same checksum as a whole.

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/dumpfile"
	"govm/internal/limits"
	"govm/internal/version"
	"govm/tools/bulk"
	"govm/tools/objects"
)

const (
	// indexFormat changes with what is saved, or with how it is computed.
	indexFormat = 1
	// leastIndexed is the size of the smallest dump that is worth an index.
	leastIndexed = 8 << 20
	// All indexes together have at most this size, and a quarter of the free space.
	mostIndexBytes = 8 << 30
	longestUnused  = 7 * 24 * time.Hour
	checksumSize   = 8
)

type index struct {
	path  string
	dump  *os.File
	size  int64
	stamp stamp
}

// stamp changes when a file does.
type stamp struct {
	device, inode uint64
	changed       int64
}

// indexOf is nil if a dump gets no index.
func indexOf(dump *os.File) *index {
	var file, folder unix.Stat_t
	cache, err := os.UserCacheDir()
	if err != nil || unix.Fstat(int(dump.Fd()), &file) != nil || file.Size < leastIndexed {
		return nil
	}
	cache = filepath.Join(cache, "govm", "heaps")
	if os.MkdirAll(cache, 0o700) != nil || unix.Stat(cache, &folder) != nil ||
		int(folder.Uid) != os.Geteuid() || folder.Mode&0o077 != 0 {
		return nil
	}
	const samples, sampleSize = 64, 4096
	key := sha256.New()
	fmt.Fprintln(key, indexFormat, version.Line("index"), file.Size)
	for i := range int64(samples) {
		if _, err := io.Copy(key, io.NewSectionReader(dump, file.Size/samples*i, sampleSize)); err != nil {
			return nil
		}
	}
	path := filepath.Join(cache, fmt.Sprintf("%x.index", key.Sum(nil)[:16]))
	return &index{path, dump, file.Size, stamp{file.Dev, file.Ino, file.Ctim.Nano()}}
}

func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

func (x *index) dumpChecksum() (uint32, error) {
	sum := crc32.New(castagnoli())
	_, err := io.CopyBuffer(sum, io.NewSectionReader(x.dump, 0, x.size), make([]byte, 256<<10))
	return sum.Sum32(), err
}

// load returns a heap that lies in a mapping of the index.
func (x *index) load() (heap *objects.Heap, mapping []byte, err error) {
	file, err := os.Open(x.path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	mapping, err = unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED|unix.MAP_POPULATE)
	if err != nil {
		return nil, nil, err
	}
	if heap, err = x.restore(mapping); err != nil {
		return nil, nil, errors.Join(err, unix.Munmap(mapping))
	}
	_ = os.Chtimes(x.path, time.Time{}, time.Now()) // the least recently used goes first
	return heap, mapping, nil
}

func (x *index) restore(data []byte) (*objects.Heap, error) {
	end := len(data) - checksumSize
	if end < 0 || binary.NativeEndian.Uint64(data[end:]) != uint64(crc32.Checksum(data[:end], castagnoli())) {
		return nil, errors.New("the index is damaged")
	}
	var savedStamp stamp
	var savedSum uint32
	saved := bulk.Loading(data[:end])
	bulk.KeepValue(saved, &savedStamp)
	bulk.KeepValue(saved, &savedSum)
	if savedStamp != x.stamp {
		if sum, err := x.dumpChecksum(); err != nil || sum != savedSum {
			return nil, errors.New("the index is stale")
		}
	}
	return objects.Restore(x.dump, x.size, saved)
}

// counter is a writer that only counts.
type counter int64

func (c *counter) Write(b []byte) (int, error) {
	*c += counter(len(b))
	return len(b), nil
}

func (x *index) save(heap *objects.Heap) error {
	var size counter
	heap.Save(bulk.Saving(&size))
	if !makeRoom(filepath.Dir(x.path), int64(size)) {
		return unix.ENOSPC
	}
	dumpSum, err := x.dumpChecksum()
	if err != nil {
		return err
	}
	_, err = dumpfile.Write(x.path, true, func(w io.Writer) error {
		sum := crc32.New(castagnoli())
		store := bulk.Saving(io.MultiWriter(sum, w))
		bulk.KeepValue(store, &x.stamp)
		bulk.KeepValue(store, &dumpSum)
		heap.Save(store)
		return cmp.Or(store.Err, binary.Write(w, binary.NativeEndian, uint64(sum.Sum32())))
	})
	return err
}

// makeRoom removes old indexes, and tells whether one of a size fits.
func makeRoom(folder string, size int64) bool {
	var disk unix.Statfs_t
	entries, err := os.ReadDir(folder)
	if err != nil || unix.Statfs(folder, &disk) != nil {
		return false
	}
	var files []fs.FileInfo
	free, _ := limits.FreeSpace(&disk)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
			free += uint64(info.Size())
		}
	}
	room := min(mostIndexBytes, int64(free/4)) - size
	if room < 0 {
		return false
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		room -= file.Size()
		if room < 0 || time.Since(file.ModTime()) > longestUnused {
			_ = os.Remove(filepath.Join(folder, file.Name())) // another run may have
		}
	}
	return true
}
