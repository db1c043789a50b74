package tools

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"govm/attach/fakevm"
	"govm/attach/server"
	"govm/internal/must"
	"govm/internal/testbuild"
)

// The environment tells a copy of the test binary what to be.
const (
	roleVariable = "TOOLS_TEST_ROLE"
	kitVariable  = "TOOLS_TEST_KIT"
	nobody       = 65534
	fakeDumpSize = 8 << 20
)

// kit is the folder with the tools, the classes and a copy of this binary.
var kit, javaHome string

func TestMain(m *testing.M) {
	javaHome, kit = os.Getenv("JAVA_HOME"), os.Getenv(kitVariable)
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(buildAndRun(m))
	case "isolated":
		isolate()
		os.Exit(m.Run())
	case "govmd":
		vm := slowVM{must.Get(fakevm.New())}
		vm.DumpSize = fakeDumpSize
		s := server.Start(vm, vm.Counters, server.Options{
			PerfDisableSharedMem:   slices.Contains(os.Args, "-XX:+PerfDisableSharedMem"),
			DisableAttachMechanism: slices.Contains(os.Args, "-XX:+DisableAttachMechanism"),
		})
		time.Sleep(100 * time.Millisecond) // a real VM boots meanwhile
		converse()
		must.Succeed(s.Close())
	case "client":
		conn := must.Get(net.Dial("unix", "/tmp/.java_pid"+os.Args[1]))
		_, _ = io.WriteString(conn, "1\x00jcmd\x00VM.version\x00\x00\x00")
		_, _ = io.Copy(os.Stdout, conn)
	case "bystander":
		quit := make(chan os.Signal, 1)
		signal.Notify(quit, syscall.SIGQUIT)
		go func() { fmt.Println("got", <-quit) }()
		converse()
	}
}

// slowVM never finishes its finalizers, nor with -endless a dump.
type slowVM struct{ *fakevm.VM }

func (slowVM) RunFinalization() error { select {} }

func (v slowVM) DumpHeap(w io.Writer, live bool) (err error) {
	for err = v.VM.DumpHeap(w, live); err == nil && slices.Contains(os.Args, "-endless"); time.Sleep(time.Millisecond) {
		err = fakevm.WriteDump(w, 16<<10)
	}
	return err
}

func converse() {
	fmt.Println("ready")
	for letter := make([]byte, 1); ; fmt.Println("done") {
		if _, err := os.Stdin.Read(letter); err != nil {
			return
		}
	}
}

// buildAndRun runs the tests in namespaces of their own if it may, so that they see no other JVM and can mount.
func buildAndRun(m *testing.M) int {
	if javaHome == "" {
		javaHome = filepath.Dir(filepath.Dir(must.Get(filepath.EvalSymlinks(must.Get(exec.LookPath("javac"))))))
	}
	kit = must.Get(os.MkdirTemp("", "tools"))
	defer os.RemoveAll(kit)
	must.Succeed(os.Chmod(kit, 0o755))
	must.Succeed(os.WriteFile(kit+"/self", must.Get(os.ReadFile("/proc/self/exe")), 0o755))
	const linkerFlags = "-ldflags=-s -w " + testbuild.StrictCompiler
	build := []string{"go", "build", "-trimpath", "-tags", testbuild.Tags, linkerFlags, "-o"}
	for _, words := range [][]string{
		slices.Concat(build, []string{kit}, must.Get(filepath.Glob("../cmd/goj*"))),
		slices.Concat(build, []string{kit + "/patient/", "../cmd/govmd"}),
		{javaHome + "/bin/javac", "-d", kit, "testdata/Subject.java", "testdata/Busy.java"},
		{javaHome + "/bin/javac", "-d", kit + "/patient", "testdata/Patient.java"},
	} {
		if output, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %v\n%s", words, err, output))
		}
	}
	inner := exec.Command(kit+"/self", os.Args[1:]...)
	inner.Env = append(os.Environ(), roleVariable+"=isolated", kitVariable+"="+kit,
		"JAVA_HOME="+javaHome, "TMPDIR=/tmp")
	inner.Args = slices.DeleteFunc(inner.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-test.testlogfile")
	})
	inner.Stdout, inner.Stderr = os.Stdout, os.Stderr
	inner.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWPID, Unshareflags: syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL,
	}
	canIsolate := !strings.HasPrefix(javaHome, "/tmp/") &&
		exec.Command("unshare", "-mpf", "--mount-proc", "true").Run() == nil
	if !canIsolate || inner.Start() != nil {
		return m.Run()
	}
	_ = inner.Wait()
	return inner.ProcessState.ExitCode()
}

// isolate makes /tmp private. The kit stays in it, and so does a checkout that was there.
func isolate() {
	kept := map[string]*os.File{"/tmp/kit": must.Get(os.Open(kit))}
	if checkout := filepath.Dir(must.Get(syscall.Getwd())); strings.HasPrefix(checkout, "/tmp/") {
		kept[checkout] = must.Get(os.Open(checkout))
	}
	kit = "/tmp/kit"
	must.Succeed(syscall.Mount("proc", "/proc", "proc", 0, ""))
	must.Succeed(syscall.Mount("tmpfs", "/tmp", "tmpfs", 0, "mode=1777"))
	for path, old := range kept {
		must.Succeed(os.MkdirAll(path, 0o755))
		must.Succeed(syscall.Mount(fmt.Sprint("/proc/self/fd/", old.Fd()), path, "", syscall.MS_BIND, ""))
		must.Succeed(old.Close())
	}
}

func needNamespaces(t *testing.T) {
	if os.Getpid() != 1 {
		t.Skip("this user may not make pid and mount namespaces")
	}
}

