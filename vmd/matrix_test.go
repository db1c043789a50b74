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

// TestMatrix runs this JDK's rows. With GOVM_FULL every program runs in every row; else a few programs share them out.
func TestMatrix(t *testing.T) {
	t.Parallel()
	modes := matrixModes(t)
	if os.Getenv("GOVM_FULL") != "" {
		for _, folder := range must.Get(filepath.Glob("testdata/programs/*")) {
			t.Run(filepath.Base(folder), func(t *testing.T) { vmtest.Compare(t, folder, modes...) })
		}
		return
	}
	// The second folder starts from the other end, so that even the 18 rows of a lone JDK all get a program.
	backwards := slices.Clone(modes)
	slices.Reverse(backwards)
	t.Run("core", func(t *testing.T) { vmtest.CompareInTurn(t, "testdata/programs/core", modes...) })
	t.Run("dynamic", func(t *testing.T) { vmtest.CompareInTurn(t, "testdata/programs/dynamic", backwards...) })
}

// matrixModes returns the rows that fall to this JDK among the installed ones.
func matrixModes(t *testing.T) (modes []vmtest.Mode) {
	homes := must.Get(exec.Command("../.ci/find-jdk", "--all").Output())
	installed := strings.Split(strings.TrimSpace(string(homes)), "\n")
	features := make([]int, len(installed))
	for i, home := range installed {
		features[i] = must.Get(launcher.FindJDK(func(string) string { return home })).Feature
	}
	slices.Sort(features)
	for _, row := range pairwise(len(features)) {
		if flags := []string{row.collector, row.execution, row.boot}; features[row.jdk] == vmtest.Open(t).JDK.Feature {
			modes = append(modes, vmtest.Mode{Name: strings.Join(flags, ""), Flags: flags, TimeFactor: 10})
		}
	}
	return modes
}
