package vmtest

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"govm/internal/must"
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
	// Noticeable are more flags, which change what a few programs print on java too.
	Noticeable []string
	// ColdAndWarm runs the program twice: with no saved code, and with what that run has saved.
	ColdAndWarm bool
}

// Plain is govmd with no flags.
func Plain() Mode { return Mode{Name: "plain", TimeFactor: 1} }

// NoSnapshot starts without the start-up snapshot.
func NoSnapshot() Mode {
	return Mode{Name: "nosnapshot", Flags: []string{"-Xshare:off"}, TimeFactor: 1}
}

// Stress collects at least every 1,000 allocations, and poisons what it frees.
func Stress() Mode {
	return Mode{Name: "stress", Flags: []string{"-XX:GCStressInterval=1000"}, TimeFactor: 5}
}

// Compare is CompareProgram for each program of a folder.
func Compare(t *testing.T, folder string, modes ...Mode) {
	t.Helper()
	programs, err := Open(t).Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range programs {
		CompareProgram(t, p, modes...)
	}
}

// CompareProgram runs a program once on java, and on govmd in each mode, as a parallel subtest with those named
// Program/mode. The exit status and the output must be the same.
func CompareProgram(t *testing.T, p Program, modes ...Mode) {
	t.Helper()
	w := Open(t)
	t.Run(p.Name, func(t *testing.T) {
		t.Parallel()
		want, err := w.Run(t.Context(), p, w.JDKTool("java"))
		if err != nil {
			t.Fatal(err)
		}
		for _, mode := range modes {
			t.Run(mode.Name, func(t *testing.T) { w.expect(t, p, mode, want) })
		}
	})
}

func choosesCollector(flag string) bool {
	return strings.HasPrefix(flag, "-XX:+Use") && strings.HasSuffix(flag, "GC")
}

func (w *Workspace) expect(t *testing.T, p Program, mode Mode, onJava Result) {
	p.Timeout *= time.Duration(mode.TimeFactor)
	flags := mode.Flags
	if slices.ContainsFunc(p.Flags, choosesCollector) {
		flags = slices.DeleteFunc(slices.Clone(flags), choosesCollector)
	}
	flags = slices.Concat(flags, mode.Noticeable)
	runs := [][]string{flags}
	if mode.ColdAndWarm {
		w = must.Get(w.WithoutCode(t.TempDir(), slices.Concat(flags, p.Flags)))
		runs = [][]string{slices.Concat(flags, []string{"-Xshare:fill"}), flags}
	}
	for _, flags := range runs {
		got, err := w.Run(t.Context(), p, w.Command("govmd"), flags...)
		want := onJava
		if err == nil && mode.Noticeable != nil && got.Stdout != want.Stdout { // only now, since it is slow
			want, err = w.Run(t.Context(), p, w.JDKTool("java"), mode.Noticeable...)
		}
		if err != nil {
			t.Fatal(err)
		}
		expectSame(t, p, want, got)
		if t.Failed() {
			t.Fatal("the flags were ", flags)
		}
	}
}

func expectSame(t *testing.T, p Program, want, got Result) {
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
