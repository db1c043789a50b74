package service_test

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"govm/internal/must"
	"govm/vmd/vmtest"
)

const timeLimit = 6 * time.Minute // enough for an emulator on a busy machine

// subject is a running program from testdata.
type subject struct {
	*vmtest.Workspace
	t      *testing.T
	ctx    context.Context
	cmd    *exec.Cmd
	pid    string
	input  io.WriteCloser
	output *bufio.Reader
	// greeting is what it printed until it was ready.
	greeting string
}

// start runs a program on govmd or java, and waits until it is ready. Its options come before its name.
func start(t *testing.T, vm string, words ...string) *subject {
	t.Helper()
	return startUnder(t, "", vm, words...)
}

// startUnder runs the VM by a shell's line, such as "ulimit -n 64; exec".
func startUnder(t *testing.T, shell, vm string, words ...string) *subject {
	t.Helper()
	w := vmtest.Open(t)
	classes := must.Get(w.Load("testdata"))[0].Classes
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	s := &subject{Workspace: w, t: t, ctx: ctx}
	s.cmd = s.command(vm, slices.Concat([]string{"-Xmx128m", "-cp", classes}, words)...)
	s.cmd.Dir = t.TempDir()
	if shell != "" {
		s.cmd.Path = must.Get(exec.LookPath("bash"))
		s.cmd.Args = append([]string{"bash", "-c", shell + ` "$@"`, "bash"}, s.cmd.Args...)
	}
	s.input, s.output = must.Get(s.cmd.StdinPipe()), bufio.NewReader(must.Get(s.cmd.StdoutPipe()))
	s.cmd.Stderr = s.cmd.Stdout
	must.Succeed(s.cmd.Start())
	t.Cleanup(func() {
		s.end()
		cancel()
	})
	s.pid = strconv.Itoa(s.cmd.Process.Pid)
	s.greeting = s.readUntil("ready")
	return s
}

func (s *subject) command(name string, args ...string) *exec.Cmd {
	path := s.JDKTool(name)
	if strings.HasPrefix(name, "go") {
		path = s.Command(name)
	}
	cmd := exec.CommandContext(s.ctx, path, args...)
	cmd.Env = s.Env
	return cmd
}

// end closes the program's input and returns its exit status.
func (s *subject) end() int {
	_ = s.input.Close()
	_ = s.cmd.Wait()
	return s.cmd.ProcessState.ExitCode()
}

// readUntil returns the output up to and with the first line that has the given start.
func (s *subject) readUntil(start string) (text string) {
	s.t.Helper()
	for {
		line, err := s.output.ReadString('\n')
		text += line
		if err != nil {
			s.t.Fatalf("no line %q in:\n%s", start, text)
		} else if strings.HasPrefix(line, start) {
			return text
		}
	}
}

func (s *subject) order(letter string) string {
	s.t.Helper()
	must.Get(io.WriteString(s.input, letter))
	return s.readUntil("done")
}

func (s *subject) tool(name string, args ...string) string {
	s.t.Helper()
	output, err := s.command(name, args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return string(output)
}

func (s *subject) jcmd(words ...string) string {
	s.t.Helper()
	return s.tool("gojcmd", append([]string{s.pid}, words...)...)
}

// histogram adds up classes of one name.
func (s *subject) histogram(option string) map[string]int {
	counts := map[string]int{}
	rows := regexp.MustCompile(`(?m)^ *\d+: +(\d+) +\d+  (\S+)`)
	for _, row := range rows.FindAllStringSubmatch(s.tool("gojmap", option, s.pid), -1) {
		counts[row[2]] += must.Get(strconv.Atoi(row[1]))
	}
	return counts
}

func (s *subject) eventually(what string, holds func() bool) {
	s.t.Helper()
	for ; !holds(); time.Sleep(20 * time.Millisecond) {
		if s.ctx.Err() != nil {
			s.t.Fatalf("never saw that %s", what)
		}
	}
}

func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("no match for %q in:\n%.5000s", pattern, text)
		}
	}
}
