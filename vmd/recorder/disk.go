package recorder

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
)

// disk is the chunk that is being written.
type disk struct {
	metadata atomic.Pointer[chunk.Metadata]
	// maxChunkSize is the size at which the library is asked for a new chunk.
	maxChunkSize atomic.Int64
	// startNanos is when the last chunk ended or this one began, since 1970.
	startNanos atomic.Int64
	isStopping atomic.Bool
	// dumpFolder is where a crash leaves the recording.
	dumpFolder atomic.Pointer[string]

	mu sync.Mutex
	// file is nil while events stay in memory.
	file *chunk.File
	// paths are those of the chunks that the repository may still have, the oldest first.
	paths []string
}

// now is later than the chunk's start, whatever is done to the system's clock.
func (d *disk) now() chunk.Moment {
	return chunk.Moment{Nanos: max(time.Now().UnixNano(), d.startNanos.Load()+1), Ticks: thread.Now()}
}

func (d *disk) storeMetadata(bytes []byte) {
	// Readers take two chunks with the same version to have the same metadata, also if they come from two runs.
	d.metadata.Store(&chunk.Metadata{Version: time.Now().UnixNano(), Bytes: bytes})
}

// withChunk runs write if there is a chunk, and gives that up if it fails. The caller is in a safe region.
func (r *Recorder) withChunk(write func(*chunk.File) error) {
	r.disk.mu.Lock()
	defer r.disk.mu.Unlock()
	if r.disk.file != nil {
		r.check(write(r.disk.file))
	}
}

func (r *Recorder) check(err error) {
	if err == nil {
		return
	}
	if r.disk.file != nil {
		r.disk.file.Abandon()
	}
	r.setFile(nil)
	r.stopDiskRecordings(err.Error())
}

func (r *Recorder) setFile(file *chunk.File) {
	r.disk.file = file
	r.mu.Lock()
	defer r.mu.Unlock()
	r.buffer.toDisk = file != nil
	if file == nil {
		r.constants.forgetContent()
	}
}

// drain writes the full segments, and with all the open one too.
func (r *Recorder) drain(file *chunk.File, all bool) error {
	r.mu.Lock()
	if all {
		r.buffer.seal()
	}
	segments := r.buffer.takeFull()
	r.mu.Unlock()
	return file.Write(segments...)
}

func (r *Recorder) spill() {
	r.withChunk(func(file *chunk.File) error { return r.drain(file, false) })
}

func (r *Recorder) flush() {
	r.withChunk(func(file *chunk.File) error {
		if err := r.drain(file, true); err != nil {
			return err
		}
		return file.Flush(r.disk.now(), *r.disk.metadata.Load())
	})
}

// rotate finishes the chunk, and begins one at the path unless that is empty.
func (r *Recorder) rotate(path string) {
	d := &r.disk
	d.mu.Lock()
	defer d.mu.Unlock()
	var now, start chunk.Moment
	if d.file == nil {
		now = d.now()
		r.mu.Lock()
		r.buffer.seal()
		start = r.startOfMemory(now)
		r.mu.Unlock()
	} else {
		err := r.drain(d.file, true)
		now = d.now()
		start = now
		if err == nil {
			err = d.file.Finish(now, *d.metadata.Load())
		}
		r.check(err)
		r.setFile(nil)
	}
	d.startNanos.Store(now.Nanos)
	if path == "" {
		return
	}
	file, err := chunk.Create(path, start)
	r.check(err)
	r.setFile(file)
	d.paths = append(slices.DeleteFunc(slices.Clone(d.paths), isRemoved), path)
}

func isRemoved(path string) bool {
	_, err := os.Stat(path)
	return os.IsNotExist(err)
}

// startOfMemory returns when a chunk begins that takes the full segments. It is for the holder of the lock.
func (r *Recorder) startOfMemory(now chunk.Moment) chunk.Moment {
	if len(r.buffer.full) == 0 || !r.isRecording.Load() {
		return now
	}
	age := min(now.Ticks-r.buffer.full[0].Start, now.Nanos-r.disk.startNanos.Load())
	return chunk.Moment{Nanos: now.Nanos - age, Ticks: now.Ticks - age}
}

// stopDiskRecordings lets the program go on. The library's lock may be held, so a thread of its own calls it.
func (r *Recorder) stopDiskRecordings(cause string) {
	if r.disk.isStopping.Swap(true) {
		return
	}
	r.logError("Stopping the recordings that write to disk: " + cause)
	go func() {
		defer r.disk.isStopping.Store(false)
		if err := javathread.Attached(r.vm, "JFR Recorder Thread", stopThoseOnDisk); err != nil {
			r.logError("Could not stop the recordings: " + err.Error())
		}
	}()
}

func stopThoseOnDisk(t *env.Thread) {
	object := func(v env.Value) env.Handle { return t.Handle(v.Ref()) }
	library := object(t.CallStatic("jdk/jfr/FlightRecorder", "getFlightRecorder", "()Ljdk/jfr/FlightRecorder;"))
	list := object(t.CallVirtual(library, "getRecordings", "()Ljava/util/List;"))
	recordings := object(t.CallVirtual(list, "toArray", "()[Ljava/lang/Object;"))
	running := object(t.GetField(t.Static("jdk/jfr/RecordingState", "RUNNING"), 0))
	for i := range recordings.Ref().Length() {
		recording := t.Handle(t.Element(recordings.Ref(), i))
		state := object(t.CallVirtual(recording, "getState", "()Ljdk/jfr/RecordingState;"))
		if t.CallVirtual(recording, "isToDisk", "()Z").Bool() && state.Ref() == running.Ref() {
			t.Try(func() { t.CallVirtual(recording, "stop", "()Z") }) // the program may have stopped it since
		}
	}
}
