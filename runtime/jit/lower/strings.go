package lower

import (
	"math"

	"govm/gc/heap"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// These stubs serve the Latin-1 strings for which the way to Go's faster loops costs more than it saves.
const shortString = 16

// byteOf is an element of the byte array whose machine address is in a register.
func byteOf(array, index Reg) Operand { return Indexed(array, index, 1, heap.ArrayBase) }

// declineUnlessWithin checks that the range from an index, or None for 0, up to end is within the array and the limit.
// It leaves the length of a range that has an index in Temp.
func (w *stubWriter) declineUnlessWithin(array, from, end Reg, limit int64) {
	w.declineIfNull(array)
	w.clearUpper(end)
	w.JumpIf(Compare(Int32, R(end), ssa.Above, w.field(array, heap.LengthOffset)), w.decline)
	count := end
	if from != None {
		count = w.Temp
		w.clearUpper(from)
		w.Op(ssa.Sub, Int64, count, end, R(from))
	}
	w.JumpIf(Compare(Int64, R(count), ssa.Above, Const(limit)), w.decline)
}

// toAddress turns a reference into a machine address.
func (w *stubWriter) toAddress(to, reference Reg) { w.Address(Int64, to, w.field(reference, 0)) }

// lowerTo lowers an int to a limit.
func (w *stubWriter) lowerTo(value, limit Reg) {
	w.MoveIf(Compare(Int32, R(value), ssa.Gt, R(limit)), Int32, value, R(limit))
}

// hashBytes is hashCode(byte[] value).
func (w *stubWriter) hashBytes() {
	array, hash := w.Params[0], w.Result
	length, i := w.temps[0], w.temps[1]
	w.declineIfNull(array)
	w.Move(Int32, R(length), w.field(array, heap.LengthOffset))
	w.JumpIf(Compare(Int32, R(length), ssa.Above, Const(shortString)), w.decline)
	w.toAddress(array, array)
	w.Move(Int32, R(hash), Const(0))
	w.Move(Int32, R(i), Const(0))
	w.eachIndex(i, length, func() { // 31*hash + byte is 32*hash + (byte - hash)
		w.Move(Int8, R(w.Temp), byteOf(array, i))
		w.Op(ssa.Sub, Int32, w.Temp, w.Temp, R(hash))
		w.Op(ssa.Shl, Int32, hash, hash, Const(5))
		w.Op(ssa.Add, Int32, hash, hash, R(w.Temp))
	})
	w.Return()
}

// compareBytes is compareTo(byte[] value, byte[] other, int length, int otherLength).
func (w *stubWriter) compareBytes() {
	array, other := w.Params[0], w.Params[1]
	length, otherLength := w.Params[2], w.Params[3]
	end, i := w.temps[0], w.temps[1]
	differ, alike := w.NewLabel(), w.NewLabel()
	short := w.NewLabel()
	w.Move(Int32, R(end), R(length))
	w.lowerTo(end, otherLength)
	w.declineUnlessWithin(array, None, end, mediumRange)
	w.declineUnlessWithin(other, None, end, mediumRange)
	w.toAddress(array, array)
	w.toAddress(other, other)
	w.Move(Int32, R(i), Const(0))
	w.JumpIf(Compare(Int32, R(end), ssa.Lt, Const(blockSize)), short)
	w.findDifference(array, other, i, end, differ)
	w.Jump(alike)
	w.Bind(short)
	w.eachIndex(i, end, func() {
		w.Move(Int8, R(w.Result), byteOf(array, i))
		w.Move(Int8, R(w.Temp), byteOf(other, i))
		w.JumpIf(Compare(Int32, R(w.Result), ssa.Ne, R(w.Temp)), differ)
	})
	w.Bind(alike)
	w.Op(ssa.Sub, Int32, w.Result, length, R(otherLength))
	w.Return()
	w.Bind(differ)
	w.Move(Int8, R(w.Result), byteOf(array, i))
	w.Move(Int8, R(w.Temp), byteOf(other, i))
	w.Op(ssa.Sub, Int32, w.Result, w.Result, R(w.Temp))
	w.Return()
}

// indexOfByte is indexOfChar(byte[] value, int char, int from, int end). It looks at the start of a long range too.
func (w *stubWriter) indexOfByte() {
	array, char := w.Params[0], w.Params[1]
	from, end := w.Params[2], w.Params[3]
	nearEnd, address := w.temps[0], w.temps[1]
	method, blocksEnd := w.temps[2], w.temps[3]
	found, short := w.NewLabel(), w.NewLabel()
	w.JumpIf(Compare(Int32, R(char), ssa.Above, Const(math.MaxUint8)), w.decline)
	w.Op(ssa.Add, Int32, nearEnd, from, Const(mediumRange))
	w.lowerTo(nearEnd, end)
	w.declineUnlessWithin(array, from, nearEnd, mediumRange)
	w.toAddress(address, array)
	w.JumpIf(Compare(Int32, R(w.Temp), ssa.Lt, Const(blockSize)), short)

	w.Move(Int32, R(method), R(w.Result))
	w.Move(Int32, R(blocksEnd), R(nearEnd))
	w.lanewise(simd.Instr{Op: simd.Broadcast, Shape: blockOfBytes}, w.vector(1), char)
	w.findByte(from, blocksEnd, func() { w.markEqual(byteOf(address, from), w.vector(1)) }, found)
	w.Move(Int32, R(w.Result), R(method))
	w.Move(Int32, R(from), R(nearEnd))

	w.Bind(short)
	w.eachIndex(from, nearEnd, func() {
		w.Move(Int8, R(w.Temp), byteOf(address, from))
		w.JumpIf(Compare(Int32, R(w.Temp), ssa.Eq, R(char)), found)
	})
	w.JumpIf(Compare(Int32, R(from), ssa.Lt, R(end)), w.decline) // Go goes on from where this has got to
	w.returnConst(-1)
	w.Bind(found)
	w.returnValue(R(from))
}

// findNegative starts a stub of (byte[] bytes, int from, int count). It goes to found with the index that it returns
// at the first negative byte, or falls through.
func (w *stubWriter) findNegative(found Label) (index Reg) {
	array, from := w.Params[0], w.Params[1]
	end, i := w.temps[0], w.temps[1]
	short, none := w.NewLabel(), w.NewLabel()
	w.Op(ssa.Add, Int32, end, from, R(w.Params[2]))
	w.declineUnlessWithin(array, from, end, mediumRange)
	w.toAddress(array, array)
	w.Move(Int32, R(i), R(from))
	w.JumpIf(Compare(Int32, R(w.Temp), ssa.Lt, Const(blockSize)), short)
	w.findByte(i, end, func() {
		w.LoadVector(blockOfBytes, w.vector(0), byteOf(array, i), None)
		w.lanewise(simd.Instr{Op: simd.MaskBits, Shape: blockOfBytes}, w.Temp, w.vector(0))
	}, found)
	w.Jump(none)
	w.Bind(short)
	w.eachIndex(i, end, func() { w.JumpIf(AnyBits(Int8, byteOf(array, i), Const(0x80)), found) })
	w.Bind(none)
	return i
}

// hasNegatives is hasNegatives(byte[] bytes, int from, int count).
func (w *stubWriter) hasNegatives() {
	found := w.NewLabel()
	w.findNegative(found)
	w.returnConst(0)
	w.Bind(found)
	w.returnConst(1)
}

// countPositives is countPositives(byte[] bytes, int from, int count).
func (w *stubWriter) countPositives() {
	found := w.NewLabel()
	i := w.findNegative(found)
	w.returnValue(R(w.Params[2]))
	w.Bind(found)
	w.Op(ssa.Sub, Int32, w.Result, i, R(w.Params[1]))
	w.Return()
}

// bytesEqual is equals(byte[] value, byte[] other). It reads whole words, since the padding after an array is zero.
func (w *stubWriter) bytesEqual() {
	array, other := w.Params[0], w.Params[1]
	left := w.temps[0]
	equal, differ := w.NewLabel(), w.NewLabel()
	w.declineIfNull(array)
	w.declineIfNull(other)
	w.Move(Int32, R(left), w.field(array, heap.LengthOffset))
	w.JumpIf(Compare(Int32, R(left), ssa.Ne, w.field(other, heap.LengthOffset)), differ)
	w.JumpIf(IsZero(Int32, R(left)), equal)
	w.JumpIf(Compare(Int32, R(left), ssa.Above, Const(mediumRange)), w.decline)
	next := w.here()
	w.Move(Int64, R(w.Temp), w.field(array, heap.ArrayBase))
	w.JumpIf(Compare(Int64, R(w.Temp), ssa.Ne, w.field(other, heap.ArrayBase)), differ)
	w.Op(ssa.Add, Int32, array, array, Const(1)) // a reference counts in words
	w.Op(ssa.Add, Int32, other, other, Const(1))
	w.Op(ssa.Sub, Int32, left, left, Const(8))
	w.JumpIf(Compare(Int32, R(left), ssa.Gt, Const(0)), next)
	w.Bind(equal)
	w.returnConst(1)
	w.Bind(differ)
	w.returnConst(0)
}
