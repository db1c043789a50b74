// Package hprof reads heap dumps: first their classes and roots, then the graph of objects, and single
// objects on demand.
//
// The objects, classes included, are the graph's nodes, numbered from 1 in the order of the file.
package hprof

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// Magic is how a dump starts.
const Magic = "JAVA PROFILE 1.0"

const (
	// maxObjects keeps a node's number in 32 bits.
	maxObjects = 4_000_000_000
	// markEvery is the number of objects between two remembered positions.
	markEvery     = 32
	progressEvery = 1 << 16
)

var errChanged = errors.New("the file changed while it was read")

// Dump is an open heap dump. It is not for concurrent use.
type Dump struct {
	Size int64
	Time time.Time
	// Flaw says why a part of the dump is missing, or is empty.
	Flaw    string
	Objects int
	Classes []*Class
	// Mirror is java.lang.Class.
	Mirror *Class
	Roots  []Root

	file   io.ReaderAt
	err    error
	idSize int64
	layout layout
	// peek reads single objects, and elements the arrays that lead to them.
	peek, elements *window
	marks          []position
	// ids has the id of each node, in pieces, until the graph is built.
	ids [][]uint64
	// addressBits has the bits that are set in any id.
	addressBits uint64
	// slots is at least the number of edges.
	slots int64

	byID       map[uint64]*Class
	recent     [1024]*Class
	runs       [64]run
	primitives [len(letters)]*Class
	unknown    *Class
	texts      map[uint64]span
	// classNames is by a class's id, serialNames by its serial number. Both give the id of a text.
	classNames  map[uint64]uint64
	serialNames map[uint32]uint64
	frames      map[uint64]span
	traces      map[uint32]span
}

type span struct{ offset, length int64 }

func newDump(file io.ReaderAt, size int64) *Dump {
	return &Dump{
		file: file, Size: size, byID: map[uint64]*Class{}, texts: map[uint64]span{}, classNames: map[uint64]uint64{},
		serialNames: map[uint32]uint64{}, frames: map[uint64]span{}, traces: map[uint32]span{},
	}
}

// Read makes the first pass over a dump. One that is cut off or damaged is read as far as it goes.
func Read(file io.ReaderAt, size int64, progress func(done float64)) (*Dump, error) {
	d := newDump(file, size)
	start, err := d.header()
	if err != nil {
		return nil, cmp.Or(d.err, err)
	}
	s := &scanner{window: d.window(passWindow), position: position{offset: start}}
	s.record = func(tag byte, offset, length int64) { d.noteRecord(s.window, tag, span{offset, length}) }
	s.root = func(kind RootKind, offset int64) { d.noteRoot(s.window, kind, offset) }
	ids := make([]uint64, 1, min(progressEvery, size))
	for e, before := new(entry), s.position; s.next(e); before = s.position {
		if d.Objects%markEvery == 0 {
			d.marks = append(d.marks, before)
		}
		d.Objects++
		if d.Objects > maxObjects {
			return nil, fmt.Errorf("the dump has more than %d objects", maxObjects)
		}
		if len(ids) == cap(ids) {
			d.ids, ids = append(d.ids, ids), make([]uint64, 0, progressEvery)
			progress(float64(s.offset) / float64(size))
		}
		ids = append(ids, e.id)
		d.addressBits |= e.id
		if e.tag == entryClass && d.byID[e.id] == nil { // HotSpot 8 writes some classes twice
			d.noteClass(s, uint32(d.Objects), e)
		}
		if e.tag != entryPrimitiveArray {
			d.slots += 1 + e.length/d.idSize
		}
	}
	d.ids, d.Flaw = append(d.ids, ids), s.flaw
	if d.err == nil && d.Objects == 0 {
		return nil, fmt.Errorf("the dump has no objects: %s", cmp.Or(s.flaw, "its heap is empty"))
	}
	d.link()
	return d, d.err
}

func (d *Dump) noteClass(s *scanner, node uint32, e *entry) {
	c := d.newClass("")
	c.ID, c.Node = e.id, node
	d.byID[e.id] = c
	s.class(e.data, c)
}

// Err is the first error in reading the file.
func (d *Dump) Err() error { return d.err }

func (d *Dump) header() (end int64, _ error) {
	d.peek = d.window(peekWindow)
	d.peek.ahead = peekAhead
	version, _, _ := bytes.Cut(d.peek.at(0, 32), []byte{0})
	end = int64(len(version)) + 1 + 4 + 8
	if !bytes.HasPrefix(version, []byte(Magic)) {
		return 0, errors.New("not an HPROF heap dump")
	} else if end > d.Size {
		return 0, fmt.Errorf("the dump has no objects: it is cut off after %d bytes", d.Size)
	}
	d.idSize = int64(d.peek.u4(end - 12))
	if d.idSize != 4 && d.idSize != 8 {
		return 0, fmt.Errorf("the dump's header is damaged: an address cannot have %d bytes", d.idSize)
	}
	d.peek.idSize, d.Time = d.idSize, time.UnixMilli(int64(d.peek.u4(end-8))<<32|int64(d.peek.u4(end-4)))
	d.elements = d.window(peekWindow)
	d.elements.ahead = peekAhead
	return end, nil
}

func (d *Dump) noteRecord(w *window, tag byte, record span) {
	switch at, id := record.offset, d.idSize; {
	case tag == tagText && record.length >= id:
		d.texts[w.id(at)] = span{at + id, record.length - id}
	case tag == tagLoadClass:
		name := w.id(at + 8 + id)
		d.serialNames[w.u4(at)], d.classNames[w.id(at+4)] = name, name
	case tag == tagFrame:
		d.frames[w.id(at)] = record
	case tag == tagTrace:
		d.traces[w.u4(at)] = record
	}
}

// text reads a name. It asks for no more than that, since names are looked up in no order.
func (d *Dump) text(id uint64) string {
	const longest = 1024
	at := d.texts[id]
	b := make([]byte, min(at.length, longest))
	if _, err := d.file.ReadAt(b, at.offset); err != nil {
		d.err = cmp.Or(d.err, err)
	}
	return strings.ToValidUTF8(string(b), "\ufffd")
}

// each visits the entries that Read found.
func (d *Dump) each(progress func(done float64), visit func(w *window, node uint32, e *entry)) error {
	s := &scanner{window: d.window(passWindow), position: d.marks[0]}
	e := new(entry)
	for node := 1; node <= d.Objects; node++ {
		if !s.next(e) {
			return cmp.Or(d.err, errChanged)
		}
		visit(s.window, uint32(node), e)
		if node%progressEvery == 0 {
			progress(float64(node) / float64(d.Objects))
		}
	}
	return d.err
}

// run is the entries from one mark on, as far as they have been read.
type run struct {
	mark    uint32
	count   uint32
	next    position
	entries [markEvery]entry
}

// entry finds a node in the file. Questions on many objects go through the file in order, so it keeps a few runs.
func (d *Dump) entry(node uint32) entry {
	if node == 0 {
		return entry{}
	}
	mark, place := (node-1)/markEvery, (node-1)%markEvery
	r := &d.runs[mark%uint32(len(d.runs))]
	if r.mark != mark || r.count == 0 {
		r.mark, r.count = mark, 0
		r.next = d.marks[mark]
	}
	if place < r.count {
		return r.entries[place]
	}
	s := scanner{window: d.peek, position: r.next}
	for ; r.count <= place; r.count++ {
		if !s.next(&r.entries[r.count]) {
			d.err = cmp.Or(d.err, errChanged)
			return entry{tag: entryInstance}
		}
		r.next = s.position
	}
	return r.entries[place]
}
