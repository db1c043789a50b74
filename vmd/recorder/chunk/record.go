// Package chunk writes Flight Recorder's file format, version 2.1. It knows nothing of the VM.
//
// A recording is a series of chunks, each of which stands alone: a header, events, the constants that those name by
// keys, and the metadata that describes their types. Events gather in a [Segment], which knows the constants that it
// needs. So a segment can wait in memory, be dropped, or go into any chunk.
package chunk

import (
	"encoding/binary"
	"math"

	"govm/vmd/recorder/schema"
)

// Record is the fields of an event or a constant. Its methods add one each, and return the record.
type Record struct {
	Bytes []byte
	// Needs are the constants that the fields name.
	Needs []*Constant
}

// Constant is a value that records name by its key. Its record never changes once it is named.
type Constant struct {
	Type schema.ID
	Key  uint64
	Record
	// lastSegment has listed it, and lastChunk has written it.
	lastSegment, lastChunk uint64
}

// appendNumber writes seven bits to a byte, and eight to the ninth.
func appendNumber(b []byte, v uint64) []byte {
	for i := 0; i < 8 && v >= 0x80; i++ {
		b, v = append(b, byte(v)|0x80), v>>7
	}
	return append(b, byte(v))
}

// appendSized writes the parts after their size, which counts its own bytes.
func appendSized(b []byte, parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	own := 1
	for size+own >= 1<<(7*own) {
		own++
	}
	b = appendNumber(b, uint64(size+own))
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}

// Reset empties the record, and keeps its room.
func (r *Record) Reset() *Record {
	clear(r.Needs)
	r.Bytes, r.Needs = r.Bytes[:0], r.Needs[:0]
	return r
}

// Long adds an integer of any type but byte.
func (r *Record) Long(v int64) *Record {
	r.Bytes = appendNumber(r.Bytes, uint64(v))
	return r
}

// Int is Long.
func (r *Record) Int(v int) *Record { return r.Long(int64(v)) }

// Size is Long.
func (r *Record) Size(v uintptr) *Record { return r.Long(int64(v)) }

// Byte adds a byte.
func (r *Record) Byte(v byte) *Record {
	r.Bytes = append(r.Bytes, v)
	return r
}

// Bool adds a boolean.
func (r *Record) Bool(v bool) *Record {
	if v {
		return r.Byte(1)
	}
	return r.Byte(0)
}

// Float adds a float.
func (r *Record) Float(v float64) *Record {
	r.Bytes = binary.BigEndian.AppendUint32(r.Bytes, math.Float32bits(float32(v)))
	return r
}

// Double adds a double.
func (r *Record) Double(v float64) *Record {
	r.Bytes = binary.BigEndian.AppendUint64(r.Bytes, math.Float64bits(v))
	return r
}

// Text adds a string.
func (r *Record) Text(v string) *Record {
	const utf8 = 3
	r.Byte(utf8).Int(len(v))
	r.Bytes = append(r.Bytes, v...)
	return r
}

// NoText adds a string that is null.
func (r *Record) NoText() *Record { return r.Byte(0) }

// Ref adds a constant, or null.
func (r *Record) Ref(c *Constant) *Record {
	if c == nil {
		return r.Long(0)
	}
	r.Needs = append(r.Needs, c)
	return r.Long(int64(c.Key))
}

// Append adds the fields of another record.
func (r *Record) Append(other *Record) *Record {
	r.Bytes, r.Needs = append(r.Bytes, other.Bytes...), append(r.Needs, other.Needs...)
	return r
}

// Segment is events, and the constants that they name. All segments are filled under one lock.
type Segment struct {
	// Number is above that of all earlier segments.
	Number uint64
	// Start is when the segment was begun, in ticks.
	Start  int64
	events []byte
	needs  []*Constant
}

// Size is that of the events, in bytes.
func (s *Segment) Size() int { return len(s.events) }

// Add adds an event whose record begins with its type.
func (s *Segment) Add(event *Record) {
	s.events = appendSized(s.events, event.Bytes)
	s.need(event.Needs)
}

// AddSized adds events that have their sizes before them.
func (s *Segment) AddSized(events []byte, needs []*Constant) {
	s.events = append(s.events, events...)
	s.need(needs)
}

func (s *Segment) need(constants []*Constant) {
	for _, c := range constants {
		if c.lastSegment != s.Number {
			c.lastSegment = s.Number
			s.needs = append(s.needs, c)
		}
	}
}
