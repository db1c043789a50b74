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
	Cut bool
	// LongestLine is the size above which a line is skipped.
	LongestLine int
	file        io.Closer
	reader      *bufio.Reader
	head        []byte
	err         error
}

// maxLine is far above any line that a VM writes.
const maxLine = 1 << 20

// headSize is how much of a file's start tells its kind.
const headSize = 64 << 10

// New reads from any source.
func New(name string, source io.ReadCloser) *Text {
	t := &Text{Name: name, LongestLine: maxLine, file: source}
	buffered := bufio.NewReader(source)
	var data io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		data, t.err = gzip.NewReader(buffered)
		if t.err != nil {
			return t
		}
	}
	t.reader = bufio.NewReaderSize(transform.NewReader(data, unicode.BOMOverride(encoding.Nop.NewDecoder())), headSize)
	head, _ := t.reader.Peek(headSize) // an error comes again when the lines are read
	t.head = bytes.Clone(head)
	return t
}

var colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// Lines yields each line as the program wrote it, without its end and its colours. It yields none of a binary file.
func (t *Text) Lines() iter.Seq[string] {
	return func(yield func(string) bool) {
		if binaryKind(t.head) != "" {
			return
		}
		wrapping := newUnwrapper(t.LongestLine)
		for t.err == nil {
			var line []byte
			line, t.err = t.readLine()
			if len(line) == 0 || len(line) > t.LongestLine {
				continue
			}
			line = bytes.TrimLeft(line, "\x00") // a log that was emptied under the VM's feet starts with NULs
			text, complete := wrapping.unwrap(string(trimLineEnd(line)))
			if complete && !yieldLines(text, yield) {
				return
			}
		}
	}
}

func trimLineEnd(line []byte) []byte {
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
}

// yieldLines splits a text at line ends of any kind, and tells whether to go on.
func yieldLines(text string, yield func(string) bool) bool {
	if strings.IndexByte(text, '\x1b') >= 0 {
		text = colours().ReplaceAllString(text, "")
	}
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.TrimRight(text, "\r"), "\r\n", "\n")
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if !yield(line) {
			return false
		}
	}
	return true
}

// readLine returns a line, or else more than LongestLine bytes of it.
func (t *Text) readLine() ([]byte, error) {
	var long []byte
	for {
		part, err := t.reader.ReadSlice('\n')
		whole := !errors.Is(err, bufio.ErrBufferFull)
		if whole && long == nil {
			return part, err
		}
		if len(long) <= t.LongestLine {
			long = append(long, part...)
		}
		if whole {
			return long, err
		}
	}
}

// Read gives the bytes of a file of a binary format, in place of Lines.
func (t *Text) Read(buffer []byte) (int, error) {
	if t.reader == nil {
		return 0, t.err
	}
	return t.reader.Read(buffer)
}

// Close returns any error that ended the lines.
func (t *Text) Close() error {
	_ = t.file.Close() // only read
	t.Cut = errors.Is(t.err, io.ErrUnexpectedEOF)
	if t.Cut || t.err == nil || errors.Is(t.err, io.EOF) {
		return nil
	}
	return fmt.Errorf("%s: %w", t.Name, t.err)
}

// Kind says what the text looks like.
func (t *Text) Kind() string { return LooksLike(t.head) }

// NotA is the error for a file that does not hold what is wanted, such as "GC log".
func (t *Text) NotA(wanted string) error {
	kind := LooksLike(t.head)
	if strings.HasPrefix(kind, "a "+wanted+" (") {
		return fmt.Errorf("%s looks like a %s, but holds no whole entry in a known layout", t.Name, wanted)
	}
	return fmt.Errorf("%s is not a %s: it looks like %s", t.Name, wanted, kind)
}
