package vmd

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"govm/internal/must"
	"govm/internal/need"
	"govm/runtime/classfile/classtest"
	"govm/vmd/vmtest"
	"govm/vmd/vmtest/mutants"
)

var mutantCount = flag.Uint64("mutants", 0, "how many mutated classes to run, from -seed on")

// TestMutants runs bytecode that no compiler would make on java's interpreter and on govmd. To keep one class:
// go test ./vmd -run TestMutants -seed 1234 -mutants 1 -artifacts
func TestMutants(t *testing.T) {
	t.Parallel()
	count := *mutantCount
	if count == 0 {
		count = 200
		if need.IsFull() {
			count = 1000
		}
	}
	var batch []byte
	folder := t.ArtifactDir()
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		class := mutants.Class(seed)
		batch = append(batch, classtest.Bytes(seed, uint32(len(class)), class)...)
		if count == 1 {
			must.Succeed(os.WriteFile(filepath.Join(folder, "T.class"), class, 0o600))
		}
	}
	writeSources(t, folder, map[string]string{"Mutant": mutants.Driver})
	w := vmtest.Open(t)
	program := must.Get(w.Load(folder))[0]
	program.Args = []string{filepath.Join(folder, "mutants")}
	program.Timeout = time.Minute + time.Duration(count)*time.Second/10
	must.Succeed(os.WriteFile(program.Args[0], batch, 0o600))

	// HotSpot's collectors give up on some of these frames, so it runs without one.
	want := must.Get(w.Run(t.Context(), program, w.JDKTool("java"),
		"-Xint", "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xmx4g", "-Xlog:disable"))
	if want.Status != 0 {
		t.Fatalf("java ended with status %d: %s", want.Status, want.Stderr)
	}
	const checked = " -XX:+VerifyHeap -Xmx32m -XX:GCStressInterval=3001"
	for _, mode := range []vmtest.Mode{
		compiling("interpreted", "-Xint -XX:+UseSerialGC"+checked),
		compiling("eager", "-Xcomp -XX:+UseSerialGC"+checked),
		compiling("profiled", "-Xbatch -XX:CompileThreshold=20 -XX:+UseG1GC -Xmx32m"),
		compiling("Z", "-Xcomp -XX:-TieredCompilation -XX:+UseZGC -Xmx32m"),
	} {
		t.Run(mode.Name, func(t *testing.T) {
			got := must.Get(w.Run(t.Context(), program, w.Command("govmd"), mode.Flags...))
			compareOutcomes(t, strings.Split(got.Stdout, "\n"), strings.Split(want.Stdout, "\n"))
			refused := strings.Count(got.Stdout+want.Stdout, "refused")
			if got.Status != 0 || refused > 2+int(count/3) {
				t.Errorf("%d refusals, and exit status %d:\n%.3000s", refused, got.Status, got.Stderr)
			}
		})
	}
}

// compareOutcomes reports the first round of each mutant that went wrong.
func compareOutcomes(t *testing.T, got, want []string) {
	for i := range min(len(got), len(want)) {
		rounds, wanted := strings.Fields(got[i]+" end"), strings.Fields(want[i]+" end")
		// Which of several faults a verifier meets first, and which classes it loads on the way, is not compared here.
		if slices.Equal(rounds, wanted) || slices.Contains(rounds, "refused") || slices.Contains(wanted, "refused") {
			continue
		}
		at := 0
		for rounds[at] == wanted[at] {
			at++
		}
		t.Errorf("seed %s, round %d: got %s, want %s", wanted[0], at-1, rounds[at], wanted[at])
	}
}
