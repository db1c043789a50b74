package zip

import (
	"govm/runtime/native/sys"
	"govm/runtime/native/zip/zlib"
	"govm/runtime/vm"
)

var (
	inflaters sys.Handles[zlib.Inflater]

	inputConsumed  = vm.Field[int32]{Class: "java/util/zip/Inflater", Name: "inputConsumed"}
	outputConsumed = vm.Field[int32]{Class: "java/util/zip/Inflater", Name: "outputConsumed"}
)

func inflater(m vm.Methods) {
	m.Empty("initIDs()V")
	m.Add("init(Z)J", func(_ *vm.Thread, a vm.Args) vm.Value {
		z := new(zlib.Inflater)
		z.Reset(a.Bool(0))
		return vm.Long(inflaters.Add(z))
	})
	addSetDictionary(m, func(stream int64, dictionary []byte) error { return inflaters.Get(stream).SetDictionary(dictionary) })
	addCoders(m, "inflate", "", inflate)
	m.Add("getAdler(J)I", func(_ *vm.Thread, a vm.Args) vm.Value { return vm.Int(inflaters.Get(a.Long(0)).Adler()) })
	m.Add("reset(J)V", func(_ *vm.Thread, a vm.Args) vm.Value {
		z := inflaters.Get(a.Long(0))
		z.Reset(z.Raw())
		return vm.Void
	})
	m.Add("end(J)V", func(_ *vm.Thread, a vm.Args) vm.Value {
		inflaters.Remove(a.Long(0)).Reset(false)
		return vm.Void
	})
}

// inflate cuts the input too, since a run of empty blocks takes time and gives no output.
func inflate(t *vm.Thread, a vm.Args, out, in cursor, _ int) vm.Value {
	z := inflaters.Get(a.Long(1))
	for {
		target, source := out.rest(t, a), in.rest(t, a)
		written, read, err := z.Inflate(target[:min(len(target), piece)], source[:min(len(source), piece)])
		out.done += written
		in.done += read
		if err != nil {
			*inputConsumed.At(a.Ref(0)), *outputConsumed.At(a.Ref(0)) = int32(in.done), int32(out.done)
			t.Throw("java/util/zip/DataFormatException", err.Error())
		}
		if max(len(target), len(source)) <= piece || written+read == 0 || z.Finished() {
			return progress(in.done, out.done, z.Finished(), z.NeedsDictionary())
		}
		t.PollInNative()
	}
}
