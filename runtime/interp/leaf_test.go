package interp

import (
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// Run's speed rests on Go keeping its state in registers, which one call that is not inlined would end.
func TestRunIsALeafThatSpillsNothing(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the patterns are those of x86-64")
	}
	listing, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	run := regexp.MustCompile(`(?m)^govm/runtime/interp\.Run STEXT.*\n(\t.*\n)+`).Find(listing)
	if run == nil {
		t.Fatal("the listing has no Run")
	}
	for line := range strings.Lines(string(run)) {
		if strings.Contains(line, "\tCALL\t") && !strings.Contains(line, "runtime.panicBounds") ||
			strings.Contains(line, "(SP)") {
			t.Errorf("Run calls or spills:%s", line)
		}
	}
}
