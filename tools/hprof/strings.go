package hprof

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"unicode/utf16"
)

// encoding is that of a String's bytes. A char[], as before JDK 9, needs none.
type encoding byte

const (
	notText encoding = iota
	latin1
	wide
)

func (s *shape) encoding(w *window, e *entry) encoding {
	if s.coder >= 0 && w.u1(e.data+s.coder) != 0 {
		return wide
	}
	return latin1
}

// IsText tells whether a node is the array of a String.
func (g *Graph) IsText(node uint32) bool { return g.encodings[node] != notText && node != 0 }

// Text returns up to limit characters of a String, of its array or of a StringBuilder,
// with an ellipsis if there are more.
func (g *Graph) Text(node uint32, limit int64) string {
	isWide, length := g.encodings[node] == wide, int64(math.MaxInt32)
	if !g.Class(node).IsArray() {
		isWide = g.Value(node, "coder") != 0
		if count, found := g.Field(node, "count"); found {
			length = int64(count.Value)
		}
		node = g.Follow(node, "value")
	}
	e := g.entry(node)
	width := int64(2)
	order := g.layout.order
	switch {
	case e.tag != entryPrimitiveArray:
		return ""
	case e.element == Char:
		order = binary.BigEndian
	case !isWide:
		width = 1
	}
	length = min(length, e.length/width)
	var units []uint16
	for b := range g.peek.chunks(e.data, min(length, limit)*width) {
		for ; len(b) > 0; b = b[width:] {
			if width == 1 {
				units = append(units, uint16(b[0]))
			} else {
				units = append(units, order.Uint16(b))
			}
		}
	}
	if length > limit {
		units = append(units, '…')
	}
	return string(utf16.Decode(units))
}

// HashTexts makes a pass over the arrays of all Strings. Equal texts have equal hashes.
func (g *Graph) HashTexts(progress func(done float64), visit func(node uint32, hash uint64)) error {
	seed := maphash.MakeSeed()
	return g.each(progress, func(w *window, node uint32, e *entry) {
		if e.tag == entryPrimitiveArray && g.IsText(node) {
			hash := uint64(g.encodings[node])
			for chunk := range w.chunks(e.data, e.length) {
				hash = hash*0x100000001B3 ^ maphash.Bytes(seed, chunk)
			}
			visit(node, hash)
		}
	})
}
