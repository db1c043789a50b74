package jmap

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"

	"govm/tools/hprof"
	"govm/tools/input"
	"govm/tools/leaks"
)

// source is a file or standard input that may hold a dump, and may be gzipped.
type source struct {
	name string
	file *os.File
	// content has nothing taken from it until the kind is known.
	content *bufio.Reader
	zipped  bool
	spool   *os.File
}

func openSource(name string) (s *source, err error) {
	s = &source{name: name, file: os.Stdin}
	if name != "-" {
		if s.file, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	const buffer = 256 << 10
	s.content = bufio.NewReaderSize(s.file, buffer)
	magic, err := s.content.Peek(2)
	s.zipped = string(magic) == "\x1f\x8b"
	if s.zipped {
		var unzipped io.Reader
		unzipped, err = gzip.NewReader(s.content)
		s.content = bufio.NewReaderSize(unzipped, buffer)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		s.close()
		return nil, fmt.Errorf("cannot read %s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	return s, nil
}

func (s *source) close() {
	_, _ = s.file.Close(), s.spool.Close() // nothing is kept of either
}

func (s *source) isDump() bool {
	head, _ := s.content.Peek(len(hprof.Magic))
	return bytes.Equal(head, []byte(hprof.Magic))
}

func (s *source) text() *input.Text { return input.New(s.name, io.NopCloser(s.content)) }

// dump makes the first pass. What is not a plain file is copied to one, as later passes jump about.
func (s *source) dump(meter *progress) (*hprof.Dump, error) {
	file, damage := s.file, error(nil)
	if info, err := file.Stat(); err != nil || s.zipped || !info.Mode().IsRegular() {
		if s.spool, err = temporaryFile(); err != nil {
			return nil, err
		}
		file = s.spool
		for size, buffer := int64(0), make([]byte, s.content.Size()); damage == nil; meter.show(size) {
			var n int
			n, damage = s.content.Read(buffer)
			if _, err := file.Write(buffer[:n]); err != nil {
				return nil, noRoom(err)
			}
			size += int64(n)
		}
	}
	dump, err := readDump(file, meter)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	if damage != nil && !errors.Is(damage, io.EOF) && !errors.Is(damage, io.ErrUnexpectedEOF) {
		dump.Flaw = fmt.Sprintf("it is damaged (%v)", damage)
	}
	return dump, nil
}

func readDump(file *os.File, meter *progress) (*hprof.Dump, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return hprof.Read(file, info.Size(), leaks.Progress(meter.bar).Part("reading", 0, leaks.ReadShare))
}

// temporaryFile has mode 0600 and no name, so it goes with the process however that ends.
// It prefers /var/tmp, as /tmp is often memory.
func temporaryFile() (*os.File, error) {
	file, err := os.CreateTemp(cmp.Or(os.Getenv("TMPDIR"), "/var/tmp"), "gojmap")
	if err != nil {
		file, err = os.CreateTemp("", "gojmap")
	}
	if err != nil {
		return nil, noRoom(err)
	}
	return file, os.Remove(file.Name())
}

func noRoom(err error) error {
	return fmt.Errorf("the dump needs a temporary file, in a folder that TMPDIR can name: %w", err)
}
