//go:build !cgo

package cc

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"govm/internal/must"
)

// A panic before Go's runtime has started would end every start with no message.
func FuzzFollowInterpreter(f *testing.F) {
	f.Add(must.Get(os.ReadFile("/bin/sh"))[:2048])
	program := filepath.Join(f.TempDir(), "program")
	own := loaderPath
	f.Cleanup(func() { loaderPath = own })
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := os.WriteFile(program, file, 0o600); err != nil {
			t.Fatal(err)
		}
		setPath(program, "")
		if followInterpreter() && !bytes.Contains(file, []byte(stringAt(addressOf(&loaderPath)))) {
			t.Errorf("%q is not in the file", stringAt(addressOf(&loaderPath)))
		}
	})
}
