package intrinsics

import (
	"govm/runtime/env"
	"govm/runtime/native/kernel/checksum"
	"govm/runtime/native/misc"
	"govm/runtime/native/sys"
)

// The library's loops for CRC32C take an end rather than a length, and keep the sum inverted.

func castagnoliOfArray(t *env.Thread, a env.Args) (env.Value, bool) {
	sum, data := ^uint32(a.Int(0)), whole[byte](a, 1).part(a.Int(2), a.Int(3)-a.Int(2))
	if data.invalid() {
		return declined()
	}
	for from, to := range pieces(t, data.length) {
		sum = checksum.CRC32C(sum, data.view(from, to))
	}
	return env.Int(^sum), true
}

func castagnoliOfMemory() env.Intrinsic {
	update := misc.Guarded(castagnoliUnguarded)
	return func(t *env.Thread, a env.Args) (env.Value, bool) { return update(t, a), true }
}

func castagnoliUnguarded(t *env.Thread, a env.Args) env.Value {
	sum, data := ^uint32(a.Int(0)), sys.Memory(a.Long(1), int(a.Int(3)))[a.Int(2):]
	for from, to := range pieces(t, len(data)) {
		sum = checksum.CRC32C(sum, data[from:to])
	}
	return env.Int(^sum)
}
