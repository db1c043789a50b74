package vmd

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"govm/internal/need"
	"govm/vmd/vmtest"
)

// TestScripts drives the real binaries. The PATH has them and the JDK's; $CLASSES holds testdata/scripts/*.java.
func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/scripts")
}

// runScripts runs a folder's scripts, with the folder in $SOURCES, and more variables in the form NAME=VALUE.
func runScripts(t *testing.T, dir string, variables ...string) {
	t.Helper()
	w := vmtest.Open(t)
	programs, err := w.Load("testdata/scripts")
	if err != nil {
		t.Fatal(err)
	}
	sources, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", w.Bin+":"+w.JDKTool("")+":"+env.Getenv("PATH"))
			env.Setenv("JAVA_HOME", w.JDK.Home)
			env.Setenv("RELEASE", strconv.Itoa(w.JDK.Feature))
			env.Setenv("CLASSES", programs[0].Classes)
			env.Setenv("SOURCES", sources)
			env.Setenv("LC_ALL", "C.UTF-8")
			env.Vars = append(env.Vars, variables...)
			return nil
		},
		// [jdk21] holds on that release and on later ones, and [full] under GOVM_FULL.
		Condition: func(condition string) (bool, error) {
			if condition == "full" {
				return need.IsFull(), nil
			}
			release, err := strconv.Atoi(strings.TrimPrefix(condition, "jdk"))
			return w.JDK.Feature >= release, err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "refused": refused, "like-java": likeJava,
		},
	})
}

func exitStatus(ts *testscript.TestScript, command string, args []string) int {
	err := ts.Exec(command, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// status N COMMAND... runs a command that must exit with that status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	if got := exitStatus(ts, args[1], args[2:]); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// like-java ARGS... runs java and then govmd, whose exit status and output must be the same.
func likeJava(ts *testscript.TestScript, _ bool, args []string) {
	outcome := func(command string) []string {
		return []string{strconv.Itoa(exitStatus(ts, command, args)), ts.ReadFile("stdout"), ts.ReadFile("stderr")}
	}
	if diff := cmp.Diff(outcome("java"), outcome("govmd")); diff != "" {
		ts.Fatalf("status, standard output and standard error (-java +govmd):\n%s", diff)
	}
}

// refused TEXT ARGS... runs govmd, which must exit with status 1 and print only one line, with TEXT in it.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	status(ts, false, append([]string{"1", "govmd"}, args[1:]...))
	stderr := ts.ReadFile("stderr")
	if ts.ReadFile("stdout") != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, args[0]) {
		ts.Fatalf("want only one line, with %q", args[0])
	}
}
