package doctor

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"govm/attach/report"
	"govm/tools/crashes"
	"govm/tools/dumps"
	"govm/tools/gclog"
	"govm/tools/hprof"
	"govm/tools/input"
	"govm/tools/jfr"
	"govm/tools/profile"
	"govm/tools/record"
	"govm/tools/threads"
)

// file is a plain file that can be read several times: a server's log may hold collections, dumps and a crash.
type file struct {
	// name is for people, and path where it lies, which differ for a copy.
	name, path string
}

func (f file) open() (*input.Source, error) {
	content, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	return input.Single(input.New(f.name, content)), nil
}

// reading gathers the evidence in files, which are taken to be of one VM.
type reading struct {
	*Evidence
	files []file
	// threadDumps and logs are the paths of the files that are read together.
	threadDumps, logs []string
	dumpTimes         []int64
	// unused says why each of the other files is.
	unused []string
}

func readFiles(ctx context.Context, names []string) (_ *Evidence, err error) {
	r := &reading{Evidence: &Evidence{Source: strings.Join(names, ", ")}}
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	for _, name := range names {
		if err := r.list(name); err != nil && len(names) == 1 || errors.Is(err, errNoRoom) {
			return nil, err
		} else if err != nil {
			r.Partial = true
			r.unused = append(r.unused, err.Error())
		}
	}
	if err := r.readSaved(); err != nil {
		return nil, err
	}
	for _, f := range r.files {
		if ctx.Err() != nil {
			r.noteInterruption()
		} else if err := r.read(f); err != nil {
			r.unused = append(r.unused, err.Error())
		}
	}
	r.join()
	if len(r.Memory.Histograms) > 0 && len(r.Memory.Dumps) == 0 {
		r.unused = append(r.unused, "class histograms count only beside a heap dump; gojmap -diff compares two")
	}
	if r.isEmpty() {
		return nil, errors.New(strings.Join(append(r.someUnused(), "There is nothing to examine in "+r.Source), "\n"))
	}
	for _, reason := range r.someUnused() {
		r.note("Not used: %s.", reason)
	}
	return r.Evidence, nil
}

func (r *reading) someUnused() []string {
	const most = 10
	if len(r.unused) > most {
		return append(r.unused[:most:most], fmt.Sprintf("%d more files", len(r.unused)-most))
	}
	return r.unused
}

// list adds a file, or those in a folder or an archive, the oldest first.
func (r *reading) list(name string) error {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		return r.listFolder(name)
	}
	source, err := input.Open(name)
	if err != nil {
		return err
	}
	return source.Each(func(text *input.Text) error {
		defer text.Close()
		if !source.IsBundle() && info != nil && info.Mode().IsRegular() {
			r.files = append(r.files, file{name, name})
			return nil
		}
		return r.copy(text)
	})
}

