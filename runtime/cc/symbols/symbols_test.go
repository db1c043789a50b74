package symbols

import (
	"bytes"
	"debug/elf"
	"os"
	"slices"
	"testing"

	"govm/internal/must"
	"govm/runtime/cc/cctest"
)

func FuzzSearch(f *testing.F) {
	file := must.Get(os.ReadFile(cctest.Compile(f, "../testdata/sample.c")))
	all := must.Get(must.Get(elf.NewFile(bytes.NewReader(file))).Symbols())
	hidden := all[slices.IndexFunc(all, func(s elf.Symbol) bool { return s.Name == "hidden" })]
	if name, offset, _ := search(file, hidden.Value+2); name != "hidden" || offset != 2 {
		f.Errorf("found %s+%d", name, offset)
	}
	f.Add(file, hidden.Value)
	f.Add(file[:len(file)/2], hidden.Value)
	f.Fuzz(func(t *testing.T, file []byte, address uint64) {
		if name, _, _ := search(file, address); !bytes.Contains(file, []byte(name)) {
			t.Errorf("%q is not in the file", name)
		}
	})
}
