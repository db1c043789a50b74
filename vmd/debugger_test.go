package vmd

import "testing"

func TestDebugger(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/debugger")
}
