package zip

import (
	"govm/runtime/env"
	"govm/runtime/native/sys"
	"govm/runtime/native/zip/zlib"
)

var (
	inflaters sys.Handles[zlib.Inflater]

	inputConsumed  = env.Field[int32]{Class: "java/util/zip/Inflater", Name: "inputConsumed"}
	outputConsumed = env.Field[int32]{Class: "java/util/zip/Inflater", Name: "outputConsumed"}
)

func inflater(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("init(Z)J", func(_ *env.Thread, a env.Args) env.Value {
		z := new(zlib.Inflater)
		z.Reset(a.Bool(0))
		return env.Long(inflaters.Add(z))
	})
	addSetDictionary(m, func(stream int64, dictionary []byte) error {
		return inflaters.Get(stream).SetDictionary(dictionary)
	})
	addCoders(m, "inflate", "", inflate)
	m.Add("getAdler(J)I", func(_ *env.Thread, a env.Args) env.Value {
		return env.Int(inflaters.Get(a.Long(0)).Adler())
	})
	m.Add("reset(J)V", func(_ *env.Thread, a env.Args) env.Value {
		z := inflaters.Get(a.Long(0))
		z.Reset(z.Raw())
		return env.Void
	})
	m.Add("end(J)V", func(_ *env.Thread, a env.Args) env.Value {
		inflaters.Remove(a.Long(0)).Reset(false)
		return env.Void
	})
}

// inflate cuts the input too, since a run of empty blocks takes time and gives no output.
func inflate(t *env.Thread, a env.Args, out, in cursor, _ int) env.Value {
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
