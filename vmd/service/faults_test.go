package service_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"govm/attach/discover"
	"govm/attach/perfdata"
	"govm/internal/must"
)

// operation is an attach operation that needs a pause or a Java thread: a tool's line, the same request in
// HotSpot's protocol, and what a complete answer has.
type operation struct{ line, request, answer string }

func operations() []operation {
	return []operation{
		{"gojstack -l PID", "threaddump|-l||", `^Found 1 deadlock`},
		{"gojmap -histo:live PID", "inspectheap|-live||", `^Total +\d+`},
		{"gojmap -dump:live,file=dump PID", "dumpheap|second-dump|-live|", `^Heap dump file created`},
		{"gojinfo -sysprops PID", "properties|||", `^java.home=`},
		{"gojcmd PID GC.heap_info", "jcmd|GC.heap_info||", `Metaspace`},
		// HotSpot's queue is full.
		{"gojmap -dump:all,local,file=streamed PID", "datadump|||", `^Heap`},
		{"gojstack -group PID", "jcmd|Thread.print||", `[Dd]eadlock`},
		{"gojmap -clstats PID", "jcmd|VM.classloader_stats||", `boot`},
		{"gojmap -finalizerinfo PID", "jcmd|GC.finalizer_info||", `finalization`},
		{"gojcmd PID GC.run_finalization", "jcmd|GC.run_finalization||", `^\d+`},
	}
}

// held is a VM that stays in a pause, since its GC log is a full pipe. So a fault meets each operation in its middle.
type held struct {
	*subject
	log   *os.File
	idle  int
	tools []*exec.Cmd
	conns []net.Conn
}

func hold(t *testing.T, vm string) *held {
	pipe := filepath.Join(t.TempDir(), "log")
	must.Succeed(unix.Mkfifo(pipe, 0o600))
	h := &held{log: must.Get(os.OpenFile(pipe, os.O_RDWR, 0))}
	h.subject = start(t, vm, "-XX:+UseSerialGC", "-Xlog:gc,gc+start:file="+pipe+"::filecount=0", "Subject")
	t.Cleanup(func() {
		_ = h.cmd.Process.Kill()
		_ = h.log.Close()
		_ = os.Remove("/tmp/.java_pid" + h.pid)
	})
	h.idle = sockets(h.pid)
	h.jcmd("VM.version") // HotSpot now has its socket
	filler := must.Get(unix.Open(pipe, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0))
	defer unix.Close(filler)
	for err := error(nil); err == nil; {
		_, err = unix.Write(filler, []byte{'\n'})
	}
	h.send("jcmd|GC.run||")
	h.eventually("the VM collects", func() bool {
		sample, _ := must.Get(discover.Find(h.cmd.Process.Pid)).Counters()
		return perfdata.NewIndex(sample)["sun.gc.cause"].GetText() == "Diagnostic Command"
	})
	return h
}

func (h *held) release() { go io.Copy(io.Discard, h.log) } //nolint:errcheck // it ends when the test closes the pipe

func sockets(pid string) (count int) {
	for _, fd := range must.Get(filepath.Glob("/proc/" + pid + "/fd/*")) {
		if target, _ := os.Readlink(fd); strings.HasPrefix(target, "socket:") {
			count++
		}
	}
	return count
}

