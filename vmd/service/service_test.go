package service_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"govm/attach/endpoint"
	"govm/internal/must"
)

// ownThreads returns the program's threads and deadlocks from a thread dump, less what differs between runs.
func (s *subject) ownThreads() string {
	var text string
	s.eventually("all threads wait", func() bool {
		text = s.tool("gojstack", "-l", s.pid)
		return strings.Contains(text, "Found 1 deadlock") && !regexp.MustCompile(`"t-.* runnable`).MatchString(text)
	})
	threads := regexp.MustCompile(`(?m)^"t-.*" #.*\n(\n?[ \t].*\n)*`).FindAllString(text, -1)
	text = strings.Join(threads, "") + regexp.MustCompile("(?s)Found one.*").FindString(text)
	varying := regexp.MustCompile(`0x[0-9a-f]+|#\d+|\d+\] |=\d{2,} |cpu=\S+|elapsed=\S+|Lambda\$\d+`)
	return varying.ReplaceAllString(text, "_")
}

func TestThreadsAsOnHotSpot(t *testing.T) {
	t.Parallel()
	want, got := start(t, "java", "-Xint", "Subject").ownThreads(), start(t, "govmd", "Subject").ownThreads()
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("thread dump (-java +govmd):\n%s", diff)
	}
}

func TestCommands(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", "-Dodd=a:é", "Subject")
	expect(t, s.tool("jcmd", s.pid, "VM.system_properties"), `^odd=a\\:\\u00E9$`, `^sun.java.command=Subject$`)
	expect(t, s.jcmd("VM.command_line"), `^jvm_args: -Xmx128m -Dodd=a:é $`, "^java_command: Subject$")
	expect(t, s.jcmd("VM.classloader_stats"),
		`^0x0{16}  0x0{16}  \S+ +\d{3,} .*<boot class loader>$`,
		`  0x0{16}  \S+ +1 +[1-9]\d* +[1-9]\d*  java.net.URLClassLoader$`)
	expect(t, s.jcmd("Thread.print", "-e"),
		`^"main" #\d+ (\[\d+\] )?prio=5 .*cpu=\d*[1-9].* allocated=[1-9]\d+K defined_classes=[1-9]\d+ `)
	expect(t, s.jcmd("GC.run_finalization")+s.jcmd("GC.finalizer_info"), "successfully", "No instances waiting")
	s.jcmd("GC.run")
	expect(t, s.tool("gojstat", "-gccause", s.pid), "Diagnostic Command")
	s.order("f")
	s.eventually("seven objects wait behind the one in finalize", func() bool {
		return regexp.MustCompile(`\b7 +Subject\$Finalized`).MatchString(s.jcmd("GC.finalizer_info"))
	})
	if threads := s.tool("gojstack", s.pid); strings.Contains(threads, "Attach Listener") {
		t.Errorf("a command has left a thread behind:\n%s", threads)
	}
}

func TestQuit(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd",
		"-XX:+DisableAttachMechanism", "-XX:+PrintConcurrentLocks", "-XX:+PrintClassHistogram", "Subject")
	must.Succeed(s.cmd.Process.Signal(unix.SIGQUIT))
	expect(t, s.readUntil("Total"), "^Full thread dump govm", `^"t-holder" `,
		"Locked ownable synchronizers", "^Heap\n", ` 200000 +\d+  Subject\$Marker$`)
	s.order("-")
	s.expectFiles(1)
}

func (s *subject) sockets() []string {
	pid := s.cmd.Process.Pid
	return []string{
		filepath.Join(endpoint.Tmp, endpoint.GRPCSocket(os.Geteuid(), pid)),
		filepath.Join(endpoint.Tmp, endpoint.AttachSocket(pid)),
	}
}

func (s *subject) files() []string {
	paths := append(s.sockets(), must.Get(filepath.Glob(endpoint.Tmp+"/hsperfdata_*/"+s.pid))...)
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
}

func (s *subject) expectFiles(count int) {
	s.t.Helper()
	if files := s.files(); len(files) != count {
		s.t.Errorf("the VM has the files %q, want %d", files, count)
	}
}

func TestFiles(t *testing.T) {
	t.Parallel()
	for range 10 {
		brief := start(t, "govmd", "Brief")
		brief.end()
		brief.expectFiles(0)
	}
	for _, flag := range []string{"-XX:+PerfDisableSharedMem", "-XX:-UsePerfData"} {
		s := start(t, "govmd", flag, "Subject")
		expect(t, s.tool("gojstat", "-class", s.pid), `^ +[1-9]\d\d+ `)
		s.expectFiles(2)
	}

	s := start(t, "govmd", "Subject")
	s.expectFiles(3)
	for _, path := range s.files() {
		must.Succeed(os.Remove(path))
	}
	s.eventually("the files are back", func() bool { return len(s.files()) == 3 })
	expect(t, s.tool("jstat", "-class", s.pid), `^ +[1-9]\d\d+ `)
	must.Succeed(s.cmd.Process.Signal(unix.SIGTERM))
	s.end()
	s.expectFiles(0)
}

func TestClientStallsAndDiesInDump(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", "Subject")
	for _, stalls := range []bool{true, false} {
		client := s.command("gojmap", "-dump:live,file=-", s.pid)
		dump := must.Get(client.StdoutPipe())
		must.Succeed(client.Start())
		must.Get(io.ReadFull(dump, make([]byte, 100)))
		if stalls {
			s.order("-")
		}
		must.Succeed(client.Process.Kill())
		_ = client.Wait()
		s.order("-")
	}
	s.eventually("no dump is left on disk", func() bool {
		return !slices.ContainsFunc(must.Get(filepath.Glob("/proc/"+s.pid+"/fd/*")), func(fd string) bool {
			target, _ := os.Readlink(fd)
			return strings.Contains(target, "govm-dump")
		})
	})
}

func TestAnotherUserCannotAttach(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	s := start(t, "govmd", "Subject")
	for _, path := range s.sockets() {
		result := make(chan error)
		go func() {
			const nobody = 65534
			runtime.LockOSThread() // for good: the thread ends with its borrowed identity
			fd := must.Get(unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0))
			defer unix.Close(fd)
			must.Succeed(unix.Setfsuid(nobody))
			result <- unix.Connect(fd, &unix.SockaddrUnix{Name: path})
		}()
		if err := <-result; !errors.Is(err, unix.EACCES) {
			t.Errorf("connecting to %s: %v, want a refusal", path, err)
		}
	}
}
