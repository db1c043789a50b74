package chunk

import (
	"errors"
	"os"
)

// File is a chunk that is being written to a file of its own.
type File struct {
	*Writer
	file *os.File
}

// Create begins a chunk in a file that only its owner may read.
func Create(path string, start Moment) (*File, error) {
	const private = 0o600
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, private)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_ = file.Chmod(private) // the library has made it, and some file systems have no modes
	}
	f := &File{file: file}
	if f.Writer, err = Begin(file, start); err != nil {
		f.Abandon()
		return nil, err
	}
	return f, nil
}

// Path is the one that Create was given.
func (f *File) Path() string { return f.file.Name() }

// Finish ends the chunk and closes the file.
func (f *File) Finish(now Moment, metadata Metadata) error {
	if err := f.End(now, metadata); err != nil {
		return err
	}
	return f.file.Close()
}

// Abandon needs no room on the disk. It leaves a finished chunk of what was flushed, or an empty file.
func (f *File) Abandon() {
	// The first error has been reported.
	_ = errors.Join(f.file.Truncate(f.FlushedSize()), f.EndAsFlushed(), f.file.Close())
}
