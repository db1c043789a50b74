package startup

import (
	"errors"
	"hash/crc32"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/flat"
)

// A snapshot's file is the metadata area, the immortal space and the tables, each at a multiple of heap.PageStep,
// then a trailer.
type trailer struct {
	objectsAt, tablesAt uint32
	key                 flat.Text
	source              source
	vm                  savedState
	// assumptions are the properties that the library has read.
	assumptions flat.Slice[assumption]
	_           uint32
	// checksum covers every byte before it.
	checksum uint32
}

// assumption says which value the VM gave a property, if it gave one.
type assumption struct {
	key, value flat.Text
	given      bool
}

const (
	trailerSize = int(unsafe.Sizeof(trailer{}))
	checkedUpTo = trailerSize - int(unsafe.Offsetof(trailer{}.checksum))
)

var (
	errDamaged = errors.New("it is damaged")
	errForeign = errors.New("it is not the user's own")
	errStale   = errors.New("it is for another build or JDK")
)

func trailerOf(content []byte) *trailer {
	return (*trailer)(unsafe.Pointer(&content[len(content)-trailerSize]))
}

func padded(b []byte, step int) []byte { return append(b, make([]byte, -len(b)&(step-1))...) }

func encode(metadata, objects []byte, tables flat.Block, t trailer) []byte {
	content := padded(slices.Clone(metadata), heap.PageStep)
	t.objectsAt = uint32(len(content))
	content = padded(append(content, objects...), heap.PageStep)
	t.tablesAt = uint32(len(content))
	content = append(padded(append(content, tables...), 8), flat.Bytes([]trailer{t})...)
	trailerOf(content).checksum = crc32.ChecksumIEEE(content[:len(content)-checkedUpTo])
	return content
}

// check reads nothing of the content that the checksum has not vouched for.
func check(content []byte, key string, checksum func([]byte) uint32) error {
	if len(content) < trailerSize || len(content)%8 != 0 {
		return errDamaged
	}
	t := trailerOf(content)
	if t.checksum != checksum(content[:len(content)-checkedUpTo]) {
		return errDamaged
	}
	// Another build's trailer may be laid out otherwise.
	if int(t.tablesAt) >= len(content) || !t.key.Fits(content[t.tablesAt:]) || t.key.In(content[t.tablesAt:]) != key {
		return errStale
	}
	return nil
}

// mappedChecksum reads a mapping through a small window, so that the pages count as the process's only once it uses
// them.
func mappedChecksum(mapping []byte) (sum uint32) {
	const window = 2 << 20
	for piece := range slices.Chunk(mapping, window) {
		_ = unix.Madvise(piece, unix.MADV_POPULATE_READ) // both are only advice
		sum = crc32.Update(sum, crc32.IEEETable, piece)
		_ = unix.Madvise(piece, unix.MADV_DONTNEED)
	}
	return sum
}

// file is a snapshot that has passed the checks.
type file struct {
	descriptor int
	content    []byte
	*trailer
}

func openFile(path, key string) (f *file, err error) {
	f = new(file)
	f.descriptor, err = unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if err = f.read(key); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *file) read(key string) (err error) {
	var info unix.Stat_t
	switch err = unix.Fstat(f.descriptor, &info); {
	case err != nil:
		return err
	case !isPrivate(&info):
		return errForeign
	case info.Mode&unix.S_IFMT != unix.S_IFREG || info.Size == 0 || info.Size > cacheLimit:
		return errDamaged
	}
	if f.content, err = unix.Mmap(f.descriptor, 0, int(info.Size), unix.PROT_READ, unix.MAP_SHARED); err != nil {
		return err
	}
	if err = check(f.content, key, mappedChecksum); err == nil {
		f.trailer = trailerOf(f.content)
	}
	return err
}

func (f *file) tables() flat.Block { return f.content[f.tablesAt:] }

func (f *file) close() {
	if f.content != nil {
		_ = unix.Munmap(f.content) // unmapping a whole mapping cannot fail
	}
	_ = unix.Close(f.descriptor) // nothing was written
}

// mapInPlace maps the metadata and the objects where the VM expects them.
func (f *file) mapInPlace() error {
	place := func(at unsafe.Pointer, from, to uint32) error {
		const protection, flags = unix.PROT_READ | unix.PROT_WRITE, unix.MAP_PRIVATE | unix.MAP_FIXED
		_, err := unix.MmapPtr(f.descriptor, int64(from), at, uintptr(to-from), protection, flags)
		return err
	}
	return errors.Join(
		place(heap.Meta(0).Pointer(), 0, f.objectsAt), place(heap.ImmortalStart.Pointer(), f.objectsAt, f.tablesAt),
		unix.Close(f.descriptor))
}
