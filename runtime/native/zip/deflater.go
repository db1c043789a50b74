package zip

import (
	"govm/runtime/native/sys"
	"govm/runtime/native/zip/zlib"
	"govm/runtime/vm"
)

var deflaters sys.Handles[zlib.Deflater]

func deflater(m vm.Methods) {
	m.Add("init(IIZ)J", func(t *vm.Thread, a vm.Args) vm.Value {
		z, err := zlib.NewDeflater(int(a.Int(0)), int(a.Int(1)), a.Bool(2))
		if err != nil {
			t.Throw(illegalArgument, "")
		}
		return vm.Long(deflaters.Add(z))
	})
	addSetDictionary(m, func(stream int64, dictionary []byte) error { return deflaters.Get(stream).SetDictionary(dictionary) })
	addCoders(m, "deflate", "II", func(t *vm.Thread, a vm.Args, out, in []byte, rest int) vm.Value {
		z, flush, settings := deflaters.Get(a.Long(1)), zlib.Flush(a.Int(rest)), int(a.Int(rest+1))
		if changed := settings&1 != 0; changed {
			written, read, done, err := z.Configure(out, in, settings>>3, settings>>1&3)
			t.Check(err)
			return progress(read, written, false, !done)
		}
		written, read := z.Deflate(out, in, flush)
		return progress(read, written, z.Finished(), false)
	})
	m.Add("getAdler(J)I", func(_ *vm.Thread, a vm.Args) vm.Value { return vm.Int(deflaters.Get(a.Long(0)).Adler()) })
	m.Add("reset(J)V", func(_ *vm.Thread, a vm.Args) vm.Value {
		deflaters.Get(a.Long(0)).Reset()
		return vm.Void
	})
	m.Add("end(J)V", func(_ *vm.Thread, a vm.Args) vm.Value {
		deflaters.Remove(a.Long(0)).Reset()
		return vm.Void
	})
}