func (r *reading) listFolder(folder string) error {
	const mostFiles = 10_000
	type dated struct {
		path string
		info fs.FileInfo
	}
	var found []dated
	err := filepath.WalkDir(folder+"/", func(path string, _ fs.DirEntry, err error) error {
		info, _ := os.Stat(path)
		switch {
		case err != nil:
			r.unused = append(r.unused, err.Error())
		case len(found) == mostFiles:
			return fmt.Errorf("%s has more than %d files: name those that matter", folder, mostFiles)
		case info != nil && info.Mode().IsRegular():
			found = append(found, dated{path, info})
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(found, func(a, b dated) int { return a.info.ModTime().Compare(b.info.ModTime()) })
	for _, f := range found {
		if strings.HasSuffix(f.path, ".jar") {
			continue
		}
		if err := r.list(f.path); errors.Is(err, errNoRoom) {
			return err
		} else if err != nil {
			r.Partial = r.Partial || errors.Is(err, fs.ErrPermission)
			r.unused = append(r.unused, err.Error())
		}
	}
	return nil
}

// errNoRoom is the tool's failure, and not that of a file.
var errNoRoom = errors.New("cannot be unpacked to a temporary file, in a folder that TMPDIR can name")

// copy keeps a member of an archive, or what comes from a pipe.
func (r *reading) copy(text *input.Text) error {
	out, err := os.CreateTemp("", "gojdoctor")
	if err == nil {
		r.unpacked = append(r.unpacked, out)
		err = os.Remove(out.Name())
	}
	if err == nil {
		_, err = io.Copy(out, text)
	}
	if failure, isOfFile := errors.AsType[*fs.PathError](err); isOfFile && failure.Op != "read" {
		return fmt.Errorf("%s %w: %w", text.Name, errNoRoom, err)
	} else if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // its reader says that it is cut
		return fmt.Errorf("%s cannot be unpacked: %w", text.Name, err)
	}
	path := fmt.Sprint("/proc/self/fd/", out.Fd())
	r.files = append(r.files, file{text.Name, path})
	// Files that are read together go by their times, and the file system's clock is too coarse to keep their order.
	return os.Chtimes(path, time.Time{}, time.Now())
}

// scan hands over a file's text.
func scan(f file, read func(*input.Text)) error {
	source, err := f.open()
	if err != nil {
		return err
	}
	return source.Each(func(text *input.Text) error {
		read(text)
		return text.Close()
	})
}

// read says why a file is of no use.
func (r *reading) read(f file) error {
	var head [len(hprof.Magic)]byte
	var kind string
	err := scan(f, func(text *input.Text) {
		kind = text.Kind()
		_, _ = io.ReadFull(text, head[:]) // a short file is none of these
	})
	switch {
	case err != nil:
		return err
	case string(head[:]) == hprof.Magic:
		return r.addHeapDump(f)
	case strings.HasPrefix(string(head[:]), jfr.Magic):
		return r.readRecording(f)
	case !r.readText(f):
		return fmt.Errorf("%s has no evidence: it looks like %s", f.name, kind)
	}
	return nil
}

// addHeapDump keeps the dumps in the order of the times in their headers: copying loses the files' own.
func (r *reading) addHeapDump(f file) error {
	var header struct {
		_      [len("JAVA PROFILE 1.0.2") + 1 + 4]byte
		Millis int64
	}
	_ = scan(f, func(text *input.Text) { _ = binary.Read(text, binary.BigEndian, &header) }) // its reader names a cut
	dump, err := dumps.Open(f.path)
	if err != nil {
		return err
	}
	at, _ := slices.BinarySearch(r.dumpTimes, header.Millis+1)
	r.dumpTimes = slices.Insert(r.dumpTimes, at, header.Millis)
	r.Memory.Dumps = slices.Insert(r.Memory.Dumps, at, dump)
	return nil
}

func (r *reading) readRecording(f file) (failure error) {
	isUsed := false
	for _, event := range []profile.Event{profile.CPU, profile.Alloc, profile.Lock} {
		source, err := f.open()
		if err != nil {
			return err
		}
		p, err := record.Read(source, event)
		if err == nil {
			r.Profiles, isUsed = append(r.Profiles, p), true
		}
		failure = cmp.Or(failure, err)
	}
	if history := readCollections(f); history != nil {
		r.Collections, isUsed = cmp.Or(r.Collections, history), true
		_ = scan(f, func(text *input.Text) { r.Caught = record.CollectionCaller(text) }) // it has just been read
	}
	if isUsed {
		return nil
	}
	return failure
}

func readCollections(f file) *gclog.History {
	source, err := f.open()
	if err != nil {
		return nil
	}
	history, _ := gclog.Read(source) // most files are no GC log
	return history
}

// readText tries each reader, since a file may hold several kinds. An error of the file's has shown before.
func (r *reading) readText(f file) (isUsed bool) {
	var crash *crashes.Report
	_ = scan(f, func(text *input.Text) { crash = crashes.Scan(text.Lines()) })
	if crash != nil {
		r.Crashes, isUsed = append(r.Crashes, crash), true
		if len(crash.Stack) > 0 || crash.Thread != "" { // a report, and not just its header in the program's output
			return true
		}
	}
	if readCollections(f) != nil {
		r.logs, isUsed = append(r.logs, f.path), true
	}
	if source, err := f.open(); err == nil {
		if _, err := threads.Read(source); err == nil {
			r.threadDumps, isUsed = append(r.threadDumps, f.path), true
		}
	}
	_ = scan(f, func(text *input.Text) {
		if histogram, isComplete := report.ScanHistogram(text.Lines()); isComplete && len(histogram.Rows) > 0 {
			r.Memory.Histograms, isUsed = append(r.Memory.Histograms, histogram), true
		}
	})
	return isUsed
}

// join reads the logs as one, and the thread dumps as a series. A log tells more than a recording's collections.
func (r *reading) join() {
	if len(r.logs) > 0 {
		history, err := gclog.Read(input.Files(r.Source, r.logs...))
		if err != nil {
			r.unused = append(r.unused, err.Error())
		}
		r.Collections = cmp.Or(history, r.Collections)
	}
	if len(r.threadDumps) > 0 {
		snapshot, err := threads.Read(input.Files(r.Source, r.threadDumps...))
		if err != nil {
			r.unused = append(r.unused, err.Error())
			return
		}
		r.Threads = snapshot.Series
		isOnNumber := func(note string) bool { return strings.HasPrefix(note, "This is dump") }
		r.Notes = append(r.Notes, slices.DeleteFunc(snapshot.Notes, isOnNumber)...)
	}
}
