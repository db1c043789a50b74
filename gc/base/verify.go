package base

import (
	"errors"
	"fmt"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/trace"
)

// Corruption is what the verifier panics with.
type Corruption struct {
	When  string
	Pause gc.PauseKind
	ID    int
	Err   error
}

func (c *Corruption) Error() string {
	return fmt.Sprintf("heap verification failed %s GC(%d) Pause %s: %v", c.When, c.ID, c.Pause, c.Err)
}

// Verifier is a slow second opinion on the heap. It shares no tracing code with the collectors: it walks every
// span to learn where objects start, and then checks each reference that the roots lead to.
type Verifier struct {
	// Decode, if set, returns the object that a slot's value names, without changing anything.
	Decode func(value heap.Ref) heap.Ref
	// NeedsCard, if set, reports whether a slot of the collected heap that names target must be on a dirty card.
	NeedsCard func(slot heap.Addr, target heap.Ref) bool
	// Indexed, if set, reports whether heap.CardOwner must be right for the objects of a span.
	Indexed func(span heap.Span) bool
	// AwaitsSweep, if set, reports whether the collector has found an object dead and has yet to free it.
	AwaitsSweep func(r heap.Ref) bool

	host            gc.Host
	plan            Plan
	starts, reached *space.Bitmap
	spans           []heap.Span
	grey            []heap.Ref
	err             error
}

func newVerifier(host gc.Host, plan Plan) *Verifier {
	return &Verifier{host: host, plan: plan, starts: space.NewBitmap(), reached: space.NewBitmap()}
}

// Check returns the first fault that it finds. The world must be stopped and the threads' buffers retired.
func (v *Verifier) Check() error {
	v.err = nil
	v.grey = v.grey[:0]
	v.spans = append(v.spans[:0], heap.Immortal())
	v.plan.Spans(func(span heap.Span) { v.spans = append(v.spans, span) })
	defer func() {
		for _, span := range v.spans {
			v.starts.Clear(span)
			v.reached.Clear(span)
		}
	}()
	for _, span := range v.spans {
		if err := v.parse(span); err != nil {
			return err
		}
	}
	root := func(slot *heap.Ref) {
		if err := v.reach(*slot); err != nil && v.err == nil {
			v.err = fmt.Errorf("a root %w", err)
		}
	}
	trace.StrongRoots(v.host, true, root)
	v.host.WeakRoots(root)
	heap.Immortal().Walk(func(r heap.Ref) { root(&r) })
	for v.err == nil && len(v.grey) > 0 {
		r := v.grey[len(v.grey)-1]
		v.grey = v.grey[:len(v.grey)-1]
		v.err = v.checkSlots(r)
	}
	return v.err
}

func (v *Verifier) parse(span heap.Span) error {
	indexed := v.Indexed != nil && v.Indexed(span)
	for at := span.Start; at < span.End; {
		r := at.Ref()
		class := r.Class()
		if class != heap.FillerClass && (class < heap.FirstClass || class >= heap.MetaSize || class%8 != 0) {
			return fmt.Errorf("the object at %#x has the class field %#x", at, class)
		}
		end := at + heap.Addr(r.Size())
		if end > span.End || end%8 != 0 {
			return fmt.Errorf("the object at %#x of class %#x ends at %#x, in a space that ends at %#x",
				at, class, end, span.End)
		}
		if indexed && heap.CrossesCard(at, end) &&
			(heap.CardOwner(end-1) != r || heap.CardOwner(at+heap.CardSize-1) != r) {
			return fmt.Errorf("the start of the object at %#x of class %#x is not recorded", at, class)
		}
		if class != heap.FillerClass {
			v.starts.Mark(r, 8, false)
		}
		at = end
	}
	return nil
}

func (v *Verifier) reach(r heap.Ref) error {
	switch {
	case r == 0:
	case r.Addr() >= heap.End || !v.starts.IsMarked(r):
		return fmt.Errorf("names %#x, where no object starts", r.Addr())
	case *r.Mark()&heap.MarkForwarded != 0:
		return fmt.Errorf("names %#x, which has moved", r.Addr())
	case v.AwaitsSweep != nil && v.AwaitsSweep(r):
		return fmt.Errorf("names %#x, which was not marked", r.Addr())
	case v.reached.Mark(r, 8, false):
		v.grey = append(v.grey, r)
	}
	return nil
}

var errCleanCard = errors.New("must be on a dirty card")

func (v *Verifier) checkSlots(r heap.Ref) error {
	if shape := r.Shape(); shape.Unloadable && shape.Mirror == 0 {
		return fmt.Errorf("the object at %#x is of the unloaded class %#x", r.Addr(), r.Class())
	}
	for offset := range r.RefOffsets() {
		slot, target := r.Addr()+heap.Addr(offset), *heap.At[heap.Ref](r, offset)
		if v.Decode != nil {
			target = v.Decode(target)
		}
		err := v.reach(target)
		if err == nil && target.Addr() >= heap.Start && *heap.Base().Card(slot) == heap.CardClean &&
			(slot < heap.Start || v.NeedsCard != nil && v.NeedsCard(slot, target)) {
			err = errCleanCard
		}
		if err != nil {
			return fmt.Errorf("offset %d of the object at %#x of class %#x %w", offset, r.Addr(), r.Class(), err)
		}
	}
	return nil
}
