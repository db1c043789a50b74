package jit

import (
	"fmt"
	"sync"
	"unsafe"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/jit/abi"
	"govm/runtime/thread"
)

// Frame is a compiled frame.
type Frame struct {
	FP thread.Frame
	*Blob
	*abi.Site
}

func returnAddress(fp thread.Frame) uintptr { return uintptr(*fp.Slot(0)) }

// readingSites is held while restored code gets its sites. Its holder reaches no safepoint.
var readingSites sync.Mutex

// needSites comes before any use of the Sites.
func (b *Blob) needSites() {
	if b.lateSites.Load() != nil {
		b.readSites()
	}
}

func (b *Blob) readSites() {
	readingSites.Lock()
	defer readingSites.Unlock()
	if late := b.lateSites.Load(); late != nil {
		b.Sites = late.Read()
		b.indexSites()
		b.lateSites.Store(nil)
	}
}

func (b *Blob) indexSites() {
	b.firstSites = make([]int32, b.size/granule)
	i := 0
	for g := range b.firstSites {
		for i < len(b.Sites) && int(b.Sites[i].Offset) <= g*granule {
			i++
		}
		b.firstSites[g] = int32(i)
	}
}

// FrameAt returns the compiled frame at fp.
func (c *Compiler) FrameAt(fp thread.Frame) Frame {
	offset := int(returnAddress(fp) - c.cache.start())
	// The address after a last instruction may be the next blob's.
	g := uint(offset-1) / granule
	if b := c.cache.owners[g/granulesInPage].Load()[g%granulesInPage]; b != nil {
		b.needSites()
		for i := int(b.firstSites[g-uint(b.offset)/granule]); i < len(b.Sites); i++ {
			if int(b.Sites[i].Offset) == offset-b.offset {
				return Frame{fp, b, &b.Sites[i]}
			}
		}
		panic(fmt.Sprintf("the compiled code of %s stopped at the unexpected offset %#x", b.Method, offset-b.offset))
	}
	panic(fmt.Sprintf("compiled code stopped at the unexpected offset %#x", offset))
}

// Caller returns the frame that f returns to if that is compiled. If Go entered f, it returns the header that
// f took over from an interpreter frame.
func (c *Compiler) Caller(f Frame) (fp thread.Frame, isCompiled bool) {
	return c.Behind(f.FP + 8 + thread.Frame(f.FrameSize))
}

// Behind is Caller for the place of a return address.
func (c *Compiler) Behind(fp thread.Frame) (_ thread.Frame, isCompiled bool) {
	if returnAddress(fp) == c.cache.entryReturn {
		return fp + 8, false
	}
	return fp, true
}

func (f Frame) slot(l abi.Location) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(f.FP.Slot(0)), 8*l.Index())
}

// Read returns a value that is not one of the site's Objects.
func (f Frame) Read(l abi.Location) uint64 {
	switch l.Kind() {
	case abi.InFrame:
		return *(*uint64)(f.slot(l))
	case abi.InConstants:
		return f.Constants[l.Index()]
	default:
		return uint64(f.roots[l.Index()])
	}
}

// VisitSlots visits the references in the frame.
func (f Frame) VisitSlots(visit gc.RootVisitor) {
	for _, l := range f.Refs {
		visit((*heap.Ref)(f.slot(l)))
	}
}

// VisitRoots visits the frame's references. The code's constants are weak roots, but the frame keeps them alive
// through a copy in scratch.
func (f Frame) VisitRoots(visit gc.RootVisitor, scratch *heap.Ref) {
	f.VisitSlots(visit)
	for _, root := range f.roots {
		*scratch = root
		visit(scratch)
	}
}

// Needs gives keep the objects that the frame would need if its code were invalidated while it is frozen. They are
// the same for all frames of code that is valid.
func (f Frame) Needs(keep func(heap.Ref)) {
	if f.invalid { // some of its classes may be gone
		for _, root := range f.roots {
			keep(root)
		}
		for s := f.Scope; s != nil; s = s.Caller {
			keep(s.Method.Class.Mirror())
		}
		return
	}
	// Its constants are reachable from these, or from classes that stay.
	if owner := f.Blob.Method.Class; owner.Record.Unloadable {
		keep(owner.Mirror())
	}
	for _, c := range f.Dependencies.Unloadable() {
		keep(c.Mirror())
	}
}
