package hprof

import (
	"encoding/binary"
	"io"
	"iter"
)

// window reads a file through one buffer. A mapping would count the whole dump as the process's memory.
// Past the end of the file, and after an error, it reads zeros.
type window struct {
	dump   *Dump
	start  int64
	buffer []byte
	idSize int64
	// ahead is how much is read at least.
	ahead int64
}

// The sizes of a window: for a pass over the file, and for a few objects. Each holds the longest name.
const (
	passWindow = 256 << 10
	peekWindow = 64 << 10
	peekAhead  = 4 << 10
)

func (d *Dump) window(size int64) *window {
	const longestHead = 32 // is read even at the file's end
	return &window{dump: d, buffer: make([]byte, 0, min(size, d.Size+longestHead)), idSize: d.idSize, ahead: size}
}

// at returns bytes that stay valid until the next call.
func (w *window) at(offset, length int64) []byte {
	if offset < w.start || offset+length > w.start+int64(len(w.buffer)) {
		w.move(offset, length)
	}
	return w.buffer[offset-w.start:][:length]
}

func (w *window) move(offset, length int64) {
	size := max(length, w.ahead)
	if beyond := offset - w.start - int64(len(w.buffer)); -length <= beyond && beyond < w.ahead {
		// The reader goes through the file, and may still look back at the objects just passed.
		behind := min(offset, peekAhead, (int64(cap(w.buffer))-length)/4)
		offset, size = offset-behind, max(behind+size, 2*int64(len(w.buffer)))
	}
	w.start, w.buffer = offset, w.buffer[:min(size, int64(cap(w.buffer)))]
	n, err := w.dump.file.ReadAt(w.buffer, offset)
	clear(w.buffer[n:])
	if err == io.EOF && offset+int64(n) < w.dump.Size {
		err = errChanged
	}
	if err != nil && err != io.EOF && w.dump.err == nil {
		w.dump.err = err
	}
}

// chunks yields a range of any length in pieces that split no value.
func (w *window) chunks(offset, length int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for end := offset + length; offset < end; offset += peekWindow {
			if !yield(w.at(offset, min(end-offset, peekWindow))) {
				return
			}
		}
	}
}

func (w *window) u1(offset int64) byte   { return w.at(offset, 1)[0] }
func (w *window) u2(offset int64) int    { return int(binary.BigEndian.Uint16(w.at(offset, 2))) }
func (w *window) u4(offset int64) uint32 { return binary.BigEndian.Uint32(w.at(offset, 4)) }
func (w *window) id(offset int64) uint64 { return w.decodeID(w.at(offset, w.idSize)) }

func (w *window) decodeID(b []byte) uint64 {
	if w.idSize == 8 {
		return binary.BigEndian.Uint64(b)
	}
	return uint64(binary.BigEndian.Uint32(b))
}

// value reads a field's bits.
func (w *window) value(offset int64, t Type) (bits uint64) {
	for _, b := range w.at(offset, t.size(w.idSize)) {
		bits = bits<<8 | uint64(b)
	}
	return bits
}
