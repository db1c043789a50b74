package zip

import (
	"govm/runtime/env"
	"govm/runtime/native/sys"
	"govm/runtime/native/zip/zlib"
)

var deflaters sys.Handles[zlib.Deflater]

func deflater(m env.Methods) {
	m.Add("init(IIZ)J", func(t *env.Thread, a env.Args) env.Value {
		z, err := zlib.NewDeflater(int(a.Int(0)), int(a.Int(1)), a.Bool(2))
		if err != nil {
			t.Throw(illegalArgument, "")
		}
		return env.Long(deflaters.Add(z))
	})
	addSetDictionary(m, func(stream int64, dictionary []byte) error {
		return deflaters.Get(stream).SetDictionary(dictionary)
	})
	addCoders(m, "deflate", "II", deflate)
	m.Add("getAdler(J)I", func(_ *env.Thread, a env.Args) env.Value {
		return env.Int(deflaters.Get(a.Long(0)).Adler())
	})
	m.Add("reset(J)V", func(_ *env.Thread, a env.Args) env.Value {
		deflaters.Get(a.Long(0)).Reset()
		return env.Void
	})
	m.Add("end(J)V", func(_ *env.Thread, a env.Args) env.Value {
		deflaters.Remove(a.Long(0)).Reset()
		return env.Void
	})
}

func deflate(t *env.Thread, a env.Args, out, in cursor, rest int) env.Value {
	z := deflaters.Get(a.Long(1))
	flush := zlib.Flush(a.Int(rest))
	settings := int(a.Int(rest + 1))
	changed := settings&1 != 0
	level, strategy := settings>>3, settings>>1&3
	if !changed || z.IsChange(level, strategy) {
		deflateAhead(t, a, z, &out, &in)
	}
	if changed {
		written, read, done, err := z.Configure(out.rest(t, a), in.rest(t, a), level, strategy)
		t.Check(err)
		return progress(in.done+read, out.done+written, false, !done)
	}
	written, read := z.Deflate(out.rest(t, a), in.rest(t, a), flush)
	return progress(in.done+read, out.done+written, z.Finished(), false)
}

// deflateAhead compresses until one piece of the input is left, or the stream takes no more.
func deflateAhead(t *env.Thread, a env.Args, z *zlib.Deflater, out, in *cursor) {
	const piece = 32 << 10 // the compressor searches so much in one go anyway
	for len(in.rest(t, a)) > piece {
		written, read := z.Deflate(out.rest(t, a), in.rest(t, a)[:piece], zlib.NoFlush)
		out.done += written
		in.done += read
		if read < piece {
			return
		}
		t.PollInNative()
	}
}
