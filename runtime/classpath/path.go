package classpath

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// maxResource bounds what is unpacked from a jar or an image.
const maxResource = 256 << 20

var errTooLarge = errors.New("it unpacks to more than 256 MB")

// Path is a search path of jars and folders, each opened when a search first reaches it.
// It is safe for concurrent use. Entries that do not exist are skipped.
type Path struct {
	mu      sync.Mutex
	entries []entry
}

type entry struct {
	source string
	open   func() (finder, error)
}

// finder reads a resource from one entry; nil, nil if it has none of that name.
type finder func(name string) ([]byte, error)

// NewPath makes a path of the given jars and folders.
func NewPath(entries []string) *Path {
	p := &Path{}
	for _, source := range entries {
		p.Append(source)
	}
	return p
}

// Append adds a jar or a folder at the end.
func (p *Path) Append(source string) {
	open := sync.OnceValues(func() (finder, error) { return openEntry(source) })
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entries = append(p.entries, entry{source, open})
}

func (p *Path) current() []entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.entries
}

// Find returns the first resource with a name such as "java/lang/Object.class", and the entry that
// holds it; nil data if there is none. A jar that cannot be opened does not hide the entries after it:
// its error is returned only when none of them has the resource.
func (p *Path) Find(name string) (data []byte, source string, err error) {
	if !fs.ValidPath(name) {
		return nil, "", nil
	}
	var unopened error
	for _, e := range p.current() {
		find, err := e.open()
		if err != nil {
			unopened = errors.Join(unopened, fmt.Errorf("open %s: %w", e.source, err))
			continue
		}
		data, err := find(name)
		if err != nil {
			return nil, e.source, fmt.Errorf("read %s in %s: %w", name, e.source, err)
		}
		if data != nil {
			return data, e.source, nil
		}
	}
	return nil, "", unopened
}

// IsJar reports whether a file can be opened as a jar.
func IsJar(path string) bool {
	jar, err := zip.OpenReader(path)
	return err == nil && jar.Close() == nil
}

func openEntry(source string) (finder, error) {
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		return openJar(source)
	}
	return func(name string) ([]byte, error) {
		data, err := os.ReadFile(filepath.Join(source, name))
		for _, absent := range []error{fs.ErrNotExist, syscall.ENOTDIR, syscall.EISDIR, syscall.ENAMETOOLONG} {
			if errors.Is(err, absent) {
				return nil, nil
			}
		}
		return data, err
	}, nil
}

func openJar(source string) (finder, error) {
	jar, err := zip.OpenReader(source)
	if err != nil {
		return nil, err
	}
	files := make(map[string]*zip.File, len(jar.File))
	for _, file := range jar.File {
		files[file.Name] = file
	}
	return func(name string) ([]byte, error) {
		file := files[name]
		if file == nil {
			return nil, nil
		}
		if file.UncompressedSize64 > maxResource {
			return nil, errTooLarge
		}
		stream, err := file.Open()
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		return io.ReadAll(stream)
	}, nil
}
