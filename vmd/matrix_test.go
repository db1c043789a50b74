package vmd

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/vmd/launcher"
	"govm/vmd/vmtest"
)

// setting is one row of the matrix.
type setting struct {
	collector, execution, boot string
	jdk                        int
}

// pairwise returns 18 settings among which every two choices meet, for up to three JDKs.
func pairwise(jdks int) (rows []setting) {
	for c, collector := range collectorNames() {
		for e, execution := range [...]string{"-Xint", "-Xmixed", "-Xcomp"} {
			boot := [...]string{"-Xshare:on", "-Xshare:off"}[(c/3+e)%2]
			rows = append(rows, setting{"-XX:+Use" + collector + "GC", execution, boot, (c + e) % jdks})
		}
	}
	return rows
}

func TestTheMatrixHasEveryPair(t *testing.T) {
	for jdks := 1; jdks <= 3; jdks++ {
		pairs := make(map[[2]string]bool)
		for _, row := range pairwise(jdks) {
			choices := [...]string{row.collector, row.execution, row.boot, fmt.Sprint(row.jdk)}
			for i, first := range choices {
				for _, second := range choices[i+1:] {
					pairs[[2]string{first, second}] = true
				}
			}
		}
		if want := 6*3 + 6*2 + 3*2 + (6+3+2)*jdks; len(pairs) != want {
			t.Errorf("with %d JDKs there are %d pairs, want %d", jdks, len(pairs), want)
		}
	}
}

// TestMatrix runs all the programs in this JDK's rows. `make test-full` runs it on each JDK.
func TestMatrix(t *testing.T) {
	if os.Getenv("GOVM_FULL") == "" {
		t.Skip("make test-full runs this")
	}
	installed := strings.Split(strings.TrimSpace(string(must.Get(exec.Command("../.ci/find-jdk", "--all").Output()))), "\n")
	features := make([]int, len(installed))
	for i, home := range installed {
		features[i] = must.Get(launcher.FindJDK(func(string) string { return home })).Feature
	}
	slices.Sort(features)
	var modes []vmtest.Mode
	for _, row := range pairwise(len(features)) {
		if flags := []string{row.collector, row.execution, row.boot}; features[row.jdk] == vmtest.Open(t).JDK.Feature {
			modes = append(modes, vmtest.Mode{Name: strings.Join(flags, ""), Flags: flags, Patience: 10})
		}
	}
	for _, folder := range must.Get(filepath.Glob("testdata/programs/*")) {
		t.Run(filepath.Base(folder), func(t *testing.T) { vmtest.Compare(t, folder, modes...) })
	}
}
