// Package need finds the outside programs that tests use. A test that lacks its program skips, but fails in CI.
// A program that is new here also needs a place in .ci/get-test-programs.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"govm/internal/must"
)

// Program returns the path of a program on the PATH.
func Program(t testing.TB, name, debianPackage string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name, debianPackage)
	}
	return path
}

// File makes sure of a file that a package installs.
func File(t testing.TB, path, debianPackage string) {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		missing(t, path, debianPackage)
	}
}

// VisualVMHeapLibrary returns the jar with which VisualVM reads heap dumps.
func VisualVMHeapLibrary(t testing.TB) string {
	t.Helper()
	bin := must.Get(filepath.EvalSymlinks(filepath.Dir(Program(t, "visualvm", "visualvm"))))
	jar := filepath.Join(bin, "../share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")
	File(t, jar, "visualvm")
	return jar
}

func missing(t testing.TB, what, debianPackage string) {
	t.Helper()
	stop := t.Skipf
	if os.Getenv("CI") == "true" {
		stop = t.Fatalf
	}
	stop("%s is not installed: it is in Debian's package %s", what, debianPackage)
}
