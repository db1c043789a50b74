package recorder

import (
	"errors"
	"io"
	"math"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/vmd/crash"
	"govm/vmd/recorder/chunk"
)

// Rescue is a section of the crash report. It joins the repository's chunks and the events in memory into one file.
// It runs in a copy of the process whose other threads are gone, so it waits for no lock. The recorder may be nil.
func (r *Recorder) Rescue(report *crash.Report) {
	if r == nil || !r.isRecording.Load() {
		report.Print("No recording is running.\n")
		return
	}
	writeLast := r.rescueLastChunk
	if !r.disk.mu.TryLock() && r.disk.file != nil {
		writeLast = r.rescueFlushed
		report.Print("A chunk was being written, so the events since the last flush are missing.\n")
	}
	report.Save("The Flight Recording", r.dumpFolder(), ".jfr", func(dump crash.File) error {
		end, err := r.rescueFinishedChunks(dump)
		if err != nil {
			return err
		}
		return writeLast(dump, end)
	})
}

// refreshMetadata has the library describe its new types of event, which it does by itself only for a chunk. Without
// that, a crash would leave their events unreadable.
func refreshMetadata(t *env.Thread) {
	const repository = "jdk/jfr/internal/MetadataRepository"
	t.CallVirtual(t.Handle(t.CallStatic(repository, "getInstance", "()L"+repository+";").Ref()), "flush", "()V")
}

// setDumpFolder takes a String, or null for the working folder.
func (r *Recorder) setDumpFolder(t *env.Thread, path heap.Ref) {
	var folder string
	if path != 0 {
		folder = t.PlatformString(path)
	}
	r.disk.dumpFolder.Store(&folder)
}

func (r *Recorder) dumpFolder() string {
	if folder := r.disk.dumpFolder.Load(); folder != nil {
		return *folder
	}
	return ""
}

func (r *Recorder) rescueFinishedChunks(dump crash.File) (end int64, err error) {
	for _, path := range r.disk.paths {
		if r.disk.file != nil && path == r.disk.file.Path() {
			continue
		}
		size, err := dump.CopyAt(path, math.MaxInt64, end)
		if err != nil && !errors.Is(err, unix.ENOENT) { // the library removes those that no recording needs
			return 0, err
		}
		end += size
	}
	return end, nil
}

func (r *Recorder) rescueFlushed(dump crash.File, at int64) error {
	file := r.disk.file
	if _, err := dump.CopyAt(file.Path(), file.FlushedSize(), at); err != nil {
		return err
	}
	return file.Twin(io.NewOffsetWriter(dump, at)).EndAsFlushed()
}

func (r *Recorder) rescueLastChunk(dump crash.File, at int64) (err error) {
	d, to := &r.disk, io.NewOffsetWriter(dump, at)
	r.buffer.seal()
	var last *chunk.Writer
	if d.file == nil {
		last, err = chunk.Begin(to, r.startOfMemory(d.now()))
	} else {
		last = d.file.Twin(to)
		_, err = dump.CopyAt(d.file.Path(), d.file.Size(), at)
	}
	if err == nil {
		err = last.Write(r.buffer.full...)
	}
	if err != nil {
		return err
	}
	return last.End(d.now(), *d.metadata.Load())
}
