package tools

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach/fakevm"
	"govm/internal/must"
)

// complete checks both ends of a dump from either VM.
func complete(t *testing.T, dump []byte) {
	t.Helper()
	const endRecord = "\x2c\x00\x00\x00\x00\x00\x00\x00\x00"
	if bytes.HasPrefix(dump, []byte("JAVA PROFILE")) && bytes.HasSuffix(dump, []byte(endRecord)) {
		return
	}
	var fake bytes.Buffer
	must.Succeed(fakevm.WriteDump(&fake, fakeDumpSize))
	if !bytes.Equal(dump, fake.Bytes()) {
		t.Errorf("these %d bytes are no complete dump", len(dump))
	}
}

func unzip(data []byte) []byte {
	return must.Get(io.ReadAll(must.Get(gzip.NewReader(bytes.NewReader(data)))))
}

func TestDumps(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm())
		for i, way := range []string{"live,format=b", "local", "gz=1", "gz=1,local"} {
			name := fmt.Sprint(s.Dir, "/dump", i)
			line := fmt.Sprintf("gojmap -dump:%s,file=dump%d PID", way, i)
			said := s.prints(line, `\ADumping heap to `+name+` \.\.\.\n`)
			s.refuses(line, `^Unable to create `+name+`: File exists$`)
			dump := must.Get(os.ReadFile(name))
			s.matches(said, fmt.Sprintf(`^Heap dump file created \[%d bytes in \d+\.\d{3} secs\]\n\z`, len(dump)))
			if strings.HasPrefix(way, "gz") {
				dump = unzip(dump)
			}
			complete(t, dump)
			if must.Get(os.Stat(name)).Mode() != 0o600 {
				t.Errorf("%s is not private", name)
			}
		}
		complete(t, []byte(s.prints("gojmap -dump:file=- PID", "")))
		complete(t, unzip([]byte(s.prints("gojmap -dump:gz=2,file=- PID", ""))))
		s.refuses("gojmap -dump:file=no/dump PID", `^Unable to create /.*/no/dump: No such file or directory$`)
		if left := must.Get(os.ReadDir(s.Dir)); len(left) != 4 {
			t.Errorf("the folder has %v", left)
		}
	})
}

func TestAStalledReaderDoesNotHoldTheVM(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm("-Dmegabytes=8"))
		stalled := launch(t, s.tool("gojmap -dump:file=- PID"))
		must.Get(stalled.out.ReadByte())
		s.prints("gojcmd PID GC.run", `successfully`)
		must.Succeed(stalled.Process.Kill())
		s.prints("gojstack PID", `^Found 1 deadlock`)
		s.undisturbed()
	})
}

func TestASlowReaderIsNoTimeout(t *testing.T) {
	t.Parallel()
	slow := launch(t, start(t, govmd()).tool("gojmap -timeout 1s -dump:file=- PID"))
	must.Get(slow.out.Peek(1))
	time.Sleep(1500 * time.Millisecond)
	complete(t, must.Get(io.ReadAll(slow.out)))
}

func TestAToolThatIsStuckInAWriteCanBeEnded(t *testing.T) {
	t.Parallel()
	stuck := launch(t, start(t, govmd()).tool("gojmap -dump:file=- PID"))
	must.Get(stuck.out.Peek(1))
	must.Succeed(stuck.Process.Signal(syscall.SIGTERM))
	_ = stuck.Wait()
	if stuck.ProcessState.ExitCode() != 1 {
		t.Error(stuck.ProcessState)
	}
}

func TestAFullDisk(t *testing.T) {
	needNamespaces(t)
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm("-Dmegabytes=8", "-XX:+UseSerialGC"))
		small := s.Dir + "/small"
		must.Succeed(os.Mkdir(small, 0o777))
		must.Succeed(syscall.Mount("tmpfs", small, "tmpfs", 0, "size=1m"))
		defer func() { must.Succeed(syscall.Unmount(small, syscall.MNT_DETACH)) }()
		if s.Env == nil { // the fake has no counters for its heap
			s.fails("gojmap -dump:file=small/dump PID", `no room .* gz=1`)
		}
		for _, line := range []string{
			"gojmap -dump:live,file=small/dump PID", "gojmap -dump:live,local,file=small/dump PID",
			"gojcmd PID GC.heap_dump small/dump",
		} {
			r := s.finish(s.tool(line), 1)
			s.matches(r.stdout+r.stderr, `(?i)no space left|incomplete`)
			if left := must.Get(os.ReadDir(small)); len(left) != 0 {
				t.Errorf("%s left %v", line, left)
			}
		}
	})
}

