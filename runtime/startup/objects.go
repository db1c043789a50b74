package startup

import (
	"encoding/binary"

	"govm/gc/heap"
	"govm/runtime/env"
)

// copier lays the reachable objects out as they will lie in the immortal space.
type copier struct {
	t       *env.Thread
	moved   map[heap.Ref]heap.Ref
	pending []heap.Ref
	objects []byte
}

func (c *copier) move(r heap.Ref) heap.Ref {
	if r != 0 && c.moved[r] == 0 {
		at := len(c.objects)
		c.moved[r], c.pending = (heap.ImmortalStart + heap.Addr(at)).Ref(), append(c.pending, r)
		c.objects = append(c.objects, r.Addr().Bytes(r.Size())...)
		binary.NativeEndian.PutUint64(c.objects[at:], *r.Mark()&heap.HashMask)
	}
	return c.moved[r]
}

// finish copies what the moved objects reach, referents included, and returns all.
func (c *copier) finish() []byte {
	for ; len(c.pending) > 0; c.pending = c.pending[1:] {
		r := c.pending[0]
		at := uintptr(c.moved[r].Addr() - heap.ImmortalStart)
		for offset := range r.RefOffsets() {
			target := c.move(c.t.Read(r, offset, 'L').Ref())
			binary.NativeEndian.PutUint32(c.objects[at+offset:], uint32(target))
		}
	}
	return c.objects
}
