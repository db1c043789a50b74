package chunk

import (
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"govm/vmd/recorder/schema"
)

const (
	headerSize = 68
	// stateAt is the header's byte that tells a reader of a growing file whether it has read a consistent header.
	// Other values than these two count the flushes.
	stateAt            = 64
	finished, updating = 0, 255

	metadataEvent, checkpointEvent = 0, 1
	// The kinds of checkpoint.
	endsFlush, hasHeader = 1, 2
	// The header's flags.
	compressedIntegers, finalChunk = 1, 2
)

// Moment is a time by both clocks of a chunk. A tick is a nanosecond.
type Moment struct {
	// Nanos are since 1970.
	Nanos, Ticks int64
}

// Metadata is the library's description of all types. Each new one has a higher Version.
type Metadata struct {
	Version int64
	Bytes   []byte
}

// header is what a reader is told of the file.
type header struct {
	size, checkpointAt, metadataAt int64
	start                          Moment
	duration                       int64
	state, flags                   byte
}

func (h header) encode() []byte {
	b := []byte("FLR\x00\x00\x02\x00\x01")
	for _, v := range []int64{
		h.size, h.checkpointAt, h.metadataAt, h.start.Nanos, h.duration, h.start.Ticks, int64(time.Second),
	} {
		b = binary.BigEndian.AppendUint64(b, uint64(v))
	}
	return append(b, h.state, 0, 0, h.flags)
}

// File is a chunk that is being written. Only one goroutine at a time may write any of them.
type File struct {
	file   *os.File
	number uint64
	// next is what the next flush will tell readers, and shown what the last one did.
	next, shown header
	// pools has the constants that the next checkpoint is to hold.
	pools           [schema.ExecutionSample][]*Constant
	metadataVersion int64
}

var chunks atomic.Uint64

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
	f := &File{file: file, number: chunks.Add(1), next: header{start: start, state: 1, flags: compressedIntegers}}
	first := f.next
	first.size = headerSize
	if err := f.append(first.encode()); err != nil {
		f.Abandon()
		return nil, err
	}
	return f, nil
}

// Size is the file's, in bytes.
func (f *File) Size() int64 { return f.next.size }

// MarkFinal tells streams that no chunk will follow this one.
func (f *File) MarkFinal() { f.next.flags |= finalChunk }

func (f *File) append(data []byte) error {
	_, err := f.file.WriteAt(data, f.next.size)
	f.next.size += int64(len(data))
	return err
}

// Write adds a segment's events. Readers see them after the next flush.
func (f *File) Write(s *Segment) error {
	f.need(s.needs)
	return f.append(s.events)
}

func (f *File) need(constants []*Constant) {
	for _, c := range constants {
		if c.lastChunk != f.number {
			c.lastChunk = f.number
			f.pools[c.Type] = append(f.pools[c.Type], c)
			f.need(c.Needs)
		}
	}
}

// checkpoint begins one at the end of the file, which leads back to the one before.
func (f *File) checkpoint(now Moment, kind byte, pools int) *Record {
	back := cmp.Or(f.next.checkpointAt, f.next.size) - f.next.size
	f.next.checkpointAt = f.next.size
	return new(Record).Int(checkpointEvent).Long(now.Ticks).Long(0).Long(back).Byte(kind).Int(pools)
}

func (f *File) writeConstants(now Moment) error {
	var pools Record
	count := 0
	for id, pool := range f.pools {
		if len(pool) == 0 {
			continue
		}
		count++
		pools.Int(id).Int(len(pool))
		for _, c := range pool {
			pools.Long(int64(c.Key))
			pools.Bytes = append(pools.Bytes, c.Bytes...)
		}
		f.pools[id] = nil
	}
	if count == 0 {
		return nil
	}
	return f.append(appendSized(nil, f.checkpoint(now, 0, count).Bytes, pools.Bytes))
}

func (f *File) writeMetadata(now Moment, metadata Metadata) error {
	if metadata.Version == f.metadataVersion {
		return nil
	}
	f.metadataVersion, f.next.metadataAt = metadata.Version, f.next.size
	head := new(Record).Int(metadataEvent).Long(now.Ticks).Long(0).Long(metadata.Version)
	return f.append(appendSized(nil, head.Bytes, metadata.Bytes))
}

// writeHeaderCopy ends a flush. It is for those who get the file as a stream, and so never see the header change.
func (f *File) writeHeaderCopy(now Moment) error {
	const key = 1
	head := f.checkpoint(now, endsFlush|hasHeader, 1).Int(int(schema.ChunkHeader)).Int(1).Int(key).Int(headerSize)
	copied := f.next
	copied.size += int64(len(appendSized(nil, head.Bytes, copied.encode())))
	return f.append(appendSized(nil, head.Bytes, copied.encode()))
}

func (f *File) show(h header) error {
	changing := h
	changing.state = updating
	_, markErr := f.file.WriteAt([]byte{updating}, stateAt)
	_, headerErr := f.file.WriteAt(changing.encode(), 0)
	_, stateErr := f.file.WriteAt([]byte{h.state}, stateAt)
	return cmp.Or(markErr, headerErr, stateErr)
}

func (f *File) flush(now Moment, metadata Metadata) error {
	f.next.duration = now.Nanos - f.next.start.Nanos
	if err := f.writeConstants(now); err != nil {
		return err
	}
	if err := f.writeMetadata(now, metadata); err != nil {
		return err
	}
	if err := f.writeHeaderCopy(now); err != nil {
		return err
	}
	f.shown = f.next
	return f.show(f.shown)
}

// Flush makes all that was written readable. After any error, only Abandon may be called.
func (f *File) Flush(now Moment, metadata Metadata) error {
	f.next.state = f.next.state%(updating-1) + 1
	return f.flush(now, metadata)
}

// Finish flushes and closes the file.
func (f *File) Finish(now Moment, metadata Metadata) error {
	f.next.state = finished
	if err := f.flush(now, metadata); err != nil {
		return err
	}
	return f.file.Close()
}

// Abandon needs no room on the disk. It leaves a finished chunk of what was flushed, or an empty file.
func (f *File) Abandon() {
	err := f.file.Truncate(f.shown.size)
	if f.shown.size > 0 {
		f.shown.state = finished
		err = errors.Join(err, f.show(f.shown))
	}
	_ = errors.Join(err, f.file.Close()) // the first error has been reported
}
