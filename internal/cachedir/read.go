package cachedir

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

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
	folder, err := d.open()
	if err != nil {
		return nil, err
	}
	defer release(folder)
	f := new(File)
	f.Descriptor, err = unix.Openat(folder, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err == nil {
		err = f.read()
	}
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", d.Path(name), err)
	}
	return f, nil
}

func (f *File) read() (err error) {
	var info unix.Stat_t
	switch err = unix.Fstat(f.Descriptor, &info); {
	case err != nil:
		return err
	case !isTrusted(&info):
		return ErrUntrusted
	case info.Mode&unix.S_IFMT != unix.S_IFREG || info.Size < sealSize || info.Size > Limit:
		return ErrDamaged
	}
	if f.mapping, err = unix.Mmap(f.Descriptor, 0, int(info.Size), unix.PROT_READ, unix.MAP_SHARED); err != nil {
		return err
	}
	length := len(f.mapping) - sealSize
	f.Content = f.mapping[:length:length]
	if !slices.Equal(seal(length, mappedChecksum(f.Content)), f.mapping[length:]) {
		return ErrDamaged
	}
	noteUse(f.Descriptor, &info)
	return nil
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

// noteUse keeps the time of access right to an hour. Most file systems set it once a day, and some never.
func noteUse(descriptor int, info *unix.Stat_t) {
	if time.Since(time.Unix(info.Atim.Unix())) > time.Hour {
		times := []unix.Timespec{{Nsec: unix.UTIME_NOW}, {Nsec: unix.UTIME_OMIT}}
		// A folder that the user cannot write loses no files either.
		_ = unix.UtimesNano(fmt.Sprint("/proc/self/fd/", descriptor), times)
	}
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
