package misc

import (
	"math/bits"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/kernel/text"
)

// unsafeBulk adds Unsafe's fills and copies. They poll between pieces, so they find their addresses anew for each.
func unsafeBulk(m env.Methods) {
	m.Add("setMemory0(Ljava/lang/Object;JJB)V", Guarded(setMemory))
	m.Add("copyMemory0(Ljava/lang/Object;JLjava/lang/Object;JJ)V", Guarded(copyMemory))
	m.Add("copySwapMemory0(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", Guarded(copySwapMemory))
}

// Range views a part of the memory that Address names. It goes stale at a safepoint.
func Range(a env.Args, index, from, to int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(Address(a, index), from)), to-from)
}

func setMemory(t *env.Thread, a env.Args) env.Value {
	value := byte(a.Int(4))
	for from, to := range t.Pieces(int(a.Long(3)), env.CopyPiece) {
		target := Range(a, 1, from, to)
		if value == 0 {
			clear(target)
			continue
		}
		target[0] = value
		for filled := 1; filled < len(target); {
			filled += copy(target[filled:], target[:filled])
		}
	}
	return env.Void
}

// copyMemory keeps whole the largest units to which both ends and the size are aligned.
func copyMemory(t *env.Thread, a env.Args) env.Value {
	size := int(a.Long(5))
	source, target := uintptr(Address(a, 1)), uintptr(Address(a, 3))
	unit := uintptr(1) << bits.TrailingZeros(uint(source|target|uintptr(size)|8))
	backwards := target-source < uintptr(size)
	for from, to := range t.Pieces(size, env.CopyPiece) {
		if backwards {
			from, to = size-to, size-from
		}
		heap.CopyWhole(unsafe.Add(Address(a, 3), from), unsafe.Add(Address(a, 1), from), uintptr(to-from), unit)
	}
	return env.Void
}

func copySwapMemory(t *env.Thread, a env.Args) env.Value {
	const piece = env.CopyPiece / 8
	copyMemory(t, a)
	for from, to := range t.Pieces(int(a.Long(5)), piece) {
		text.SwapBytes(Range(a, 3, from, to), int(a.Long(6)))
	}
	return env.Void
}
