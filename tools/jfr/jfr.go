// Package jfr reads and writes the files of Flight Recorder, which async-profiler writes too.
//
// A file is a series of chunks. A chunk has a header, then records that each start with their size and type: events,
// checkpoints with the constants that events name by key, and metadata that describes the types. The reader holds one
// chunk in memory, indexes its constants, and decodes only the fields that are asked for. It trusts no size, count or
// key, and reads around damage. grafana/jfr-parser would not do: it needs the whole file in memory, fails on one that
// is cut, and knows a fixed list of events, without the collections.
package jfr

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// Magic starts each chunk.
const Magic = "FLR\x00"

const headerSize = 68

// header is as in the file.
type header struct {
	Magic                          [4]byte
	Major, Minor                   uint16
	Size, CheckpointAt, MetadataAt int64
	StartNanos, DurationNanos      int64
	StartTicks, TicksPerSecond     int64
	// State is 0 once the chunk is finished.
	State uint8
	_     uint8
	Flags uint16
}

func (h *header) plausible() bool {
	return string(h.Magic[:]) == Magic && (h.Major == 1 || h.Major == 2) && h.TicksPerSecond > 0
}

// continues knows a chunk that begins on the nanosecond when another ends, or that is a later dump of that one.
func (h *header) continues(before header) bool {
	return h.StartNanos == before.StartNanos+before.DurationNanos && before.DurationNanos > 0 ||
		h.StartNanos == before.StartNanos && h.StartTicks == before.StartTicks && h.StartTicks != 0
}

// Damage is what was wrong with a recording that could be read in part.
type Damage struct {
	// Truncated says that it ends within a chunk, Corrupt that some of the rest makes no sense.
	Truncated, Corrupt bool
}

// Notes words the damage for a report.
func (d Damage) Notes() (notes []string) {
	if d.Truncated {
		notes = append(notes, "The recording is truncated, and was read as far as it goes.")
	}
	if d.Corrupt {
		notes = append(notes, "The recording is damaged: the parts that make no sense are left out.")
	}
	return notes
}

// reader takes the chunks from a stream.
type reader struct {
	Damage
	in     *bufio.Reader
	buffer []byte
	catalogue
}

// Read calls subscribe for each chunk, and then delivers the events that it asked for with Chunk.On.
// It fails only if no chunk can be read.
func Read(in io.Reader, subscribe func(*Chunk)) (Damage, error) {
	r := &reader{in: bufio.NewReaderSize(in, 64<<10)}
	if start, _ := r.in.Peek(8); string(start) == Magic+"\x00\x00\x00\x09" {
		return Damage{}, errors.New("the recording has the format 0.9 of Oracle's JDK 7 and 8, which is not supported")
	}
	var before header
	for chunk := r.next(); chunk != nil; chunk = r.next() {
		chunk.Continues, before = chunk.continues(before), chunk.header
		chunk.loadTypes(&r.catalogue)
		if chunk.types != nil {
			chunk.loadConstants()
			subscribe(chunk)
			chunk.deliver()
		}
		isWhole := int64(len(chunk.data)) == chunk.Size
		r.Truncated = r.Truncated || !isWhole || chunk.State != 0
		r.Corrupt = r.Corrupt || isWhole && chunk.damaged
	}
	switch {
	case r.types != nil:
		return r.Damage, nil
	case r.Truncated:
		return r.Damage, errors.New("the recording is truncated before the description of its events")
	}
	return r.Damage, errors.New("the recording is damaged: it has no readable description of its events")
}

// next returns nil at the end. It skips what is no chunk.
func (r *reader) next() *Chunk {
	for {
		start, err := r.in.Peek(headerSize)
		if err != nil {
			r.Truncated = r.Truncated || len(start) > 0 || !errors.Is(err, io.EOF)
			return nil
		}
		chunk := &Chunk{}
		_, _ = binary.Decode(start, binary.BigEndian, &chunk.header) // it has the size
		if chunk.plausible() {
			chunk.data = r.fill(chunk.Size)
			return chunk
		}
		r.Corrupt = r.Corrupt || !r.Truncated // an unfinished chunk goes on past the size in its header
		ahead, _ := r.in.Peek(r.in.Buffered())
		distance := bytes.Index(ahead[1:], []byte(Magic)) + 1
		if distance == 0 {
			distance = len(ahead) - len(Magic)
		}
		_, _ = r.in.Discard(distance) // it is in the buffer
	}
}

// fill reads a chunk. The buffer grows with the data that come, since the size may be wrong.
func (r *reader) fill(size int64) []byte {
	const step, largest = 16 << 20, 2 << 30
	if size <= headerSize || size > largest { // the VM ended before it had filled the header in
		size = largest
	}
	if size <= 2*step && size > int64(cap(r.buffer)) { // spare room is free, and a second buffer is not
		r.buffer = make([]byte, 0, 3*size)
	}
	r.buffer = r.buffer[:0]
	for int64(len(r.buffer)) < size {
		have := len(r.buffer)
		want := int(min(size-int64(have), int64(max(step, 3*have))))
		r.buffer = slices.Grow(r.buffer, want)
		got, err := io.ReadFull(r.in, r.buffer[have:have+want])
		r.buffer = r.buffer[:have+got]
		if err != nil {
			break
		}
	}
	return r.buffer
}
