package vmd

import (
	"path/filepath"
	"testing"

	"govm/runtime/cc/cctest"
)

// TestForeignLinker runs scripts that have the Java sources beside them in $SOURCES, and sample.c built as $SAMPLE.
func TestForeignLinker(t *testing.T) {
	t.Parallel()
	sources, err := filepath.Abs("testdata/foreign")
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, sources, "SOURCES="+sources, "SAMPLE="+cctest.Compile(t, filepath.Join(sources, "sample.c")))
}
