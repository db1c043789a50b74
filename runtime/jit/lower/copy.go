package lower

import (
	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// This is System.arraycopy, inline and as a stub, and the stub of Object.clone. All end in abi.StubMove.

// copyElements writes a Copy. The allocator has freed the registers that abi.StubMove changes.
func (f *function) copyElements(s *regalloc.Step) {
	moves := make([]regalloc.Move, len(s.In))
	for i, arg := range s.In {
		moves[i] = regalloc.Move{To: regalloc.Placed{Reg: f.Params[i]}, From: arg}
	}
	f.moveAll(moves)
	for i := 0; i < 4; i += 2 {
		array, index := f.Params[i], f.Params[i+1]
		f.Address(Int64, array, f.field(array, heap.ArrayBase))
		if !s.Args[i+1].IsConst(0) {
			f.Address(Int64, array, Indexed(array, index, 1<<s.Aux, 0))
		}
	}
	if count := f.Params[4]; s.Aux > 0 {
		f.Op(ssa.Shl, Int64, count, count, Const(s.Aux))
	}
	f.Call(f.StubLabel(abi.StubMove))
}

// copyRegs are the registers of those stubs.
type copyRegs struct {
	// The arguments of System.arraycopy.
	from, fromIndex, to, toIndex, count Reg
	// class is that of from. isRefs is 0 for an array of primitives, and 1 for one of references.
	class, isRefs Reg
	// temps outlast abi.StubMove.
	temps [3]Reg
}

func (w *stubWriter) copyRegs() copyRegs {
	return copyRegs{
		from: w.Params[0], fromIndex: w.Params[1], to: w.Params[2], toIndex: w.Params[3], count: w.Params[4],
		class: w.Params[5], isRefs: w.temps[0], temps: [3]Reg(w.temps[2:]),
	}
}

// declineUnlessArray sets isRefs.
func (w *stubWriter) declineUnlessArray(r copyRegs) {
	w.Move(Int8, R(r.isRefs), w.record(r.class, abi.ClassKind))
	w.Op(ssa.Sub, Int32, r.isRefs, r.isRefs, Const(int64(heap.PrimitiveArray)))
	w.JumpIf(Compare(Int32, R(r.isRefs), ssa.Above, Const(int64(heap.RefArray-heap.PrimitiveArray))), w.decline)
}

// ifReferences runs what write writes for an array of references only.
func (w *stubWriter) ifReferences(r copyRegs, write func()) {
	after := w.NewLabel()
	w.JumpIf(IsZero(Int32, R(r.isRefs)), after)
	write()
	w.Bind(after)
}

// declineUnlessInBounds adds in 64 bits, where a negative int makes a huge sum. It uses Temp.
func (w *stubWriter) declineUnlessInBounds(array, index, count, temp Reg) {
	w.clearUpper(index)
	w.Op(ssa.Add, Int64, w.Temp, index, R(count))
	w.Move(Int32, R(temp), w.field(array, heap.LengthOffset))
	w.JumpIf(Compare(Int64, R(w.Temp), ssa.Above, R(temp)), w.decline)
}

// elementAddress computes the machine address of an element of an array of references. The index None stands for 0.
func (w *stubWriter) elementAddress(to, array, index Reg) {
	w.Address(Int64, to, w.field(array, heap.ArrayBase))
	if index != None {
		w.Address(Int64, to, Indexed(to, index, heap.RefSize, 0))
	}
}

func (w *stubWriter) arrayCopy() {
	r := w.copyRegs()
	w.declineIfNull(r.from)
	w.declineIfNull(r.to)
	w.Move(Int32, R(r.class), w.field(r.from, heap.ClassOffset))
	w.declineUnlessArray(r)
	w.clearUpper(r.count)
	w.JumpIf(Compare(Int32, R(r.count), ssa.Above, Const(abi.LongestCopy)), w.decline)
	w.declineUnlessInBounds(r.from, r.fromIndex, r.count, r.temps[0])
	w.declineUnlessInBounds(r.to, r.toIndex, r.count, r.temps[0])
	w.ifReferences(r, func() {
		w.beforeBulkWrite()
		w.beforeBulkRead(r.from, r.fromIndex, r.count, r.temps)
	})
	classesDiffer := Compare(Int32, R(r.class), ssa.Ne, w.field(r.to, heap.ClassOffset))
	w.JumpIf(classesDiffer, w.StubLabel(abi.StubCopyChecked))

	// From here on the indexes and the count are in bytes.
	w.copyUnchecked = w.here()
	w.Move(Int8, R(w.Temp), w.record(r.class, abi.ClassElementShift))
	for _, elements := range [...]Reg{r.fromIndex, r.toIndex, r.count} {
		w.Op(ssa.Shl, Int64, elements, elements, R(w.Temp))
	}
	first, last := r.temps[0], r.temps[1] // the heap.Addrs of the bytes to write
	w.Address(Int64, first, Indexed(r.toIndex, r.to, 8, heap.ArrayBase))
	w.Address(Int64, r.from, Indexed(r.fromIndex, r.from, 8, heap.ArrayBase))
	w.Op(ssa.Add, Int64, r.from, r.from, R(w.Heap))
	w.Op(ssa.Add, Int64, r.to, w.Heap, R(first))
	w.JumpIf(IsZero(Int32, R(r.isRefs)), w.StubLabel(abi.StubMove))
	w.Address(Int64, last, Indexed(first, r.count, 1, -1))
	w.Call(w.StubLabel(abi.StubMove))
	w.afterBulkWrite(first, last)
	w.Return()
}

// copyChecked goes on from arrayCopy with arrays of different classes. If it meets an element that does not fit, Go
// starts over and throws.
func (w *stubWriter) copyChecked() {
	r := w.copyRegs()
	key, depth := r.temps[0], r.temps[1]
	w.JumpIf(IsZero(Int32, R(r.isRefs)), w.decline)
	w.Move(Int32, R(w.Temp), w.field(r.to, heap.ClassOffset))
	w.JumpIf(Compare(Int8, w.record(w.Temp, abi.ClassKind), ssa.Ne, Const(int64(heap.RefArray))), w.decline)
	w.Move(Int32, R(w.Temp), w.record(w.Temp, abi.ClassElement))
	w.loadKey(key, depth, w.Temp)
	w.JumpIf(IsZero(Int32, R(depth)), w.copyUnchecked) // only Object has the depth 0

	source, target := r.class, r.isRefs
	i, element := r.temps[2], w.temps[1]
	w.elementAddress(source, r.from, r.fromIndex)
	w.elementAddress(target, r.to, r.toIndex)
	w.Move(Int32, R(i), Const(0))
	w.eachIndex(i, r.count, func() {
		fits := w.NewLabel()
		w.Move(Int32, R(element), Indexed(source, i, heap.RefSize, 0))
		w.JumpIf(IsZero(Int32, R(element)), fits)
		w.requireSubtype(w.field(element, heap.ClassOffset), key, depth, w.decline)
		w.Bind(fits)
		slot := Indexed(target, i, heap.RefSize, 0)
		w.Move(Int32, slot, R(element))
		w.afterStore(w.Barriers, slot)
	})
	w.Return()
}

func (w *stubWriter) clone() {
	r := w.copyRegs()
	size, sized := r.count, w.NewLabel()
	w.declineIfNull(r.from)
	w.Move(Int32, R(r.class), w.field(r.from, heap.ClassOffset))
	if w.hasPlainSlots() {
		w.Move(Int32, R(size), w.record(r.class, abi.ClassSize))
		w.JumpIf(AnyBits(Int8, w.record(r.class, abi.ClassSort), Const(meta.ClonesPlainly)), sized)
	}
	w.declineUnlessArray(r)
	w.Move(Int32, R(r.count), w.field(r.from, heap.LengthOffset))
	w.ifReferences(r, func() { w.beforeBulkRead(r.from, None, r.count, r.temps) })
	w.arraySize(size, r.class, R(r.count))
	w.Bind(sized)

	// All but the mark word is copied.
	start := r.temps[0]
	w.reserve(start, size)
	w.Address(Int64, r.from, w.field(r.from, heap.ClassOffset))
	w.Address(Int64, r.to, w.inHeap(start, heap.ClassOffset))
	w.Op(ssa.Sub, Int64, size, size, Const(heap.ClassOffset))
	w.Call(w.StubLabel(abi.StubMove))
	w.toReference(w.Result, start)
	w.Return()
}
