package vmd

import (
	"os"
	"path/filepath"
	"testing"

	"govm/internal/need"
	"govm/vmd/vmtest"
)

// TestPrograms compares govmd with java. To run one: go test ./vmd -run TestPrograms/core/Switches/plain
func TestPrograms(t *testing.T) {
	const folder = "testdata/programs"
	groups, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range groups {
		t.Run(group.Name(), func(t *testing.T) {
			t.Parallel()
			modes := []vmtest.Mode{vmtest.Plain()}
			// The other groups allocate by the gigabyte, which would take millions of collections.
			if group.Name() == "core" || group.Name() == "dynamic" {
				modes = append(modes, vmtest.NoSnapshot(), vmtest.Stress())
			}
			if group.Name() == "standins" {
				modes = append(modes, vmtest.Mode{Name: "bytecode", Flags: []string{"-XX:-UseStandIns"}, TimeFactor: 2},
					vmtest.Mode{
						Name: "compiled", Flags: []string{"-Xbatch", "-XX:CompileThreshold=100"}, TimeFactor: 2,
					},
					vmtest.Mode{Name: "moving", Flags: []string{"-Xmn1m"}, TimeFactor: 2})
			}
			if group.Name() == "modern" {
				eager := []string{"-XX:CompileThreshold=100", "-XX:+UseZGC", "-Xmx64m"}
				modes = append(modes,
					vmtest.Mode{Name: "eager", Flags: eager, TimeFactor: 2},
					vmtest.Mode{Name: "moving", Flags: []string{"-Xint", "-XX:+UseSerialGC", "-Xmn1m"}, TimeFactor: 2})
			}
			if group.Name() == "hot" {
				modes = append(modes, compiling("eager", "-Xcomp"))
				for _, name := range collectorNames() {
					if (name == "ParNew" || name == "Parallel") && !need.IsFull() {
						continue // their compiled code is Serial's
					}
					flags := "-Xbatch -XX:CompileThreshold=200 -Xmx64m -XX:+Use" + name + "GC"
					modes = append(modes, compiling(name, flags))
				}
			}
			vmtest.Compare(t, filepath.Join(folder, group.Name()), modes...)
		})
	}
}
