package vmd

import (
	"path/filepath"
	"testing"

	"govm/internal/must"
	"govm/vmd/vmtest"
)

// TestEachCollector is patient enough for an emulator. `make test-arm64` runs a sample of it.
func TestEachCollector(t *testing.T) {
	var modes []vmtest.Mode
	for _, name := range collectorNames() {
		modes = append(modes, vmtest.Mode{Name: name, Flags: []string{"-XX:+Use" + name + "GC"}, TimeFactor: 10})
	}
	for _, folder := range must.Get(filepath.Glob("testdata/programs/*")) {
		t.Run(filepath.Base(folder), func(t *testing.T) { vmtest.Compare(t, folder, modes...) })
	}
}
