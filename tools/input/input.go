// Package input opens the files that people hand to a tool, and says what a wrong one looks like.
package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// IsFile tells a file, or "-" for standard input, from a word that names a VM. A number is always a pid.
func IsFile(word string) bool {
	if strings.Trim(word, "0123456789") == "" {
		return false
	}
	info, err := os.Stat(word)
	return word == "-" || err == nil && !info.IsDir() || strings.Contains(word, "/")
}

// Text is a text file, which may be gzipped, and in UTF-16 if it has a BOM.
type Text struct {
	Name string
	// Cut tells, once the lines have been read, that the compressed data end early.
	Cut    bool
	file   io.Closer
	reader *bufio.Reader
	head   []byte
	err    error
}

// maxLine is far above any line that a VM writes. Longer ones are skipped.
const maxLine = 1 << 20

// headSize is how much of a file's start tells its kind.
const headSize = 64 << 10

// Open opens a file, or standard input for "-".
func Open(name string) (_ *Text, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	return New(name, file), nil
}

// New reads from any source.
func New(name string, source io.ReadCloser) *Text {
	t := &Text{Name: name, file: source}
	buffered := bufio.NewReader(source)
	var data io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if data, t.err = gzip.NewReader(buffered); t.err != nil {
			return t
		}
	}
	t.reader = bufio.NewReaderSize(transform.NewReader(data, unicode.BOMOverride(encoding.Nop.NewDecoder())), headSize)
	head, _ := t.reader.Peek(headSize) // an error comes again when the lines are read
	t.head = bytes.Clone(head)
	return t
}

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// Lines yields each line without its end and its colours. It yields none of a binary file.
func (t *Text) Lines() iter.Seq[string] {
	return func(yield func(string) bool) {
		if binaryKind(t.head) != "" {
			return
		}
		for t.err == nil {
			var line []byte
			if line, t.err = t.readLine(); len(line) == 0 || len(line) > maxLine {
				continue
			}
			if bytes.IndexByte(line, '\x1b') >= 0 {
				line = colours().ReplaceAll(line, nil)
			}
			// A log that was emptied under the VM's feet starts with NULs.
			for part := range strings.SplitSeq(string(bytes.TrimLeft(bytes.TrimRight(line, "\r\n"), "\x00")), "\r") {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// readLine returns a line, or else more than maxLine bytes of it.
func (t *Text) readLine() ([]byte, error) {
	var long []byte
	for {
		part, err := t.reader.ReadSlice('\n')
		whole := !errors.Is(err, bufio.ErrBufferFull)
		if whole && long == nil {
			return part, err
		}
		if len(long) <= maxLine {
			long = append(long, part...)
		}
		if whole {
			return long, err
		}
	}
}

// Close returns any error that ended the lines.
func (t *Text) Close() error {
	_ = t.file.Close() // only read
	if t.Cut = errors.Is(t.err, io.ErrUnexpectedEOF); t.Cut || t.err == nil || errors.Is(t.err, io.EOF) {
		return nil
	}
	return fmt.Errorf("%s: %w", t.Name, t.err)
}

// NotA is the error for a file that does not hold what is wanted, such as "GC log".
func (t *Text) NotA(wanted string) error {
	kind := LooksLike(t.head)
	if strings.HasPrefix(kind, "a "+wanted+" (") {
		return fmt.Errorf("%s looks like a %s, but holds no whole entry in a layout of HotSpot 8 or later", t.Name, wanted)
	}
	return fmt.Errorf("%s is not a %s: it looks like %s", t.Name, wanted, kind)
}
