package env

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"sync"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/flat"
)

// internTable is the weak set of interned strings. The strings lie side by side, so that a collection visits
// them quickly; an open-addressed index finds one by its content.
type internTable struct {
	mu      sync.Mutex
	seed    maphash.Seed
	Strings []heap.Ref
	hashes  []uint32
	index   []uint32 // one more than a place in strings, or 0
	// Saved holds the start-up snapshot's strings, which never move or die.
	Saved flat.Index
}

// Intern returns the interned String for a symbol in modified UTF-8.
func (t *Thread) Intern(symbol string) Handle {
	content := ContentOfSymbol(symbol)
	if known := t.VM.Strings.find(t, content, 0); known != 0 {
		return t.Handle(known)
	}
	s := t.NewStringOfContent(content)
	*s.Slot = t.InternString(s.Ref())
	return s
}

// InternString is String.intern.
func (t *Thread) InternString(s heap.Ref) heap.Ref { return t.VM.Strings.find(t, t.Content(s), s) }

// find returns the string with the given content. If there is none it adds candidate, which may be null.
func (table *internTable) find(t *Thread, content Content, candidate heap.Ref) heap.Ref {
	for s := range table.Saved.Candidates(content.Bytes) {
		if t.Content(heap.Ref(s)).equals(content) {
			return heap.Ref(s)
		}
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.index == nil {
		table.seed = maphash.MakeSeed()
	}
	if 2*len(table.Strings) >= len(table.index) {
		table.rebuild()
	}
	hash, mask := uint32(maphash.Bytes(table.seed, content.Bytes)), uint32(len(table.index)-1)
	i := hash & mask
	for ; table.index[i] != 0; i = (i + 1) & mask {
		place := table.index[i] - 1
		if s := table.Strings[place]; s != 0 && table.hashes[place] == hash {
			t.KeepAlive(s)
			if t.Content(s).equals(content) {
				return s
			}
		}
	}
	if candidate != 0 {
		table.Strings, table.hashes = append(table.Strings, candidate), append(table.hashes, hash)
		table.index[i] = uint32(len(table.Strings))
	}
	return candidate
}

func (c Content) equals(other Content) bool {
	return c.Wide == other.Wide && bytes.Equal(c.Bytes, other.Bytes)
}

// rebuild drops the cleared entries, and leaves room for as many strings again.
func (table *internTable) rebuild() {
	kept := 0
	for i, s := range table.Strings {
		if s != 0 {
			table.Strings[kept], table.hashes[kept] = s, table.hashes[i]
			kept++
		}
	}
	const smallest = 1024
	table.Strings, table.hashes = table.Strings[:kept], table.hashes[:kept]
	table.index = make([]uint32, max(smallest, 2<<bits.Len(uint(kept+kept/2))))
	mask := uint32(len(table.index) - 1)
	for place, i := range table.hashes {
		for table.index[i&mask] != 0 {
			i++
		}
		table.index[i&mask] = uint32(place + 1)
	}
}

// Visit visits the strings as weak roots, in a pause.
func (table *internTable) Visit(visit gc.RootVisitor) {
	for i, s := range table.Strings {
		if s != 0 {
			visit(&table.Strings[i])
		}
	}
}
