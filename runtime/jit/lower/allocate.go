package lower

import (
	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// An object is allocated as by heap.Mutator.TryAllocate. The thread's buffer is zero already, so only the class and
// the length are written.

// allocate writes a New or a NewArray.
func (f *function) allocate(s *regalloc.Step) {
	const maxConstantLength = 1 << 20
	start, end := f.Result, f.Temp
	length := None
	if s.Op == ssa.NewArray {
		length = s.In[0].Reg
	}
	slow, done := f.slowPath(s)
	f.Move(Int64, R(start), f.inThread(abi.ThreadTop))
	switch shift := s.Subject.Record.ElementShift; {
	case s.Op == ssa.New:
		f.Address(Int64, end, At(start, int(s.Subject.InstanceSize)))
	case s.Args[0].Op == ssa.Const && s.Args[0].Aux < maxConstantLength:
		f.Address(Int64, end, At(start, int(heap.ArraySize(int(s.Args[0].Aux), shift))))
	default:
		f.Address(Int64, end, Indexed(start, length, 1<<shift, heap.ArrayBase+7))
		f.Op(ssa.And, Int64, end, end, Const(^7))
	}
	f.claim(end, slow)
	f.format(start, f.wordIn(end, abi.ClassRecord, s.Subject.Meta), length)
	f.toReference(f.Result, start)
	f.Bind(done)
	f.copyTo(Int32, s.Reg, f.Result)
}

// claim takes the thread's buffer up to end, or jumps to full.
func (w *writer) claim(end Reg, full Label) {
	w.JumpIf(Compare(Int64, R(end), ssa.Above, w.inThread(abi.ThreadEnd)), full)
	w.Move(Int64, w.inThread(abi.ThreadTop), R(end))
}

// format writes the header of the object at start. The length is None for an instance.
func (w *writer) format(start Reg, class Operand, length Reg) {
	w.Move(Int32, w.inHeap(start, heap.ClassOffset), class)
	if length != None {
		w.Move(Int32, w.inHeap(start, heap.LengthOffset), R(length))
	}
}

// toReference turns a heap.Addr into a heap.Ref.
func (w *writer) toReference(to, addr Reg) { w.Op(ssa.Ushr, Int64, to, addr, Const(3)) }

// reserve takes size bytes from the thread's buffer and leaves their place in start, or declines. It uses Temp.
func (w *stubWriter) reserve(start, size Reg) {
	w.Move(Int64, R(start), w.inThread(abi.ThreadTop))
	w.Op(ssa.Add, Int64, w.Temp, start, R(size))
	w.claim(w.Temp, w.decline)
}

// arraySize is heap.ArraySize for the array class in a register. It uses Temp.
func (w *stubWriter) arraySize(size, class Reg, length Operand) {
	w.Move(Int32, R(size), length)
	w.Move(Int8, R(w.Temp), w.record(class, abi.ClassElementShift))
	w.Op(ssa.Shl, Int64, size, size, R(w.Temp))
	w.Op(ssa.Add, Int64, size, size, Const(heap.ArrayBase+7))
	w.Op(ssa.And, Int64, size, size, Const(^7))
}

// newArray is Array.newArray(Class component, int length).
func (w *stubWriter) newArray() {
	component, length := w.Params[0], w.Params[1]
	class, size := w.temps[0], w.temps[1]
	start := w.temps[2]
	w.recordOf(class, component)
	w.Move(Int32, R(class), w.record(class, abi.ClassArray))
	w.JumpIf(IsZero(Int32, R(class)), w.decline)
	w.JumpIf(Compare(Int32, R(length), ssa.Lt, Const(0)), w.decline)
	w.arraySize(size, class, R(length))
	w.reserve(start, size)
	w.format(start, R(class), length)
	w.toReference(w.Result, start)
	w.Return()
}
