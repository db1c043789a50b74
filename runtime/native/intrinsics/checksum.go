package intrinsics

import (
	"hash/crc32"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/misc"
	"govm/runtime/native/sys"
)

// The library's loops for CRC32C take an end rather than a length, and keep the sum inverted.

func castagnoliOfArray(t *env.Thread, a env.Args) (env.Value, bool) {
	table := crc32.MakeTable(crc32.Castagnoli)
	sum, start := ^uint32(a.Int(0)), int(a.Int(2))
	for from, to := range pieces(t, int(a.Int(3))-start) {
		sum = crc32.Update(sum, table, heap.Elements[byte](a.Ref(1))[start+from:start+to])
	}
	return env.Int(^sum), true
}

func castagnoliOfMemory() env.Intrinsic {
	update := misc.Guarded(castagnoliUnguarded)
	return func(t *env.Thread, a env.Args) (env.Value, bool) { return update(t, a), true }
}

func castagnoliUnguarded(t *env.Thread, a env.Args) env.Value {
	table := crc32.MakeTable(crc32.Castagnoli)
	sum, data := ^uint32(a.Int(0)), sys.Memory(a.Long(1), int(a.Int(3)))[a.Int(2):]
	for from, to := range pieces(t, len(data)) {
		sum = crc32.Update(sum, table, data[from:to])
	}
	return env.Int(^sum)
}
