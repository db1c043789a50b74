package zip

import (
	"hash/crc32"

	"govm/gc/heap"
	"govm/runtime/native/misc"
	"govm/runtime/native/sys"
	"govm/runtime/native/zip/zlib"
	"govm/runtime/vm"
)

func crc(m vm.Methods) {
	addChecksum(m, "0", func(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) })
}

func adler(m vm.Methods) { addChecksum(m, "", zlib.Adler32) }

func addChecksum(m vm.Methods, suffix string, update func(uint32, []byte) uint32) {
	var everyByte [256]byte // a slice made per call would escape to Go's heap
	for i := range everyByte {
		everyByte[i] = byte(i)
	}
	m.Add("update(II)I", func(_ *vm.Thread, a vm.Args) vm.Value {
		return vm.Int(update(uint32(a.Int(0)), everyByte[uint8(a.Int(1)):][:1]))
	})
	m.Add("updateBytes"+suffix+"(I[BII)I", func(t *vm.Thread, a vm.Args) vm.Value {
		return vm.Int(update(uint32(a.Int(0)), sys.Span(t, a, 1)))
	})
	m.Add("updateByteBuffer"+suffix+"(IJII)I", misc.Guarded(func(_ *vm.Thread, a vm.Args) vm.Value {
		return vm.Int(update(uint32(a.Int(0)), sys.Memory(a.Long(1)+int64(a.Int(2)), int(a.Int(3)))))
	}))
}

// crcCastagnoli replaces Java loops, which take an end rather than a length and keep the sum inverted.
func crcCastagnoli(m vm.Methods) {
	table := crc32.MakeTable(crc32.Castagnoli)
	update := func(a vm.Args, p []byte) vm.Value {
		return vm.Int(^crc32.Update(^uint32(a.Int(0)), table, p[a.Int(2):]))
	}
	m.StandIn("updateBytes(I[BII)I", func(_ *vm.Thread, a vm.Args) vm.Value {
		return update(a, heap.Elements[byte](a.Ref(1))[:a.Int(3)])
	})
	m.StandIn("updateDirectByteBuffer(IJII)I", misc.Guarded(func(_ *vm.Thread, a vm.Args) vm.Value {
		return update(a, sys.Memory(a.Long(1), int(a.Int(3))))
	}))
}
