package lower

import (
	"govm/gc/heap"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
	"govm/runtime/jit/ssa"
)

// These stubs serve the short Latin-1 strings, for which the way to Go's faster loops costs more than it saves.
const shortString = 16

// byteOf is an element of the byte array whose machine address is in a register.
func byteOf(array, index Reg) Operand { return Indexed(array, index, 1, heap.ArrayBase) }

// declineUnlessShort checks that the range from an index, or None for 0, up to end is short and within the array.
func (w *stubWriter) declineUnlessShort(array, from, end Reg) {
	w.declineIfNull(array)
	w.clearUpper(end)
	w.JumpIf(Compare(Int32, R(end), ssa.Above, w.field(array, heap.LengthOffset)), w.decline)
	count := end
	if from != None {
		count = w.Temp
		w.clearUpper(from)
		w.Op(ssa.Sub, Int64, count, end, R(from))
	}
	w.JumpIf(Compare(Int64, R(count), ssa.Above, Const(shortString)), w.decline)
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
	differ := w.NewLabel()
	w.Move(Int32, R(end), R(length))
	w.lowerTo(end, otherLength)
	w.declineUnlessShort(array, None, end)
	w.declineUnlessShort(other, None, end)
	w.toAddress(array, array)
	w.toAddress(other, other)
	w.Move(Int32, R(i), Const(0))
	w.eachIndex(i, end, func() {
		w.Move(Int8, R(w.Result), byteOf(array, i))
		w.Move(Int8, R(w.Temp), byteOf(other, i))
		w.JumpIf(Compare(Int32, R(w.Result), ssa.Ne, R(w.Temp)), differ)
	})
	w.Op(ssa.Sub, Int32, w.Result, length, R(otherLength))
	w.Return()
	w.Bind(differ)
	w.Op(ssa.Sub, Int32, w.Result, w.Result, R(w.Temp))
	w.Return()
}

// indexOfByte is indexOfChar(byte[] value, int char, int from, int end). It looks at the start of a long range too.
func (w *stubWriter) indexOfByte() {
	array, char := w.Params[0], w.Params[1]
	from, end := w.Params[2], w.Params[3]
	shortEnd, address := w.temps[0], w.temps[1]
	found := w.NewLabel()
	w.Op(ssa.Add, Int32, shortEnd, from, Const(shortString))
	w.lowerTo(shortEnd, end)
	w.declineUnlessShort(array, from, shortEnd)
	w.toAddress(address, array)
	w.eachIndex(from, shortEnd, func() {
		w.Move(Int8, R(w.Temp), byteOf(address, from))
		w.JumpIf(Compare(Int32, R(w.Temp), ssa.Eq, R(char)), found)
	})
	w.JumpIf(Compare(Int32, R(from), ssa.Lt, R(end)), w.decline) // Go goes on from where this has got to
	w.returnConst(-1)
	w.Bind(found)
	w.returnValue(R(from))
}

// shortRange starts a stub of (byte[] bytes, int from, int count). It turns the array into its machine address.
func (w *stubWriter) shortRange() (array, from, end Reg) {
	array, from = w.Params[0], w.Params[1]
	end = w.temps[0]
	w.Op(ssa.Add, Int32, end, from, R(w.Params[2]))
	w.declineUnlessShort(array, from, end)
	w.toAddress(array, array)
	return array, from, end
}

// hasNegatives is hasNegatives(byte[] bytes, int from, int count).
func (w *stubWriter) hasNegatives() {
	array, i, end := w.shortRange()
	w.Move(Int32, R(w.Result), Const(0))
	w.eachIndex(i, end, func() {
		w.Move(Int8, R(w.Temp), byteOf(array, i))
		w.Op(ssa.Or, Int32, w.Result, w.Result, R(w.Temp))
	})
	w.Op(ssa.Ushr, Int32, w.Result, w.Result, Const(7))
	w.Return()
}

// countPositives is countPositives(byte[] bytes, int from, int count).
func (w *stubWriter) countPositives() {
	array, from, end := w.shortRange()
	i, found := w.Result, w.NewLabel()
	w.Move(Int32, R(i), R(from))
	w.eachIndex(i, end, func() { w.JumpIf(AnyBits(Int8, byteOf(array, i), Const(0x80)), found) })
	w.Bind(found)
	w.Op(ssa.Sub, Int32, w.Result, i, R(from))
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
