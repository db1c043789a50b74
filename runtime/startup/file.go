package startup

import (
	"errors"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/internal/cachedir"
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
}

const trailerSize = int(unsafe.Sizeof(trailer{}))

// ErrStale is the error for a snapshot that is whole, but not for this govmd and this JDK.
var ErrStale = errors.New("it is for another build or JDK")

func padded(b []byte, step int) []byte { return append(b, make([]byte, -len(b)&(step-1))...) }

func encode(metadata, objects []byte, tables flat.Block, t trailer) []byte {
	content := padded(slices.Clone(metadata), heap.PageStep)
	t.objectsAt = uint32(len(content))
	content = padded(append(content, objects...), heap.PageStep)
	t.tablesAt = uint32(len(content))
	return append(padded(append(content, tables...), 8), flat.Bytes([]trailer{t})...)
}

// trailerOf returns ErrStale unless the content was made for the key. Another build may lay its trailer out otherwise.
func trailerOf(content []byte, key string) (*trailer, error) {
	if len(content) < trailerSize || len(content)%8 != 0 {
		return nil, ErrStale
	}
	t := (*trailer)(unsafe.Pointer(&content[len(content)-trailerSize]))
	if int(t.tablesAt) >= len(content) || !t.key.Fits(content[t.tablesAt:]) || t.key.In(content[t.tablesAt:]) != key {
		return nil, ErrStale
	}
	return t, nil
}

// file is a snapshot that has passed the checks.
type file struct {
	*cachedir.File
	*trailer
}

func (f *file) tables() flat.Block { return f.Content[f.tablesAt:] }

// mapInPlace maps the metadata and the objects where the VM expects them.
func (f *file) mapInPlace() error {
	defer f.CloseDescriptor()
	place := func(at unsafe.Pointer, from, to uint32) error {
		const protection, flags = unix.PROT_READ | unix.PROT_WRITE, unix.MAP_PRIVATE | unix.MAP_FIXED
		_, err := unix.MmapPtr(f.Descriptor, int64(from), at, uintptr(to-from), protection, flags)
		return err
	}
	return errors.Join(
		place(heap.Meta(0).Pointer(), 0, f.objectsAt), place(heap.ImmortalStart.Pointer(), f.objectsAt, f.tablesAt))
}
