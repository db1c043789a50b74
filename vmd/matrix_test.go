package vmd

import (
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/internal/need"
	"govm/vmd/launcher"
	"govm/vmd/vmtest"
)

var everywhere = flag.Bool("everywhere", false, "under GOVM_FULL, run every program in every row of the matrix")

// TestMatrix runs this JDK's rows, and compares each run with a plain one of java. Each row gets one program, and under
// GOVM_FULL a share of them all.
func TestMatrix(t *testing.T) {
	t.Parallel()
	w, rows := vmtest.Open(t), rowsOfThisJDK(t)
	companions := buildCompanions(t)
	if !need.IsFull() {
		programs := must.Get(w.Load("testdata/programs/dynamic"))
		for i, r := range rows {
			mode := r.mode(companions)
			if r[executionAxis] == compiled { // compiling a companion's share of the library takes many seconds
				mode = row{r[collectorAxis], compiled, r[bootAxis]}.mode(companions)
			}
			vmtest.CompareProgram(t, programs[(i+w.JDK.Feature)%len(programs)], mode)
		}
		return
	}
	turn := w.JDK.Feature // so that the JDKs leave out different programs
	for _, folder := range must.Get(filepath.Glob("testdata/programs/*")) {
		for _, program := range must.Get(w.Load(folder)) {
			modes := convert(shareOf(rows, turn), func(r row) vmtest.Mode { return r.mode(companions) })
			vmtest.CompareProgram(t, program, modes...)
			turn++
		}
	}
}

// shareOf returns the rows for the program whose turn it is. A slower mode of execution gets fewer programs.
func shareOf(rows []row, turn int) (share []row) {
	if *everywhere {
		return rows
	}
	for execution, stride := range []int{mixed: 1, interpreted: 2, compiled: 5} {
		alike := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r[executionAxis] != execution })
		if turn%stride == 0 {
			share = append(share, alike[turn/stride%len(alike)])
		}
	}
	return share
}

// rowsOfThisJDK returns the rows that fall to this JDK among the installed ones.
func rowsOfThisJDK(t *testing.T) []row {
	feature := vmtest.Open(t).JDK.Feature
	features := []int{feature}
	for home := range strings.Lines(string(must.Get(exec.Command("../.ci/find-jdk", "--all").Output()))) {
		jdk := must.Get(launcher.FindJDK(func(string) string { return strings.TrimSpace(home) }))
		features = append(features, jdk.Feature)
	}
	slices.Sort(features)
	features = slices.Compact(features)
	jdks := min(len(features), mostJDKs)
	return slices.DeleteFunc(pairwise(jdks), func(r row) bool {
		return r[jdkAxis] != slices.Index(features, feature)%jdks
	})
}

func (r row) mode(c companions) vmtest.Mode {
	flags := []string{
		"-XX:+Use" + collectorNames()[r[collectorAxis]] + "GC",
		[]string{interpreted: "-Xint", mixed: "-Xmixed", compiled: "-Xcomp"}[r[executionAxis]],
		[]string{withSnapshot: "-Xshare:on", withoutCache: "-Xshare:off"}[r[bootAxis]],
	}
	mode := vmtest.Mode{Name: strings.Join(flags, ""), Flags: flags, TimeFactor: 10, ColdAndWarm: r.savesCode()}
	add := func(axis, choice int, name string, options []string) {
		if r[axis] == choice {
			mode.Name += "," + name
			mode.Flags = append(mode.Flags, options...)
		}
	}
	add(agentAxis, 1, "agent", c.retransformer)
	add(debuggerAxis, 1, "breakpoints", c.breaker)
	add(debuggerAxis, 2, "locals", c.breakerWithLocals)
	add(callsOfCAxis, 1, "C", c.callerOfC)
	if r[recorderAxis] == 1 { // which changes some of the library's classes
		mode.Name += ",recorder"
		mode.Noticeable = c.recorder
	}
	return mode
}
