package gclog

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"govm/internal/must"
)

func TestAFullDiskIsNamedOnceAndLeavesAMark(t *testing.T) {
	var warnings []string
	warn := func(_, message string) { warnings = append(warnings, message) }
	f := &logFile{path: filepath.Join(t.TempDir(), "gc.log"), warn: warn}
	must.Succeed(f.open())
	disk, full := f.file, must.Get(os.OpenFile("/dev/full", os.O_WRONLY, 0))
	defer full.Close()
	for i, file := range []*os.File{disk, full, full, disk, disk} {
		f.file = file
		must.Get(fmt.Fprintln(f, "line", i))
	}
	const want = "line 0\n\n(14 bytes of this log could not be written)\nline 3\nline 4\n"
	if got := string(must.Get(os.ReadFile(f.path))); got != want {
		t.Errorf("the log is %q, want %q", got, want)
	}
	if got := fmt.Sprint(warnings); got != "[write /dev/full: no space left on device; the program goes on]" {
		t.Errorf("the warnings are %s", got)
	}
}
