package vmd

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"govm/vmd/vmtest"
)

// TestScripts drives the real binaries. The PATH has them and the JDK's; $CLASSES holds testdata/scripts/*.java.
func TestScripts(t *testing.T) {
	t.Parallel()
	w := vmtest.Open(t)
	programs, err := w.Load("testdata/scripts")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", w.Bin+":"+w.JDKTool("")+":"+env.Getenv("PATH"))
			env.Setenv("JAVA_HOME", w.JDK.Home)
			env.Setenv("CLASSES", programs[0].Classes)
			env.Setenv("LC_ALL", "C.UTF-8")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "refused": refused},
	})
}

// status N COMMAND... runs a command that must exit with that status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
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
