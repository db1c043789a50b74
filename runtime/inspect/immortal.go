package inspect

import (
	"govm/gc/heap"
	"govm/runtime/class"
)

// immortalRoots makes roots of the start-up snapshot's objects that no class leads to. They never die, so they are in
// a dump of live objects too.
func (d *dumper) immortalRoots(classes []*class.Class) {
	reached := make(map[heap.Ref]bool)
	reach := func(first heap.Ref) {
		for pending := []heap.Ref{first}; len(pending) > 0; {
			r := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if heap.Immortal().Contains(r.Addr()) && !reached[r] {
				reached[r] = true
				for offset := range r.RefOffsets() {
					if offset != heap.Layout.Referent || r.Shape().Kind < heap.SoftReference {
						pending = append(pending, d.reader.Load(r, offset))
					}
				}
			}
		}
	}
	for _, c := range classes {
		reach(c.Mirror())
	}
	heap.Immortal().Walk(func(r heap.Ref) {
		if !reached[r] {
			d.globalRoot(r)
			reach(r)
		}
	})
}
