package vmtest

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var buildOnce = sync.OnceValues(Build)

// Open returns the workspace, which one process builds once.
func Open(t testing.TB) *Workspace {
	t.Helper()
	w, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// Mode is a way to run govmd.
type Mode struct {
	Name  string
	Flags []string
	// TimeFactor multiplies the time that a program is allowed.
	TimeFactor int
}

// Plain is govmd with no flags.
func Plain() Mode { return Mode{Name: "plain", TimeFactor: 1} }

// NoSnapshot starts without the start-up snapshot.
func NoSnapshot() Mode { return Mode{"nosnapshot", []string{"-Xshare:off"}, 1} }

// Stress collects at least every 1,000 allocations, and poisons what it frees.
func Stress() Mode { return Mode{"stress", []string{"-XX:GCStressInterval=1000"}, 5} }

// Compare runs each program of a folder once on java, and on govmd in each mode, as parallel subtests named
// Program/mode. The exit status and the output must be the same.
func Compare(t *testing.T, folder string, modes ...Mode) {
	t.Helper()
	compare(t, folder, func(int) []Mode { return modes })
}

// CompareInTurn is Compare with one mode for each program: they take the modes in turn.
func CompareInTurn(t *testing.T, folder string, modes ...Mode) {
	t.Helper()
	compare(t, folder, func(program int) []Mode { return []Mode{modes[program%len(modes)]} })
}

func compare(t *testing.T, folder string, modesOf func(program int) []Mode) {
	t.Helper()
	w := Open(t)
	programs, err := w.Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range programs {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			want, err := w.Run(t.Context(), p, w.JDKTool("java"))
			if err != nil {
				t.Fatal(err)
			}
			for _, mode := range modesOf(i) {
				t.Run(mode.Name, func(t *testing.T) { w.expect(t, p, mode, want) })
			}
		})
	}
}

func choosesCollector(flag string) bool {
	return strings.HasPrefix(flag, "-XX:+Use") && strings.HasSuffix(flag, "GC")
}

func (w *Workspace) expect(t *testing.T, p Program, mode Mode, want Result) {
	p.Timeout *= time.Duration(mode.TimeFactor)
	flags := mode.Flags
	if slices.ContainsFunc(p.Flags, choosesCollector) {
		flags = slices.DeleteFunc(slices.Clone(flags), choosesCollector)
	}
	got, err := w.Run(t.Context(), p, w.Command("govmd"), flags...)
	if err != nil {
		t.Fatal(err)
	}
	if got.Status != want.Status {
		t.Errorf("exit status %d, want %d", got.Status, want.Status)
	}
	if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" {
		t.Errorf("standard output (-java +govmd):\n%s", diff)
	}
	if diff := cmp.Diff(want.Stderr, got.Stderr); diff != "" && p.CompareStderr {
		t.Errorf("standard error (-java +govmd):\n%s", diff)
	} else if t.Failed() {
		t.Logf("standard error:\n%s", got.Stderr)
	}
}
