package hprof

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"govm/tools/bulk"
)

// Save stores what the two passes have found in a dump without a flaw.
func (g *Graph) Save(s *bulk.Store) {
	classNodes := slices.Sorted(maps.Keys(g.Mirrored))
	g.keep(s, &classNodes)
}

func (g *Graph) keep(s *bulk.Store, classNodes *[]uint32) {
	x := g.index
	for _, array := range []*[]uint32{
		classNodes, &g.Graph.Roots, &g.First, &g.Edges, &g.ClassIndex, &g.words, &x.sorted, &x.starts,
	} {
		bulk.Keep(s, array)
	}
	bulk.Keep(s, &x.ids)
	bulk.Keep(s, &g.encodings)
	bulk.Keep(s, &g.marks)
	bulk.Keep(s, &g.Dump.Roots)
	bulk.KeepValue(s, &x.least)
	bulk.KeepValue(s, &x.most)
	bulk.KeepValue(s, &x.shift)
	bulk.KeepValue(s, &g.Objects)
	bulk.KeepValue(s, &g.addressBits)
}

// Restore returns the graph that was saved of the same dump. It reads only the names and the classes.
func Restore(file io.ReaderAt, size int64, saved *bulk.Store) (*Graph, error) {
	d := newDump(file, size)
	start, err := d.header()
	if err != nil {
		return nil, err
	}
	g := &Graph{Dump: d, index: &index{}}
	var classNodes []uint32
	g.keep(saved, &classNodes)
	if saved.Err != nil {
		return nil, saved.Err
	}
	s := &scanner{window: d.peek, position: position{offset: start}}
	s.record = func(tag byte, offset, length int64) { d.noteRecord(s.window, tag, span{offset, length}) }
	for !s.last && s.nextRecord() {
		s.offset = max(s.offset, s.recordEnd)
	}
	for _, node := range classNodes {
		d.noteClass(s, node, new(d.entry(node)))
	}
	d.link()
	g.placeClasses()
	return g, cmp.Or(d.err, saved.Err)
}
