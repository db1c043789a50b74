// Package zip holds the natives of java.util.zip.
//
// They work on arrays in place, without a safepoint, so a pause waits for the call in hand.
// A direct buffer may map a file that has shrunk, so the natives that take one are guarded.
package zip

import (
	"govm/runtime/native/misc"
	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

// Register adds the package's natives to the table.
func Register(table vm.Natives) {
	table["java/util/zip/Inflater"] = inflater
	table["java/util/zip/Deflater"] = deflater
	table["java/util/zip/CRC32"] = crc
	table["java/util/zip/CRC32C"] = crcCastagnoli
	table["java/util/zip/Adler32"] = adler
}

const illegalArgument = "java/lang/IllegalArgumentException"

// passing is one of the two ways in which Java hands over bytes.
type passing struct {
	name, descriptor string
	arguments        int
	view             func(t *vm.Thread, a vm.Args, first int) []byte
}

func passings() [2]passing {
	return [...]passing{
		{"Bytes", "[BII", 3, sys.Span},
		{"Buffer", "JI", 2, func(_ *vm.Thread, a vm.Args, i int) []byte { return sys.Memory(a.Long(i), int(a.Int(i+1))) }},
	}
}

// addCoders adds a native for each way of passing the input and the output, which follow the receiver and
// the stream's handle. The arguments that more describes begin at the index rest.
func addCoders(m vm.Methods, verb, more string, code func(t *vm.Thread, a vm.Args, out, in []byte, rest int) vm.Value) {
	for _, in := range passings() {
		for _, out := range passings() {
			m.Add(verb+in.name+out.name+"(J"+in.descriptor+out.descriptor+more+")J", misc.Guarded(func(t *vm.Thread, a vm.Args) vm.Value {
				return code(t, a, out.view(t, a, 2+in.arguments), in.view(t, a, 2), 2+in.arguments+out.arguments)
			}))
		}
	}
}

func addSetDictionary(m vm.Methods, set func(stream int64, dictionary []byte) error) {
	for i, name := range []string{"setDictionary", "setDictionaryBuffer"} {
		way := passings()[i]
		m.Add(name+"(J"+way.descriptor+")V", misc.Guarded(func(t *vm.Thread, a vm.Args) vm.Value {
			if set(a.Long(0), way.view(t, a, 1)) != nil {
				t.Throw(illegalArgument, "")
			}
			return vm.Void
		}))
	}
}

// progress packs a call's outcome. What waits is a dictionary for an inflater, and new settings for a deflater.
func progress(read, written int, finished, waits bool) vm.Value {
	return vm.Long(read) | vm.Long(written)<<31 | vm.Bool(finished)<<62 | vm.Bool(waits)<<63
}
