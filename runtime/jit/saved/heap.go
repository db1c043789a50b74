package saved

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
)

// The compiler has followed constants from object to object. The same reads must give objects of the same classes,
// equal where they were equal and different where they differed, and the same numbers. The length
// of an array is read before any of its elements.

func (w *writer) putHeap() {
	w.put(len(w.Roots))
	for _, root := range w.Roots {
		w.put(w.class(root.Class), w.class(root.Mirrored))
	}
	w.put(len(w.Reads))
	for _, read := range w.Reads {
		w.put(int(read.Way), read.From-NoRoot)
		switch read.Way {
		case Field:
			w.put(int(read.Offset), int(read.Kind))
		case Constant:
			w.put(w.method(read.Method), int(read.Offset))
		case HandleTarget, MemberTarget:
			w.put(w.method(read.Method))
		case Length:
		}
		w.put(read.To-NoRoot, int(read.Bits))
	}
}

// checkHeap returns the roots.
func (r *reader) checkHeap() ([]Root, error) {
	roots := make([]Root, r.next())
	for i := range roots {
		roots[i].Class = r.class()
		if mirrored := r.class(); mirrored != nil {
			roots[i].Slot = r.runtime.Keep(mirrored.Mirror())
		}
	}
	for range r.next() {
		found, isObject := r.read(roots)
		to, bits := r.next()+NoRoot, uint64(r.next())
		if to == NoRoot && found != bits || to != NoRoot && !(isObject && r.bind(roots, to, heap.Ref(found))) {
			return nil, Mismatch{"a constant", "differs, or is not set"}
		}
	}
	return roots, nil
}

// read repeats a Read. For a method it gives 0 if that is the same.
func (r *reader) read(roots []Root) (found uint64, isObject bool) {
	way, from := Way(r.next()), heap.Ref(0)
	if index := r.next() + NoRoot; index != NoRoot {
		from = *roots[index].Slot
	}
	switch way {
	case Field:
		offset, kind := uintptr(r.next()), byte(r.next())
		return r.runtime.Read(from, offset, kind), kind == 'L'
	case Length:
		return uint64(from.Length()), false
	case Constant:
		m := r.method()
		return uint64(r.runtime.Constant(m.Class, ConstantOf(instrOf(m.Body.Load(), r.next())))), true
	case HandleTarget:
		return uint64(bit(r.runtime.HandleTarget(from) != r.method())), false
	default:
		return uint64(bit(r.runtime.MemberTarget(from) != r.method())), false
	}
}

// ConstantOf returns the index of the constant that a LoadConstant or a CallLinked names.
func ConstantOf(instr *code.Instr) int {
	if instr.Op == code.CallLinked {
		return int(instr.Y)
	}
	return int(instr.X)
}

// bind reports whether an object can be a root.
func (r *reader) bind(roots []Root, index int, object heap.Ref) bool {
	root := &roots[index]
	if root.Slot != nil {
		return *root.Slot == object
	}
	isIt := func(other Root) bool { return other.Slot != nil && *other.Slot == object }
	if object == 0 || class.Of(object) != root.Class || slices.ContainsFunc(roots, isIt) {
		return false
	}
	root.Slot = r.runtime.Keep(object)
	return true
}
