// Package cctest compiles the C libraries of tests.
package cctest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"govm/internal/need"
)

// Compile makes a shared library of a C file, with $CC or else gcc, and returns its path.
func Compile(t testing.TB, source string, options ...string) string {
	t.Helper()
	compiler := need.Program(t, cmp.Or(os.Getenv("CC"), "gcc"), "gcc")
	library := filepath.Join(t.TempDir(), "lib"+strings.TrimSuffix(filepath.Base(source), ".c")+".so")
	arguments := append([]string{"-shared", "-fPIC", "-O1", "-pthread", "-o", library, source}, options...)
	if output, err := exec.Command(compiler, arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", source, err, output)
	}
	return library
}
