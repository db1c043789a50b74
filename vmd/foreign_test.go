package vmd

import (
	"testing"

	"govm/runtime/cc/cctest"
)

// TestForeignLinker runs scripts that have sample.c built as $SAMPLE.
func TestForeignLinker(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/foreign", "SAMPLE="+cctest.Compile(t, "testdata/foreign/sample.c"))
}
