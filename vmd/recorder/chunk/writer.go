package chunk

import (
	"cmp"
	"encoding/binary"
	"io"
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

// Writer writes one chunk. Only one goroutine at a time may write any of them.
type Writer struct {
	to     io.WriterAt
	number uint64
	// next is what the next flush will tell readers, and shown what the last one did.
	next, shown header
	// pools has the constants that the next checkpoint is to hold.
	pools           [schema.ExecutionSample][]*Constant
	metadataVersion int64
}

var chunks atomic.Uint64

// Begin writes a chunk's header. After an error, as after any other, only EndAsFlushed may be called.
func Begin(to io.WriterAt, start Moment) (*Writer, error) {
	w := &Writer{to: to, number: chunks.Add(1), next: header{start: start, state: 1, flags: compressedIntegers}}
	first := w.next
	first.size = headerSize
	return w, w.append(first.encode())
}

// Twin returns a writer that goes on in a copy of the chunk, and takes this one's place.
func (w *Writer) Twin(to io.WriterAt) *Writer {
	twin := *w
	twin.to, twin.number = to, chunks.Add(1) // so that it writes each constant that it needs
	return &twin
}

// Size is the chunk's, in bytes.
func (w *Writer) Size() int64 { return w.next.size }

// FlushedSize is how much of it readers have been told of.
func (w *Writer) FlushedSize() int64 { return w.shown.size }

// MarkFinal tells streams that no chunk will follow this one.
func (w *Writer) MarkFinal() { w.next.flags |= finalChunk }

func (w *Writer) append(data []byte) error {
	_, err := w.to.WriteAt(data, w.next.size)
	w.next.size += int64(len(data))
	return err
}

// Write adds the events of segments. Readers see them after the next flush.
func (w *Writer) Write(segments ...*Segment) error {
	for _, s := range segments {
		w.need(s.needs)
		if err := w.append(s.events); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) need(constants []*Constant) {
	for _, c := range constants {
		if c.lastChunk != w.number {
			c.lastChunk = w.number
			w.pools[c.Type] = append(w.pools[c.Type], c)
			w.need(c.Needs)
		}
	}
}

// checkpoint begins one at the end of the file, which leads back to the one before.
func (w *Writer) checkpoint(now Moment, kind byte, pools int) *Record {
	back := cmp.Or(w.next.checkpointAt, w.next.size) - w.next.size
	w.next.checkpointAt = w.next.size
	return new(Record).Int(checkpointEvent).Long(now.Ticks).Long(0).Long(back).Byte(kind).Int(pools)
}

func (w *Writer) writeConstants(now Moment) error {
	var pools Record
	count := 0
	for id, pool := range w.pools {
		if len(pool) == 0 {
			continue
		}
		count++
		pools.Int(id).Int(len(pool))
		for _, c := range pool {
			pools.Long(int64(c.Key))
			pools.Bytes = append(pools.Bytes, c.Bytes...)
		}
		w.pools[id] = nil
	}
	if count == 0 {
		return nil
	}
	return w.append(appendSized(nil, w.checkpoint(now, 0, count).Bytes, pools.Bytes))
}

func (w *Writer) writeMetadata(now Moment, metadata Metadata) error {
	if metadata.Version == w.metadataVersion {
		return nil
	}
	w.metadataVersion, w.next.metadataAt = metadata.Version, w.next.size
	head := new(Record).Int(metadataEvent).Long(now.Ticks).Long(0).Long(metadata.Version)
	return w.append(appendSized(nil, head.Bytes, metadata.Bytes))
}

// writeHeaderCopy ends a flush. It is for those who get the file as a stream, and so never see the header change.
func (w *Writer) writeHeaderCopy(now Moment) error {
	const key = 1
	head := w.checkpoint(now, endsFlush|hasHeader, 1).Int(int(schema.ChunkHeader)).Int(1).Int(key).Int(headerSize)
	copied := w.next
	copied.size += int64(len(appendSized(nil, head.Bytes, copied.encode())))
	return w.append(appendSized(nil, head.Bytes, copied.encode()))
}

func (w *Writer) show(h header) error {
	changing := h
	changing.state = updating
	_, markErr := w.to.WriteAt([]byte{updating}, stateAt)
	_, headerErr := w.to.WriteAt(changing.encode(), 0)
	_, stateErr := w.to.WriteAt([]byte{h.state}, stateAt)
	return cmp.Or(markErr, headerErr, stateErr)
}

func (w *Writer) flush(now Moment, metadata Metadata) error {
	w.next.duration = now.Nanos - w.next.start.Nanos
	if err := w.writeConstants(now); err != nil {
		return err
	}
	if err := w.writeMetadata(now, metadata); err != nil {
		return err
	}
	if err := w.writeHeaderCopy(now); err != nil {
		return err
	}
	w.shown = w.next
	return w.show(w.shown)
}

// Flush makes all that was written readable.
func (w *Writer) Flush(now Moment, metadata Metadata) error {
	w.next.state = w.next.state%(updating-1) + 1
	return w.flush(now, metadata)
}

// End is the last flush.
func (w *Writer) End(now Moment, metadata Metadata) error {
	w.next.state = finished
	return w.flush(now, metadata)
}

// EndAsFlushed makes what was flushed a finished chunk. The caller cuts off the rest.
func (w *Writer) EndAsFlushed() error {
	if w.shown.size == 0 {
		return nil
	}
	w.shown.state = finished
	return w.show(w.shown)
}
