package objects

import (
	"iter"
	"strings"

	"govm/tools/hprof"
)

// Entry is an element of a collection, or a key and its value. Both are nodes, and 0 is null.
type Entry struct{ Key, Value uint32 }

// Collection is a map or another collection whose layout is known.
type Collection struct {
	IsMap bool
	// Store is the object that has the entries: the collection itself, unless that is a wrapper.
	Store uint32

	heap     *Heap
	layout   *layout
	keysOnly bool
}

// maxWrappers ends the unwrapping of a collection that contains itself.
const maxWrappers = 8

// Collection returns the content of a node, if it is a collection.
func (h *Heap) Collection(node uint32) (Collection, bool) {
	c := Collection{heap: h}
	for range maxWrappers {
		l := h.layoutOf(h.Class(node))
		if l == nil {
			break
		}
		c.keysOnly = c.keysOnly || l.keysOnly
		if inner := h.Follow(node, l.wraps); inner != 0 {
			node = inner
			continue
		}
		c.Store, c.layout = node, l
		c.IsMap = l.isMap && !c.keysOnly
		return c, l.walk != nil
	}
	return Collection{}, false
}

func (h *Heap) layoutOf(c *hprof.Class) *layout {
	if h.layouts == nil {
		h.layouts = map[*hprof.Class]*layout{}
	}
	l, known := h.layouts[c]
	if !known {
		for ancestor := range c.Lineage() {
			if l == nil {
				l = layouts()[strings.TrimPrefix(ancestor.Name, "java.util.")]
			}
		}
		h.layouts[c] = l
	}
	return l
}

// Entries yields the entries, in the collection's own order where it has one. Only a map's have keys.
func (c Collection) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		w := &walker{Heap: c.heap, steps: 2 * c.heap.Nodes(), yield: yield}
		if c.keysOnly {
			w.yield = func(e Entry) bool { return yield(Entry{Value: e.Key}) }
		}
		c.layout.walk(w, c.Store)
	}
}

// Size is the number of entries.
func (c Collection) Size() (size int64) {
	if n, counted := c.heap.Number(c.Store, c.layout.size); counted && c.heap.Follow(c.Store, "counterCells") == 0 {
		return max(n, 0)
	}
	for range c.Entries() {
		size++
	}
	return size
}

// walker goes through a collection until its receiver has had enough.
type walker struct {
	*Heap
	yield func(Entry) bool
	// steps is how many links may still be followed: a damaged dump can have cycles.
	steps int
}

func (w *walker) emit(key, value uint32) {
	if w.steps > 0 && !w.yield(Entry{key, value}) {
		w.steps = 0
	}
}

// chain yields the nodes of a linked list.
func (w *walker) chain(first uint32, link string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for node := first; node != 0 && w.steps > 0 && yield(node); w.steps-- {
			next := w.Follow(node, link)
			if next == node {
				return
			}
			node = next
		}
	}
}

// slots yields what an array refers to, without the nulls.
func (w *walker) slots(array uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, element := range w.Array(array).All() {
			if node := w.Target(element); w.steps <= 0 || node != 0 && !yield(node) {
				return
			}
		}
	}
}

// either follows the first of the fields that is not null.
func (h *Heap) either(node uint32, names ...string) uint32 {
	for _, name := range names {
		if target := h.Follow(node, name); target != 0 {
			return target
		}
	}
	return 0
}
