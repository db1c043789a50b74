// Package zip holds the natives of java.util.zip.
//
// They work on arrays in place, in pieces with a safepoint between them, so a pause waits for one piece at most.
// A direct buffer may map a file that has shrunk, so the natives that take one are guarded.
package zip

import (
	"govm/runtime/env"
	"govm/runtime/native/misc"
	"govm/runtime/native/sys"
)

// Register adds the package's natives to the table.
func Register(table env.Natives) {
	table["java/util/zip/Inflater"] = inflater
	table["java/util/zip/Deflater"] = deflater
	table["java/util/zip/CRC32"] = crc
	table["java/util/zip/Adler32"] = adler
}

const illegalArgument = "java/lang/IllegalArgumentException"

// piece is how many bytes are summed or inflated between polls.
const piece = 128 << 10

// byteSource is one of the two ways in which Java hands over bytes.
type byteSource struct {
	name, descriptor string
	arguments        int
	view             func(t *env.Thread, a env.Args, first int) []byte
}

func byteSources() [2]byteSource {
	return [...]byteSource{
		{"Bytes", "[BII", 3, sys.Span},
		{"Buffer", "JI", 2, func(_ *env.Thread, a env.Args, i int) []byte {
			return sys.Memory(a.Long(i), int(a.Int(i+1)))
		}},
	}
}

// cursor goes through bytes that a native was passed.
type cursor struct {
	view func(t *env.Thread, a env.Args, first int) []byte
	// first is the index of their first argument, and done counts those that have been used.
	first, done int
}

// rest goes stale at a safepoint.
func (c cursor) rest(t *env.Thread, a env.Args) []byte { return c.view(t, a, c.first)[c.done:] }

// coder inflates or deflates from in to out. Its further arguments begin at the index rest.
type coder func(t *env.Thread, a env.Args, out, in cursor, rest int) env.Value

// addCoders adds a native for each way of passing the input and the output, which follow the receiver and
// the stream's handle. The arguments that more describes begin at the index rest.
func addCoders(m env.Methods, verb, more string, code coder) {
	for _, in := range byteSources() {
		for _, out := range byteSources() {
			method := verb + in.name + out.name + "(J" + in.descriptor + out.descriptor + more + ")J"
			m.Add(method, misc.Guarded(func(t *env.Thread, a env.Args) env.Value {
				target, source := cursor{view: out.view, first: 2 + in.arguments}, cursor{view: in.view, first: 2}
				return code(t, a, target, source, 2+in.arguments+out.arguments)
			}))
		}
	}
}

func addSetDictionary(m env.Methods, set func(stream int64, dictionary []byte) error) {
	for i, name := range []string{"setDictionary", "setDictionaryBuffer"} {
		way := byteSources()[i]
		m.Add(name+"(J"+way.descriptor+")V", misc.Guarded(func(t *env.Thread, a env.Args) env.Value {
			if setDictionary(t, a, way, set) != nil {
				t.Throw(illegalArgument, "")
			}
			return env.Void
		}))
	}
}

// setDictionary gives set a long dictionary as a copy, which it can sum while pauses go ahead.
func setDictionary(t *env.Thread, a env.Args, way byteSource, set func(int64, []byte) error) error {
	stream, dictionary := a.Long(0), way.view(t, a, 1)
	if len(dictionary) <= env.CopyPiece {
		return set(stream, dictionary)
	}
	copied := sys.NewBuffer(t, len(dictionary))
	defer copied.Free()
	for from, to := range t.Pieces(len(copied), env.CopyPiece) {
		copy(copied[from:to], way.view(t, a, 1)[from:])
	}
	var err error
	t.Blocked(func() { err = set(stream, copied) })
	return err
}

// progress packs a call's outcome. What waits is a dictionary for an inflater, and new settings for a deflater.
func progress(read, written int, finished, waits bool) env.Value {
	return env.Long(read) | env.Long(written)<<31 | env.Bool(finished)<<62 | env.Bool(waits)<<63
}
