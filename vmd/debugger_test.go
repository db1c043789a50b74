package vmd

import (
	"path/filepath"
	"testing"
)

// TestDebugger runs scripts that have the Java sources beside them in $SOURCES.
func TestDebugger(t *testing.T) {
	t.Parallel()
	sources, err := filepath.Abs("testdata/debugger")
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, sources, "SOURCES="+sources)
}
