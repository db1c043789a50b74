package libjvm

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"govm/internal/must"
	"govm/runtime/cc/cctest"
)

// Needed reads the very files that the loader has refused.
func FuzzImports(f *testing.F) {
	small := []string{"-s", "-nostartfiles", "-Wl,-z,noseparate-code,-z,norelro,--no-as-needed"}
	path := cctest.Compile(f, "testdata/user.c", small...)
	if !slices.Contains(importsOf(path), "JVM_Answer") || len(Needed(path)) == 0 {
		f.Errorf("found %q in %q", importsOf(path), Needed(path))
	}
	f.Add(must.Get(os.ReadFile(path)))
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		names := slices.Concat(importsOf(path), Needed(path))
		if len(names) > 0 && !bytes.Contains(file, []byte("ELF")) {
			t.Errorf("what is no library imports %q", names)
		}
	})
}