// openFolder is one that every user may write to.
func openFolder(t *testing.T) string {
	folder := t.TempDir()
	must.Succeed(errors.Join(os.Chmod(folder, 0o777), os.Chmod(filepath.Dir(folder), 0o755)))
	return folder
}

// subject is a process that a test inspects.
type subject struct {
	*exec.Cmd
	t   *testing.T
	pid string
	in  io.WriteCloser
	out *bufio.Reader
}

func java(options ...string) *exec.Cmd {
	args := slices.Concat([]string{"-Xmx64m", "-cp", kit}, options, []string{"Subject", "one"})
	return exec.Command(javaHome+"/bin/java", args...)
}

func role(name string, options ...string) *exec.Cmd {
	cmd := exec.Command(kit+"/self", options...)
	cmd.Env = append(os.Environ(), roleVariable+"="+name)
	return cmd
}

func govmd(options ...string) *exec.Cmd { return role("govmd", options...) }

// onBoth runs a test on HotSpot and on the attach server.
func onBoth(t *testing.T, test func(t *testing.T, vm launcher)) {
	t.Run("HotSpot", func(t *testing.T) { t.Parallel(); test(t, java) })
	t.Run("govmd", func(t *testing.T) { t.Parallel(); test(t, govmd) })
}

func as(uid uint32, cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	return cmd
}

func launch(t *testing.T, cmd *exec.Cmd) *subject {
	s := &subject{Cmd: cmd, t: t, in: must.Get(cmd.StdinPipe()), out: bufio.NewReader(must.Get(cmd.StdoutPipe()))}
	cmd.Stderr, cmd.Dir = cmd.Stdout, cmp.Or(cmd.Dir, openFolder(t))
	must.Succeed(cmd.Start())
	s.pid = strconv.Itoa(cmd.Process.Pid)
	t.Cleanup(s.end)
	return s
}

func start(t *testing.T, cmd *exec.Cmd) *subject {
	t.Helper()
	s := launch(t, cmd)
	s.expect("ready\n")
	return s
}

func (s *subject) expect(want string) {
	s.t.Helper()
	if got, err := s.out.ReadString('\n'); got != want {
		s.t.Fatalf("the process printed %q (%v), want %q", got, err, want)
	}
}

// undisturbed proves that the process lives, has printed no thread dump, and has no trigger file lying about.
func (s *subject) undisturbed() {
	s.t.Helper()
	must.Get(io.WriteString(s.in, "-"))
	s.expect("done\n")
	left := append(must.Get(filepath.Glob(s.Dir+"/.attach*")), must.Get(filepath.Glob("/tmp/.attach_pid"+s.pid))...)
	if left != nil {
		s.t.Errorf("left behind: %v", left)
	}
}

func (s *subject) end() {
	_ = s.Process.Signal(syscall.SIGCONT)
	_ = s.in.Close()
	if strings.HasPrefix(filepath.Base(s.Path), "goj") {
		_ = s.Process.Kill()
	}
	defer time.AfterFunc(5*time.Second, func() { _ = s.Process.Kill() }).Stop()
	_ = s.Wait()
}

func (s *subject) stop() {
	must.Succeed(s.Process.Signal(syscall.SIGSTOP))
	eventually(s.t, func() bool {
		return bytes.Contains(must.Get(os.ReadFile("/proc/"+s.pid+"/status")), []byte("stopped"))
	})
}

func (s *subject) counterFile() string {
	return must.Get(filepath.Glob("/tmp/hsperfdata_*/" + s.pid))[0]
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			t.Fatal("waited in vain")
		}
	}
}

// tool makes a command from a line in which PID stands for the subject. A name without "go" is the JDK's tool.
func (s *subject) tool(line string) *exec.Cmd {
	words := strings.Fields(strings.ReplaceAll(line, "PID", s.pid))
	folder := javaHome + "/bin/"
	if strings.HasPrefix(words[0], "go") {
		folder = kit + "/"
	}
	cmd := exec.Command(folder+words[0], words[1:]...)
	cmd.Dir = s.Dir
	return cmd
}

type result struct{ stdout, stderr string }

func (s *subject) finish(cmd *exec.Cmd, status int) result {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](cmd.Stdout, &stdout), cmp.Or[io.Writer](cmd.Stderr, &stderr)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("%v: %v, want status %d\n%.500s\n%s", cmd.Args, err, status, &stdout, &stderr)
	}
	return result{stdout.String(), stderr.String()}
}

func (s *subject) matches(text, pattern string) {
	s.t.Helper()
	if !regexp.MustCompile("(?m)" + strings.ReplaceAll(pattern, "PID", s.pid)).MatchString(text) {
		s.t.Errorf("no %s in:\n%.2000s", pattern, text)
	}
}

// prints wants success, and the pattern on standard output.
func (s *subject) prints(line, pattern string) string {
	s.t.Helper()
	stdout := s.finish(s.tool(line), 0).stdout
	s.matches(stdout, pattern)
	return stdout
}

// fails wants status 1, and the pattern on standard error.
func (s *subject) fails(line, pattern string) {
	s.t.Helper()
	s.matches(s.finish(s.tool(line), 1).stderr, pattern)
}

// refuses wants status 1, and the pattern on standard output.
func (s *subject) refuses(line, pattern string) {
	s.t.Helper()
	s.matches(s.finish(s.tool(line), 1).stdout, pattern)
}

// needModernJDK skips a test that compares with the JDK's layouts, which are ours from release 17 on.
func needModernJDK(t *testing.T) {
	if _, err := os.Stat(javaHome + "/lib/modules"); err != nil {
		t.Skip("JDK 8 has other layouts and commands")
	}
}

// launcher makes the command for a VM with the given options.
type launcher func(options ...string) *exec.Cmd