func TestAFullDiskCostsNoEarlierReport(t *testing.T) {
	needNamespaces(t)
	t.Parallel()
	s := start(t, govmd())
	small := s.Dir + "/small"
	must.Succeed(os.Mkdir(small, 0o777))
	must.Succeed(syscall.Mount("tmpfs", small, "tmpfs", 0, "size=1"))
	defer func() { must.Succeed(syscall.Unmount(small, syscall.MNT_DETACH)) }()
	for name, line := range map[string]string{
		"old.html":  "gojstat -report -o FILE PID 10ms",
		"old.svg":   "gojstack -profile 10ms -o FILE PID",
		"old.jfr":   "gojstack -profile 10ms -o FILE PID",
		"old.txt":   "gojstack -trace a.B::run -o FILE 10ms PID",
		"old.histo": "gojmap -histo:file=FILE PID",
	} {
		path := small + "/" + name
		must.Succeed(os.WriteFile(path, []byte("old"), 0o644))
		s.fails(strings.Replace(line, "FILE", path, 1), name+" was not saved: No space left on device")
		if string(must.Get(os.ReadFile(path))) != "old" || len(must.Get(os.ReadDir(small))) != 1 {
			t.Errorf("%s changed the folder", line)
		}
		must.Succeed(os.Remove(path))
	}
	must.Succeed(os.WriteFile(s.Dir+"/before", nil, 0o644))
	s.fails("gojmap -analyze -o before before PID", "before is the input")
	must.Succeed(os.WriteFile(s.Dir+"/bytes.collapsed", []byte("a.B.run 5000000000\n"), 0o644))
	s.fails("gojstack -profile bytes.collapsed -o bytes.jfr", "too many")
}

func TestAnInterruptedDumpLeavesNothing(t *testing.T) {
	t.Parallel()
	s := start(t, govmd("-endless"))
	for _, way := range []string{"gz=9", "gz=9,local"} {
		tool := launch(t, s.tool("gojmap -dump:"+way+",file=dump PID"))
		must.Get(tool.out.ReadString('\n'))
		time.Sleep(100 * time.Millisecond)
		must.Succeed(tool.Process.Signal(os.Interrupt))
		_ = tool.Wait()
		if tool.ProcessState.ExitCode() != 1 || len(must.Get(os.ReadDir(s.Dir))) != 0 {
			t.Errorf("%s: %v, with %v", way, tool.ProcessState, must.Get(os.ReadDir(s.Dir)))
		}
	}
}

func onTerminal(t *testing.T) (screen, terminal *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no terminals: ", err)
	}
	must.Succeed(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number := must.Get(unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN))
	terminal = must.Get(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))
	t.Cleanup(func() { _, _ = screen.Close(), terminal.Close() })
	return screen, terminal
}

func TestATerminalShowsProgressAndGetsNoDump(t *testing.T) {
	t.Parallel()
	s := start(t, govmd("-endless"))
	screen, terminal := onTerminal(t)
	run := func(line string, redirect func(*exec.Cmd)) result {
		cmd := s.tool(line)
		redirect(cmd)
		return s.finish(cmd, 1)
	}
	s.matches(run("gojmap -dump:file=- PID", func(cmd *exec.Cmd) { cmd.Stdout = terminal }).stderr, `a dump is binary`)
	run("gojmap -timeout 2s -dump:file=dump PID", func(cmd *exec.Cmd) { cmd.Stderr = terminal })
	shown := make([]byte, 4096)
	s.matches(string(shown[:must.Get(screen.Read(shown))]), `\r\x1b\[K\d+ MB in \d\.\d s`)
}
