package startup

// A snapshot is good only for the govmd and the class library that made it. Both may have been copied since, as into
// a container's image, which keeps nothing of a file but its content, and maybe to another path. Reading all of that
// would take longer than a boot without a snapshot, so govmd is known by its build ID, and the library by those parts
// of it that the builder read.

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"govm/runtime/classpath"
	"govm/runtime/flat"
)

// Identity tells this build of govmd, on one release of the JDK, from any other. A copy of either has the same.
func Identity(javaHome string) (string, error) {
	program, noProgram := programIdentity("/proc/self/exe")
	library, noLibrary := os.Stat(filepath.Join(javaHome, "lib", "modules"))
	if err := errors.Join(noProgram, noLibrary); err != nil {
		return "", err
	}
	return fmt.Sprintln(program, library.Size()), nil
}

// programIdentity returns a digest of a Go program's content.
func programIdentity(path string) (string, error) {
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	var head [4096]byte
	length, err := program.ReadAt(head[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if id := buildID(head[:length]); id != "" {
		return id, nil
	}
	digest := sha256.New()
	_, err = io.Copy(digest, program)
	return fmt.Sprintf("%x", digest.Sum(nil)), err
}

// buildID finds the ELF note in which the go command puts four hashes, the last of them of the program itself.
// It returns "" if the build has set another ID, which need not change with the program.
func buildID(head []byte) string {
	const (
		// The ID's length, the note's type and its owner.
		note   = "\x53\x00\x00\x00" + "\x04\x00\x00\x00" + "Go\x00\x00"
		length = 0x53
	)
	_, id, _ := bytes.Cut(head, []byte(note))
	if len(id) < length || bytes.Count(id[:length], []byte("/")) != 3 {
		return ""
	}
	return string(id[:length])
}

// stamp changes whenever a file is written, replaced or copied.
type stamp struct {
	inode                   uint64
	size, modified, changed int64
}

// library is a JDK's lib/modules.
type library struct {
	path  string
	stamp stamp
}

func findLibrary(path string) (library, error) {
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		return library{}, fmt.Errorf("%s: %w", path, err)
	}
	return library{path, stamp{info.Ino, info.Size, info.Mtim.Nano(), info.Ctim.Nano()}}, nil
}

// source is what a snapshot knows of the library from which it was made.
type source struct {
	stamp stamp
	// read is in order, and checksum covers its bytes.
	read     flat.Slice[classpath.Extent]
	checksum uint32
	_        uint32
}

// describe returns the source of a snapshot for which these parts of the library's content were read.
func (l library) describe(content []byte, read []classpath.Extent, tables *flat.Block) source {
	slices.SortFunc(read, func(a, b classpath.Extent) int { return cmp.Compare(a.Start, b.Start) })
	var joined []classpath.Extent
	for _, extent := range read {
		if last := len(joined) - 1; last >= 0 && extent.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, extent.End)
		} else {
			joined = append(joined, extent)
		}
	}
	return source{stamp: l.stamp, read: flat.Put(tables, joined), checksum: addToChecksum(0, content, joined)}
}

func addToChecksum(sum uint32, content []byte, extents []classpath.Extent) uint32 {
	for _, extent := range extents {
		sum = crc32.Update(sum, crc32.IEEETable, content[extent.Start:extent.End])
	}
	return sum
}

// check returns an error unless the library would give the same snapshot as the source did.
func (l library) check(s source, tables flat.Block) error {
	if l.stamp == s.stamp {
		return nil
	}
	if l.stamp.size != s.stamp.size {
		return ErrStale
	}
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := unix.Mmap(int(file.Fd()), 0, int(l.stamp.size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return err
	}
	const extentsAtOnce = 64 // so that few pages are resident
	var sum uint32
	for extents := range slices.Chunk(s.read.In(tables), extentsAtOnce) {
		sum = addToChecksum(sum, content, extents)
		_ = unix.Madvise(content, unix.MADV_DONTNEED) // it is only advice
	}
	if sum != s.checksum {
		err = ErrStale
	}
	return errors.Join(err, unix.Munmap(content))
}
