package jni_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/runtime/cc/cctest"
	"govm/vmd/vmtest"
)

// contract returns the program, with its first library for an argument, and a function that compiles more.
func contract(t *testing.T, w *vmtest.Workspace) (vmtest.Program, func(source string, options ...string) string) {
	programs, err := w.Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	include := "-I" + filepath.Join(w.JDK.Home, "include")
	compile := func(source string, options ...string) string {
		return cctest.Compile(t, filepath.Join("testdata", source), append(options, include, include+"/linux")...)
	}
	p := programs[0]
	p.Flags = []string{"-Xmx32m", "-XX:-CreateCoredumpOnCrash", "--enable-native-access=ALL-UNNAMED"}
	p.Args = []string{compile("contract.c")}
	return p, compile
}

func run(t *testing.T, w *vmtest.Workspace, p vmtest.Program, vm string, flags ...string) vmtest.Result {
	result, err := w.Run(t.Context(), p, vm, flags...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCGetsWhatJavaGivesIt(t *testing.T) {
	t.Parallel()
	w := vmtest.Open(t)
	p, compile := contract(t, w)
	p.Args = append(p.Args, compile("plugin.c", "-DVERSION=0x10008"), compile("plugin.c", "-DVERSION=0x630000"))
	want := run(t, w, p, w.JDKTool("java"))
	if want.Status != 0 {
		t.Fatalf("java failed: %s%s", want.Stdout, want.Stderr)
	}
	for _, flag := range []string{
		"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseParNewGC", "-XX:+UseConcMarkSweepGC", "-XX:+UseG1GC",
		"-XX:+UseZGC", "-Xint", "-Xbatch", "-XX:GCStressInterval=50", "-Xcheck:jni",
	} {
		t.Run(flag, func(t *testing.T) { // in turn, as the program writes a file
			got := run(t, w, p, w.Command("govmd"), flag)
			if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" || got.Status != 0 {
				t.Errorf("status %d, output (-java +govmd):\n%s\n%s", got.Status, diff, got.Stderr)
			}
		})
	}
}

func TestAMisuseIsNamed(t *testing.T) {
	t.Parallel()
	w := vmtest.Open(t)
	p, _ := contract(t, w)
	const fatal, warning = "FATAL ERROR in native method: ", "WARNING in native method: "
	for i, want := range []string{
		fatal + "Bad global or local ref passed to JNI\n\tat Contract.misuse(Native Method)\n\tat Contract.main(",
		fatal + "JNI string operation received a non-string",
		fatal + "Array element type mismatch in JNI",
		fatal + "Field type (static) mismatch",
		fatal + "Invalid global JNI handle passed to DeleteGlobalRef",
		warning + "JNI call made with exception pending",
		warning + "JNI call made without checking exceptions when required to from CallStaticIntMethod",
		"Warning: Calling other JNI functions in the scope of Get/ReleasePrimitiveArrayCritical",
		fatal + "Release of elements or chars: failed bounds check",
		fatal + "given up",
	} {
		misusing := p
		misusing.Args = slices.Concat(p.Args, []string{fmt.Sprint(i)})
		got := run(t, w, misusing, w.Command("govmd"), "-Xcheck:jni")
		if !strings.Contains(got.Stdout, want) || (got.Status != 0) != strings.HasPrefix(want, fatal) {
			t.Errorf("misuse %d: status %d and output %q, want %q", i, got.Status, got.Stdout, want)
		}
	}
}

func TestACrashInCIsReported(t *testing.T) {
	t.Parallel()
	w := vmtest.Open(t)
	p, _ := contract(t, w)
	const inPeek = `contract.*\]  Java_Contract_peek\+(?s:.*)Contract.peek\(.*\s+at Contract.peekAt\(`
	for where, want := range map[string]string{
		"compiled": inPeek, "attached": inPeek, "alone": `libc.*\n.*\n.*contract.*\]  crashAlone\+`,
	} {
		crashing := p
		crashing.Args = slices.Concat(p.Args, []string{where})
		file := filepath.Join(t.TempDir(), "report")
		got := run(t, w, crashing, w.Command("govmd"), "-Xbatch", "-XX:ErrorFile="+file)
		report, err := os.ReadFile(file)
		isOutside := got.Status == 70 && strings.Contains(got.Stderr, "outside the VM")
		if err != nil || !isOutside || !regexp.MustCompile(want).Match(report) {
			t.Errorf("%s: want %s in the report: %v\n%s\n%.3000s", where, want, err, got.Stderr, report)
		}
	}
}

// Only the later updates of java protect themselves from a library's constructor, so this is no comparison.
func TestCAndJavaKeepTheirOwnSurroundings(t *testing.T) {
	t.Parallel()
	w := vmtest.Open(t)
	p, compile := contract(t, w)
	library := filepath.Join(t.TempDir(), "libprefs.so")
	if err := os.Rename(compile("surroundings.c", "-lm"), library); err != nil {
		t.Fatal(err)
	}
	p.Name, p.Args = "Surroundings", []string{library}
	const want = `rounded up after loading: 0
rounded up in callbacks: 0, C keeps its mode: true
overflow beyond 20: true
overflow beyond 4: true
overflow beyond 400: true
SIGURG: true
replaced calls: 0
replaced calls: 30000
replaced calls: 0
`
	for _, collector := range []string{"-XX:+UseSerialGC", "-XX:+UseG1GC"} {
		got := run(t, w, p, w.Command("govmd"), "-Xbatch", collector)
		if diff := cmp.Diff(want, got.Stdout); diff != "" || got.Status != 0 {
			t.Errorf("%s: status %d, output (-want +got):\n%s\n%s", collector, got.Status, diff, got.Stderr)
		}
	}
}
