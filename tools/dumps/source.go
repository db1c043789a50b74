// Package dumps gets heap dumps: from a file that may be gzipped, from a pipe, or from a running VM.
package dumps

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sys/unix"

	"govm/attach"
	"govm/tools/connect"
	"govm/tools/hprof"
	"govm/tools/input"
	"govm/tools/objects"
)

// Source is a file or standard input that may hold a dump, and may be gzipped.
type Source struct {
	name string
	file *os.File
	// content has nothing taken from it until the kind is known.
	content *bufio.Reader
	zipped  bool
	spool   *os.File
	// damage is why the copy in spool ends early.
	damage error
	// mapping is the index in which the Heap lies, if there is one.
	mapping []byte
}

// Open opens a file, or standard input for "-". It must stay open while its dump is used.
func Open(name string) (s *Source, err error) {
	s = &Source{name: name, file: os.Stdin}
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
		s.Close()
		return nil, fmt.Errorf("cannot read %s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	return s, nil
}

// Close also removes the temporary copy, if there is one.
func (s *Source) Close() {
	_, _ = s.file.Close(), s.spool.Close() // nothing is kept of either
	_ = unix.Munmap(s.mapping)
	s.mapping = nil
}

// IsDump tells whether the content starts as a heap dump does.
func (s *Source) IsDump() bool {
	head, _ := s.content.Peek(len(hprof.Magic))
	return bytes.Equal(head, []byte(hprof.Magic))
}

// Text is the content, if it is no dump.
func (s *Source) Text() *input.Text { return input.New(s.name, io.NopCloser(s.content)) }

// Take dumps the live objects of a VM into a temporary file, which stops the VM for a full collection and the dump.
// If set, copied is told the bytes so far.
func Take(ctx context.Context, jvm connect.JVM, copied func(size int64)) (*Source, error) {
	file, err := temporaryFile()
	if err != nil {
		return nil, err
	}
	s := &Source{name: fmt.Sprint("pid ", jvm.PID), spool: file}
	if err := Stream(ctx, jvm, file, attach.DumpOptions{Live: true, Progress: copied}); err != nil {
		s.Close()
		return nil, err
	}
	s.content = bufio.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	return s, nil
}

// Stream writes a VM's dump.
func Stream(ctx context.Context, jvm connect.JVM, w io.Writer, options attach.DumpOptions) error {
	err := jvm.StreamHeap(ctx, w, options)
	if refusal, ok := errors.AsType[attach.Refusal](err); ok { // it must not end up in the dump or the report
		return errors.New(string(refusal))
	}
	return err
}

// Name is the file's, or "pid N".
func (s *Source) Name() string { return s.name }

// Plain returns the dump as a plain file, which the Source owns. Anything else is copied to one, as the passes over
// a dump jump about. If set, copied is told the bytes so far.
func (s *Source) Plain(copied func(size int64)) (*os.File, error) {
	if s.spool != nil {
		return s.spool, nil
	} else if !s.IsDump() {
		return nil, s.Text().NotA("heap dump")
	}
	if info, err := s.file.Stat(); err == nil && !s.zipped && info.Mode().IsRegular() {
		return s.file, nil
	}
	var err error
	if s.spool, err = temporaryFile(); err != nil {
		return nil, err
	}
	var size int64
	for buffer := make([]byte, s.content.Size()); err == nil; {
		var n int
		n, err = s.content.Read(buffer)
		if _, err := s.spool.Write(buffer[:n]); err != nil {
			return nil, noRoom(err)
		}
		size += int64(n)
		if copied != nil {
			copied(size)
		}
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.damage = err
	}
	return s.spool, nil
}

// Dump makes the first pass.
func (s *Source) Dump(progress objects.Progress) (*hprof.Dump, error) {
	file, err := s.Plain(nil)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	dump, err := hprof.Read(file, info.Size(), progress.Part("reading", 0, objects.ReadShare))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	if s.damage != nil {
		dump.Flaw = fmt.Sprintf("it is damaged (%v)", s.damage)
	}
	return dump, nil
}

// Heap reads the whole dump. For a large file it leaves an index in the user's cache, or uses the one that is there.
func (s *Source) Heap(progress objects.Progress) (heap *objects.Heap, err error) {
	file, err := s.Plain(nil)
	if err != nil {
		return nil, err
	}
	var x *index
	if s.file != nil && s.file != os.Stdin && s.damage == nil {
		x = indexOf(file)
	}
	if x != nil {
		if heap, s.mapping, err = x.load(); err == nil {
			return heap, nil
		}
	}
	dump, err := s.Dump(progress)
	if err != nil {
		return nil, err
	}
	if heap, err = objects.Load(dump, progress); err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	if x != nil && dump.Flaw == "" {
		_ = x.save(heap) // it is only a hint
	}
	return heap, nil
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
