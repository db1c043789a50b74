package trace

import (
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// Finder lists the slots that name an object in a zone with flags, and follows none of them.
type Finder struct{ scanner }

// NewFinder returns a finder for one goroutine at a time.
func NewFinder(zones *space.Zones) *Finder {
	return &Finder{scanner{memory: heap.Base(), zones: zones}}
}

// Slots searches a window that objects fill, from first, which covers its start. A referent counts as an ordinary
// slot. The list is good until the next call. The address is that of the object that covers the window's end.
func (f *Finder) Slots(first heap.Addr, window heap.Span) ([]work.Task, heap.Addr) {
	f.Tasks = f.Tasks[:0]
	last := f.pushObjects(first, window, 0)
	return f.Tasks, last
}

// Close frees the list.
func (f *Finder) Close() { f.free() }
