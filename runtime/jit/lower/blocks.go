package lower

import (
	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// The stubs take a range of medium length in blocks, each a vector that every machine has. The last block overlaps the
// one before, so no byte is left over and none is read beyond the range. Go's wider loops take over from mediumRange.
const blockSize, mediumRange = 16, 384

var (
	blockOfBytes = simd.Shape{Element: simd.Byte, Lanes: blockSize}
	blockOfChars = simd.Shape{Element: simd.Short, Lanes: blockSize / 2}
	// halfBlock has a byte for each char of a block.
	halfBlock = blockOfChars.With(simd.Byte)
)

// vector returns the n-th register for blocks.
func (w *stubWriter) vector(n int) Reg {
	r := Reg(0)
	for !w.Floating.Has(r) || w.Floating.Below(r) < n {
		r++
	}
	return r
}

// lanewise writes an operation on registers. It may change Result.
func (w *stubWriter) lanewise(i simd.Instr, out Reg, args ...Reg) {
	v := &ssa.Value{Op: ssa.Lanewise, Aux: i.Aux()}
	var operands []Operand
	for _, r := range args {
		v.Args, operands = append(v.Args, &ssa.Value{Op: ssa.Param, Type: ssa.Int}), append(operands, R(r))
	}
	w.Lanewise(v, out, operands)
}

// eachBlock writes a loop that takes an index from its value up to end in steps, which are no longer than that range.
// It changes end.
func (w *stubWriter) eachBlock(index, end Reg, step int64, body func()) {
	last, start := end, w.NewLabel()
	w.Op(ssa.Sub, Int32, last, end, Const(step))
	w.Jump(start)
	next := w.here()
	w.Op(ssa.Add, Int32, index, index, Const(step))
	w.lowerTo(index, last)
	w.Bind(start)
	body()
	w.JumpIf(Compare(Int32, R(index), ssa.Lt, R(last)), next)
}

// findByte goes to found with the index of the first byte that marks chooses, or falls through. Marks sets a bit of
// Temp for each such byte in the block at the index. It changes end, Result and Temp.
func (w *stubWriter) findByte(index, end Reg, marks func(), found Label) {
	inBlock := w.OutOfLine(func() {
		lowest := &ssa.Value{Op: ssa.TrailingZeros, Type: ssa.Int, Args: []*ssa.Value{{Op: ssa.Param, Type: ssa.Int}}}
		w.Move(Int32, R(end), R(w.Temp))
		w.Compute(lowest, end, []Operand{R(end)})
		w.Op(ssa.Add, Int32, index, index, R(end))
		w.Jump(found)
	})
	w.eachBlock(index, end, blockSize, func() {
		marks()
		w.JumpIf(IsZero(Int32, R(w.Temp)).Not(), inBlock)
	})
}

// markEqual marks the bytes of a block in memory that equal those of a vector.
func (w *stubWriter) markEqual(block Operand, other Reg) {
	equal := w.vector(0)
	w.LoadVector(blockOfBytes, equal, block, None)
	w.lanewise(simd.Instr{Op: simd.Compare, Shape: blockOfBytes, Cond: ssa.Eq}, equal, equal, other)
	w.lanewise(simd.Instr{Op: simd.MaskBits, Shape: blockOfBytes}, w.Temp, equal)
}

// findDifference is findByte for where two arrays, given by their addresses, differ.
func (w *stubWriter) findDifference(array, other, index, end Reg, found Label) {
	w.findByte(index, end, func() {
		w.LoadVector(blockOfBytes, w.vector(1), byteOf(other, index), None)
		w.markEqual(byteOf(array, index), w.vector(1))
		w.Op(ssa.Xor, Int32, w.Temp, w.Temp, Const(1<<blockSize-1))
	}, found)
}

// declineUnlessMedium is for a count of elements, of which a block has so many.
func (w *stubWriter) declineUnlessMedium(count Reg, inBlock int64) {
	w.Op(ssa.Sub, Int32, w.Temp, count, Const(inBlock))
	w.JumpIf(Compare(Int32, R(w.Temp), ssa.Above, Const(mediumRange/blockSize*inBlock)), w.decline)
	w.clearUpper(count)
}

// mismatch is vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2Size). It leaves
// memory outside the heap to Go, since that may fault.
func (w *stubWriter) mismatch() {
	array, other := w.temps[0], w.temps[1]
	end, i := w.temps[2], w.temps[3]
	shift, found := w.Params[5], w.NewLabel()
	w.declineIfNull(w.Params[0])
	w.declineIfNull(w.Params[2])
	w.JumpIf(Compare(Int32, R(w.Params[4]), ssa.Above, Const(mediumRange)), w.decline)
	w.Op(ssa.Shl, Int32, end, w.Params[4], R(shift))
	w.declineUnlessMedium(end, blockSize)
	for n, to := range [...]Reg{array, other} {
		w.Address(Int64, to, w.field(w.Params[2*n], -heap.ArrayBase))
		w.Op(ssa.Add, Int64, to, to, R(w.Params[2*n+1]))
	}
	w.Move(Int32, R(i), Const(0))
	w.findDifference(array, other, i, end, found)
	w.returnConst(^0)
	w.Bind(found)
	w.Op(ssa.Ushr, Int32, w.Result, i, R(shift))
	w.Return()
}

// startOfRange declines unless so many elements of a size, from an index on, are within an array whose own elements
// have 1<<ownShift bytes. It gives their machine address, and uses Temp.
func (w *stubWriter) startOfRange(to, array, index, count Reg, size, ownShift int) {
	w.declineIfNull(array)
	w.clearUpper(index)
	w.Op(ssa.Add, Int64, w.Temp, index, R(count))
	w.Move(Int32, R(to), w.field(array, heap.LengthOffset))
	if size > 1<<ownShift {
		w.Op(ssa.Ushr, Int32, to, to, Const(1))
	}
	w.JumpIf(Compare(Int64, R(w.Temp), ssa.Above, R(to)), w.decline)
	w.Address(Int64, to, w.field(array, heap.ArrayBase))
	w.Address(Int64, to, Indexed(to, index, size, 0))
}

// inflate is inflate(byte[] from, int fromIndex, to, int toIndex, int count), for chars in an array of either kind.
func (w *stubWriter) inflate(toShift int) {
	from, to := w.temps[0], w.temps[1]
	count, i := w.Params[4], w.temps[2]
	block := w.vector(0)
	w.declineUnlessMedium(count, blockSize/2)
	w.startOfRange(from, w.Params[0], w.Params[1], count, 1, 0)
	w.startOfRange(to, w.Params[2], w.Params[3], count, 2, toShift)
	w.Move(Int32, R(i), Const(0))
	w.eachBlock(i, count, blockSize/2, func() {
		w.LoadVector(halfBlock, block, Indexed(from, i, 1, 0), None)
		w.lanewise(simd.Instr{Op: simd.ZeroExtend, Shape: blockOfChars, From: simd.Byte}, block, block)
		w.StoreVector(blockOfChars, Indexed(to, i, 2, 0), block, None)
	})
	w.Return()
}

// compress is compress(char[] from, int fromIndex, byte[] to, int toIndex, int count). If a char does not fit, Go
// starts over.
func (w *stubWriter) compress() {
	const highBytes = -0x00FF_00FF_00FF_0100
	from, to := w.temps[0], w.temps[1]
	end, i := w.temps[2], w.temps[3]
	method, mask := w.temps[4], w.Params[5]
	count, block := w.Params[4], w.vector(0)
	w.declineUnlessMedium(count, blockSize/2)
	w.startOfRange(from, w.Params[0], w.Params[1], count, 2, 1)
	w.startOfRange(to, w.Params[2], w.Params[3], count, 1, 0)
	w.Move(Int32, R(method), R(w.Result))
	isWide := w.OutOfLine(func() {
		w.Move(Int32, R(w.Result), R(method))
		w.Jump(w.decline)
	})
	w.Move(Int64, R(mask), Const(highBytes))
	w.Move(Int32, R(end), R(count))
	w.Move(Int32, R(i), Const(0))
	w.eachBlock(i, end, blockSize/2, func() {
		w.Move(Int64, R(w.Temp), Indexed(from, i, 2, 0))
		w.Op(ssa.Or, Int64, w.Temp, w.Temp, Indexed(from, i, 2, 8))
		w.JumpIf(AnyBits(Int64, R(w.Temp), R(mask)), isWide)
		w.LoadVector(blockOfChars, block, Indexed(from, i, 2, 0), None)
		w.lanewise(simd.Instr{Op: simd.Narrow, Shape: halfBlock, From: simd.Short}, block, block)
		w.StoreVector(halfBlock, Indexed(to, i, 1, 0), block, None)
	})
	w.returnValue(R(count))
}

// getChars is getChars(byte[] from, int start, int end, char[] to, int toIndex).
func (w *stubWriter) getChars() {
	from, to := w.temps[0], w.temps[1]
	count := w.temps[2]
	w.Op(ssa.Sub, Int32, count, w.Params[2], R(w.Params[1]))
	w.JumpIf(Compare(Int32, R(count), ssa.Above, Const(abi.LongestCopy)), w.decline)
	w.startOfRange(from, w.Params[0], w.Params[1], count, 2, 0)
	w.startOfRange(to, w.Params[3], w.Params[4], count, 2, 1)
	w.Move(Int64, R(w.Params[0]), R(from))
	w.Move(Int64, R(w.Params[2]), R(to))
	w.Op(ssa.Shl, Int64, w.Params[4], count, Const(1))
	w.Jump(w.StubLabel(abi.StubMove))
}

// castagnoli is CRC32C.updateBytes(int sum, byte[] bytes, int from, int end).
func (w *stubWriter) castagnoli() {
	if !w.HasCastagnoli {
		w.Jump(w.decline)
		return
	}
	array, i := w.Params[1], w.Params[2]
	end, lastWord := w.Params[3], w.temps[0]
	w.declineUnlessWithin(array, i, end, mediumRange)
	w.toAddress(array, array)
	w.Move(Int32, R(w.Result), R(w.Params[0]))
	w.Op(ssa.Sub, Int32, lastWord, end, Const(7))
	w.eachStep(i, lastWord, 8, func() { w.Castagnoli(Int64, w.Result, byteOf(array, i)) })
	w.eachIndex(i, end, func() { w.Castagnoli(Int8, w.Result, byteOf(array, i)) })
	w.Return()
}