func (h *held) dial(path string) net.Conn {
	conn := must.Get(net.Dial("unix", path))
	h.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (h *held) send(request string) net.Conn {
	conn := h.dial("/tmp/.java_pid" + h.pid)
	must.Get(io.WriteString(conn, strings.ReplaceAll("1|"+request+"|", "|", "\x00")))
	return conn
}

// begin starts the tools, and waits until each is connected.
func (h *held) begin(operations []operation) {
	for _, o := range operations {
		words := strings.Fields(strings.ReplaceAll(o.line, "PID", h.pid))
		tool := h.command(words[0], slices.Insert(words[1:], 0, "-timeout", "1m")...)
		tool.Dir, tool.Stdout = h.cmd.Dir, &bytes.Buffer{}
		tool.Stderr = tool.Stdout
		must.Succeed(tool.Start())
		h.t.Cleanup(func() { _ = tool.Process.Kill() })
		h.tools = append(h.tools, tool)
	}
	h.eventually("all are connected", func() bool {
		for i, tool := range h.tools {
			if _, err := discover.Status(tool.Process.Pid); err != nil {
				h.expectTool(i, -1, ``)
				h.t.FailNow()
			}
		}
		unconnected := func(tool *exec.Cmd) bool { return sockets(strconv.Itoa(tool.Process.Pid)) == 0 }
		return !slices.ContainsFunc(h.tools, unconnected)
	})
}

// beginAll starts each operation in both protocols.
func (h *held) beginAll() {
	h.begin(operations())
	for _, o := range operations() {
		h.conns = append(h.conns, h.send(o.request))
	}
	h.jcmd("VM.uptime") // which needs no pause, and gives the others time to arrive
}

func (h *held) signalTools(signal unix.Signal) {
	for _, tool := range h.tools {
		must.Succeed(tool.Process.Signal(signal))
	}
}

func (h *held) expectTool(i, status int, pattern string) {
	h.t.Helper()
	tool := h.tools[i]
	_ = tool.Wait()
	if tool.ProcessState.ExitCode() != status {
		h.t.Errorf("%s: %v, with %.500s", tool.Args, tool.ProcessState, tool.Stdout)
	}
	expect(h.t, tool.Stdout.(*bytes.Buffer).String(), pattern)
}

// expectSound checks that the program runs, and that the VM holds nothing for its clients any more.
func (h *held) expectSound() {
	h.t.Helper()
	h.order("-")
	h.eventually("the connections are gone", func() bool { return sockets(h.pid) <= h.idle })
	expect(h.t, h.tool("gojstack", h.pid), `^"main"`)
}

// expectNoPartialDump lets a dump be there only if it has its last record.
func (h *held) expectNoPartialDump() {
	h.t.Helper()
	for _, entry := range must.Get(os.ReadDir(h.cmd.Dir)) {
		dump := must.Get(os.ReadFile(filepath.Join(h.cmd.Dir, entry.Name())))
		if !bytes.HasSuffix(dump, []byte("\x2c\x00\x00\x00\x00\x00\x00\x00\x00")) {
			h.t.Errorf("%s is left, with %d bytes", entry.Name(), len(dump))
		}
	}
}

func TestClientsAreKilledInEachOperation(t *testing.T) {
	t.Parallel()
	h := hold(t, "govmd")
	h.beginAll()
	h.signalTools(unix.SIGKILL)
	for i, conn := range h.conns {
		must.Succeed(conn.Close())
		h.expectTool(i, -1, ``)
	}
	h.release()
	h.expectSound()
	h.expectNoPartialDump()
}

func TestClientsAreStoppedInEachOperation(t *testing.T) {
	t.Parallel()
	h := hold(t, "govmd")
	h.beginAll()
	h.signalTools(unix.SIGSTOP)
	h.release()
	h.order("-")
	expect(t, h.tool("gojmap", "-histo:live", h.pid), `^Total`)
	h.order("-")
	h.signalTools(unix.SIGCONT)
	for i, o := range operations() {
		h.expectTool(i, 0, o.answer)
		expect(t, string(must.Get(io.ReadAll(h.conns[i]))), `\A0\n`, o.answer)
	}
	h.expectSound()
	h.expectNoPartialDump()
}

func TestClientsHangUpInTheirRequests(t *testing.T) {
	t.Parallel()
	h := hold(t, "govmd")
	h.release()
	const greeting = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00"
	for _, path := range h.sockets() {
		for _, request := range []string{greeting, "1\x00dumpheap\x00dump\x00-live\x00\x00"} {
			for length := range len(request) {
				conn := h.dial(path)
				_, _ = io.WriteString(conn, request[:length])
				must.Succeed(conn.Close())
			}
		}
	}
	h.expectSound()
	if left := must.Get(os.ReadDir(h.cmd.Dir)); len(left) > 0 {
		t.Errorf("half a request made %v", left)
	}
}

func onBothVMs(t *testing.T, test func(*held)) {
	t.Parallel()
	for vm, count := range map[string]int{"govmd": len(operations()), "java": 5} {
		t.Run(vm, func(t *testing.T) {
			t.Parallel()
			h := hold(t, vm)
			h.begin(operations()[:count])
			test(h)
		})
	}
}

func TestTheVMIsKilledInEachOperation(t *testing.T) {
	onBothVMs(t, func(h *held) {
		must.Succeed(h.cmd.Process.Kill())
		for i := range h.tools {
			h.expectTool(i, 1, `the VM ended before|it has ended`)
		}
		h.expectNoPartialDump()
	})
}

func TestTheVMIsStoppedInEachOperation(t *testing.T) {
	onBothVMs(t, func(h *held) {
		must.Succeed(h.cmd.Process.Signal(unix.SIGSTOP))
		for i := range h.tools {
			h.expectTool(i, 1, `the process is stopped`)
		}
		h.release()
		must.Succeed(h.cmd.Process.Signal(unix.SIGCONT))
		h.order("-")
		expect(h.t, h.tool("gojstack", h.pid), `^"main"`)
	})
}

func TestHotSpotIsKilledInALongAnswer(t *testing.T) {
	t.Parallel()
	s := start(t, "java", "Subject")
	s.order("t")
	tool := s.command("gojstack", s.pid)
	var stderr bytes.Buffer
	tool.Stderr = &stderr
	dump := must.Get(tool.StdoutPipe())
	must.Succeed(tool.Start())
	must.Get(io.ReadFull(dump, make([]byte, 100)))
	must.Succeed(s.cmd.Process.Kill())
	s.end()
	must.Get(io.Copy(io.Discard, dump))
	if tool.Wait() == nil {
		t.Error("gojstack took half a dump for a whole one")
	}
	expect(t, stderr.String(), `the VM ended before`)
}
