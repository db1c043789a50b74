package inspect

import (
	"encoding/binary"
	"io"
	"math"
	"strings"

	"govm/gc/heap"
)

// HPROF's records.
const (
	tagText      = 0x01
	tagLoadClass = 0x02
	tagFrame     = 0x04
	tagTrace     = 0x05
	tagSegment   = 0x1C
	tagEnd       = 0x2C
)

// The entries of a segment.
const (
	rootGlobal     = 0x01
	rootHandle     = 0x02
	rootFrame      = 0x03
	rootClass      = 0x05
	rootMonitor    = 0x07
	rootThread     = 0x08
	entryClass     = 0x20
	entryInstance  = 0x21
	entryRefArray  = 0x22
	entryPrimitive = 0x23
)

const (
	idSize       = 8
	recordHeader = 9
	maxRecord    = math.MaxUint32
	// emptyTrace stands for the place where an object or a class was made, which the VM does not record.
	emptyTrace = 1
	// bufferSize stays in the processor's cache, and is enough for a buffered writer to pass it on uncopied.
	bufferSize = 512 << 10
)

// typeCode returns HPROF's number for the type whose descriptor starts with the letter.
func typeCode(letter byte) byte {
	if i := strings.IndexByte("ZCFDBSIJ", letter); i >= 0 {
		return byte(4 + i)
	}
	return 2
}

// record is HPROF in the making.
type record []byte

func (r record) u1(v byte) record               { return append(r, v) }
func (r record) u2(v int) record                { return binary.BigEndian.AppendUint16(r, uint16(v)) }
func (r record) u4(v int) record                { return binary.BigEndian.AppendUint32(r, uint32(v)) }
func (r record) u8(v uint64) record             { return binary.BigEndian.AppendUint64(r, v) }
func (r record) ref(v heap.Ref) record          { return r.u8(uint64(v.Addr())) }
func (r record) head(tag byte, size int) record { return r.u1(tag).u4(0).u4(size) }

// output holds one buffer of the dump. After an error it drops what it is given.
type output struct {
	to     io.Writer
	err    error
	buffer record
	// segment is where the entries of the open segment begin in the buffer, or 0.
	segment int
}

func (o *output) flush() {
	if o.segment != 0 {
		binary.BigEndian.PutUint32(o.buffer[o.segment-4:], uint32(len(o.buffer)-o.segment))
	}
	if o.err == nil {
		_, o.err = o.to.Write(o.buffer)
	}
	o.buffer, o.segment = o.buffer[:0], 0
}

// put writes a record that is no segment.
func (o *output) put(tag byte, body record) {
	if o.segment != 0 || len(o.buffer) >= bufferSize {
		o.flush()
	}
	o.buffer = append(o.buffer.head(tag, len(body)), body...)
}

// entry returns the buffer for the caller to add one entry to.
func (o *output) entry() record {
	if o.segment == 0 || len(o.buffer) >= bufferSize {
		o.openSegment()
	}
	return o.buffer
}

func (o *output) openSegment() {
	o.flush()
	o.buffer, o.segment = o.buffer.head(tagSegment, 0), recordHeader
}

// ownSegment begins a segment for one entry of a known size, which can then pass through the buffer in parts.
func (o *output) ownSegment(size int) record {
	o.flush()
	return o.buffer.head(tagSegment, size)
}
