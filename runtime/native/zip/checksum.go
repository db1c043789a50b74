package zip

import (
	"govm/runtime/env"
	"govm/runtime/native/kernel/checksum"
	"govm/runtime/native/misc"
	"govm/runtime/native/sys"
)

// updater extends a sum.
type updater func(sum uint32, p []byte) uint32

// inPieces sums the bytes that view gives, which may move at each safepoint.
func (update updater) inPieces(t *env.Thread, sum uint32, view func() []byte) uint32 {
	data := view()
	if len(data) <= piece {
		return update(sum, data)
	}
	for from, to := range t.Pieces(len(data), piece) {
		sum = update(sum, view()[from:to])
	}
	return sum
}

func crc(m env.Methods) { addChecksum(m, "0", checksum.CRC32) }

func adler(m env.Methods) { addChecksum(m, "", checksum.Adler32) }

func addChecksum(m env.Methods, suffix string, update updater) {
	var everyByte [256]byte // a slice made per call would escape to Go's heap
	for i := range everyByte {
		everyByte[i] = byte(i)
	}
	m.Add("update(II)I", func(_ *env.Thread, a env.Args) env.Value {
		return env.Int(update(uint32(a.Int(0)), everyByte[uint8(a.Int(1)):][:1]))
	})
	m.Add("updateBytes"+suffix+"(I[BII)I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(update.inPieces(t, uint32(a.Int(0)), func() []byte { return sys.Span(t, a, 1) }))
	})
	m.Add("updateByteBuffer"+suffix+"(IJII)I", misc.Guarded(func(t *env.Thread, a env.Args) env.Value {
		data := sys.Memory(a.Long(1)+int64(a.Int(2)), int(a.Int(3)))
		return env.Int(update.inPieces(t, uint32(a.Int(0)), func() []byte { return data }))
	}))
}
