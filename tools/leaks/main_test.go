package leaks

import (
	"bufio"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/internal/testbuild"
)

// built has gojmap, govmd and the classes.
var built, java string

func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.run").Value.String() == "^$" { // only fuzzing, which needs no binaries
		m.Run()
		return
	}
	home := os.Getenv("JAVA_HOME")
	if home == "" {
		home = filepath.Dir(filepath.Dir(must.Get(filepath.EvalSymlinks(must.Get(exec.LookPath("javac"))))))
	}
	built, java = must.Get(os.MkdirTemp("", "leaks")), home+"/bin/java"
	defer os.RemoveAll(built)
	const linkerFlags = "-ldflags=-s -w " + testbuild.StrictCompiler
	for _, words := range [][]string{
		{
			"go", "build", "-trimpath", "-tags", testbuild.Tags, linkerFlags, "-o", built, "govm/cmd/gojmap",
			"govm/cmd/govmd",
		},
		{home + "/bin/javac", "-d", built, "testdata/Planted.java", "testdata/Holders.java", "testdata/Shop.java"},
	} {
		if output, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %v\n%s", words, err, output))
		}
	}
	must.Succeed(os.Setenv("XDG_CACHE_HOME", built))
	m.Run()
}

func onBoth(t *testing.T, test func(t *testing.T, vm string)) {
	t.Run("HotSpot", func(t *testing.T) { t.Parallel(); test(t, java) })
	t.Run("govmd", func(t *testing.T) { t.Parallel(); test(t, built+"/govmd") })
}

// plant starts a VM with leaks, and returns its pid.
func plant(t *testing.T, vm, leaks string, options ...string) string {
	pid, _ := start(t, vm, "Planted "+leaks, options...)
	return pid
}

// start runs a program until it is ready. next sends it a line, and waits until it is ready again.
func start(t *testing.T, vm, program string, options ...string) (pid string, next func()) {
	args := append(append(options, "-Xmx128m", "-cp", built), strings.Fields(program)...)
	cmd := exec.CommandContext(t.Context(), vm, args...)
	in, out := must.Get(cmd.StdinPipe()), must.Get(cmd.StdoutPipe())
	cmd.Stderr = os.Stderr
	cmd.Dir = t.TempDir()
	cmd.Cancel = in.Close
	cmd.WaitDelay = 5e9
	must.Succeed(cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	lines := bufio.NewReader(out)
	await := func() {
		if line, err := lines.ReadString('\n'); line != "ready\n" {
			t.Fatalf("the VM printed %q (%v)", line, err)
		}
	}
	await()
	return strconv.Itoa(cmd.Process.Pid), func() {
		must.Get(fmt.Fprintln(in))
		await()
	}
}

func dumpOf(t *testing.T, pid, options string) string {
	name := t.TempDir() + "/my heap.hprof"
	gojmap(t, "-dump:live,"+options+"file="+name, pid)
	return name
}

func save[Data string | []byte](t *testing.T, data Data) string {
	name := t.TempDir() + "/saved"
	must.Succeed(os.WriteFile(name, []byte(data), 0o600))
	return name
}

func run(t *testing.T, status int, cmd *exec.Cmd) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, want status %d\n%s", cmd.Args, err, status, cmp.Or(errs.String(), out.String()))
	}
	return out.String(), errs.String()
}

func command(args ...string) *exec.Cmd { return exec.Command(built+"/gojmap", args...) }

func gojmap(t *testing.T, args ...string) string {
	t.Helper()
	stdout, _ := run(t, 0, command(args...))
	return stdout
}

func decode[T any](text string) (value T) {
	must.Succeed(json.Unmarshal([]byte(text), &value))
	return value
}

func analyze(t *testing.T, source string) Report {
	t.Helper()
	r := decode[Report](gojmap(t, "-analyze", source, "--format", "json"))
	r.Source = ""
	return r
}

func matches(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
		t.Errorf("no %s in:\n%.3000s", pattern, text)
	}
}
