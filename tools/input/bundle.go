package input

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Source is a text file or a bundle of them: a folder, or a zip or tar archive.
type Source struct {
	Name string
	// single is nil for a bundle.
	single *Text
	each   func(read func(*Text) error) error
}

// Single is a source of one text.
func Single(text *Text) *Source {
	return &Source{Name: text.Name, single: text, each: func(read func(*Text) error) error { return read(text) }}
}

// Open opens a file or a bundle, or standard input for "-".
func Open(name string) (_ *Source, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	bundle := func(each func(read func(*Text) error) error) *Source {
		return &Source{Name: name, each: func(read func(*Text) error) error {
			defer file.Close()
			return each(read)
		}}
	}
	if info.IsDir() {
		return bundle(func(read func(*Text) error) error { return eachInFolder(name, read) }), nil
	}
	text := New(name, file)
	switch {
	case isTar(text.head):
		return bundle(func(read func(*Text) error) error { return eachInTar(text, read) }), nil
	case strings.HasPrefix(string(text.head), zipMagic) && info.Mode().IsRegular():
		return bundle(func(read func(*Text) error) error { return eachInZip(name, file, info.Size(), read) }), nil
	}
	return Single(text), nil
}

// Files is a bundle of files that lie anywhere.
func Files(name string, paths ...string) *Source {
	return &Source{Name: name, each: func(read func(*Text) error) error { return eachMember(membersAt(paths), read) }}
}

// Each hands over the texts, the oldest first, and stops at an error. read must close each.
func (s *Source) Each(read func(*Text) error) error { return s.each(read) }

// StartsWith tells a single file of a binary format by its first bytes, once it is unzipped.
func (s *Source) StartsWith(magic string) bool {
	return !s.IsBundle() && strings.HasPrefix(string(s.single.head), magic)
}

// IsBundle tells whether there may be several texts.
func (s *Source) IsBundle() bool { return s.single == nil }

// NotA is the error for a source that does not hold what is wanted, such as "GC log".
func (s *Source) NotA(wanted string) error {
	if s.IsBundle() {
		return fmt.Errorf("%s is a folder or an archive, and has no %s in it", s.Name, wanted)
	}
	return s.single.NotA(wanted)
}

// member is a file in a bundle.
type member struct {
	name string
	info fs.FileInfo
	open func() (io.ReadCloser, error)
}

func eachMember(members []member, read func(*Text) error) error {
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(a.info.ModTime().Compare(b.info.ModTime()), cmp.Compare(a.name, b.name))
	})
	for _, m := range members {
		if !m.info.Mode().IsRegular() {
			continue
		}
		content, err := m.open()
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, cmp.Or(errors.Unwrap(err), err))
		}
		if err := read(New(m.name, content)); err != nil {
			return err
		}
	}
	return nil
}

func eachInFolder(folder string, read func(*Text) error) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return eachMember(membersAt(paths), read)
}

func membersAt(paths []string) (members []member) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil { // else it is a dangling link, or was just rotated away
			members = append(members, member{path, info, func() (io.ReadCloser, error) { return os.Open(path) }})
		}
	}
	return members
}

func eachInZip(name string, file io.ReaderAt, size int64, read func(*Text) error) error {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked
		return fmt.Errorf("%s: %w", name, err)
	}
	var members []member
	for _, f := range archive.File {
		members = append(members, member{name + "/" + f.Name, f.FileInfo(), f.Open})
	}
	return eachMember(members, read)
}

func isTar(head []byte) bool {
	const magicAt, magic = 257, "ustar"
	return len(head) >= 512 && string(head[magicAt:magicAt+len(magic)]) == magic && head[magicAt-1] == 0
}

// eachInTar goes by the archive's own order, as it cannot seek.
func eachInTar(whole *Text, read func(*Text) error) error {
	archive := tar.NewReader(whole.reader)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // a member that is cut says so itself
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return fmt.Errorf("%s: %w", whole.Name, err)
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		if err := read(New(whole.Name+"/"+header.Name, io.NopCloser(archive))); err != nil {
			return err
		}
	}
}
