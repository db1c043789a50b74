package cachedir

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"runtime/debug"
	"slices"

	"golang.org/x/sys/unix"
)

// ErrDamaged is the error for a file that is not as it was written.
var ErrDamaged = errors.New("it is damaged")

// sealSize is the size of what follows a file's content: its length and its checksum.
const sealSize = 8

func seal(length int, checksum uint32) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(length)), checksum)
}

// File is an open file that can be trusted and is whole.
type File struct {
	// Content is what was written. It is mapped read-only, from the start of a page, until Close.
	Content []byte
	// Descriptor lets the caller map parts in other ways. It is -1 after CloseDescriptor.
	Descriptor int
	mapping    []byte
}

// Open maps a file and checks all of it. The error names the file or the folder, and says why it cannot be used:
// fs.ErrNotExist, ErrUntrusted, ErrDamaged, or what the system reports.
func (d Dir) Open(name string) (*File, error) {
	descriptor, size, err := d.openFile(name, unix.O_RDONLY, sealSize, Limit)
	if err != nil {
		return nil, err
	}
	f := &File{Descriptor: descriptor}
	if err := f.read(size); err != nil {
		f.Close()
		return nil, d.named(name, err)
	}
	return f, nil
}

func (f *File) read(size int64) (err error) {
	if f.mapping, err = mapToRead(f.Descriptor, size); err != nil {
		return err
	}
	length := len(f.mapping) - sealSize
	f.Content = f.mapping[:length:length]
	isWhole := false
	untilCut(func() { isWhole = slices.Equal(seal(length, mappedChecksum(f.Content)), f.mapping[length:]) })
	if !isWhole {
		return ErrDamaged
	}
	return nil
}

func mapToRead(descriptor int, size int64) ([]byte, error) {
	return unix.Mmap(descriptor, 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
}

// untilCut runs a reader of a mapping, and ends it early if it comes to a part that the file has lost.
func untilCut(read func()) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		failure := recover()
		if _, isFault := failure.(interface{ Addr() uintptr }); failure != nil && !isFault {
			panic(failure)
		}
	}()
	read()
}

// mappedChecksum reads a mapping through a small window, so that the pages count as the process's only once it uses
// them.
func mappedChecksum(mapping []byte) (sum uint32) {
	const window = 2 << 20
	for piece := range slices.Chunk(mapping, window) {
		sum = crc32.Update(sum, crc32.IEEETable, piece)
		_ = unix.Madvise(piece, unix.MADV_DONTNEED) // it is only advice
	}
	return sum
}

// CloseDescriptor leaves the content mapped.
func (f *File) CloseDescriptor() {
	if f.Descriptor >= 0 {
		release(f.Descriptor)
		f.Descriptor = -1
	}
}

// Close unmaps the content too.
func (f *File) Close() {
	f.CloseDescriptor()
	if f.mapping != nil {
		_ = unix.Munmap(f.mapping) // unmapping a whole mapping cannot fail
		f.mapping, f.Content = nil, nil
	}
}
