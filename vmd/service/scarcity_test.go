package service_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"govm/internal/must"
	"govm/vmd/vmtest"
)

const noThread = `OutOfMemoryError: unable to create native thread`

// exhaust has the program take all of something, and checks that it and the tools go on.
func exhaust(t *testing.T, shell, what string, least int, refusal string) {
	s := startUnder(t, shell, "govmd", "-XX:MaxDirectMemorySize=64g", "Exhaust", what)
	found := regexp.MustCompile(`(?m)^(\d+) taken, then .*` + refusal).FindStringSubmatch(s.greeting)
	if found == nil || must.Get(strconv.Atoi(found[1])) < least {
		t.Errorf("want at least %d, and then %s; got:\n%s", least, refusal, s.greeting)
	}
	if what == "descriptors" {
		output, _ := s.command("gojstack", s.pid).CombinedOutput()
		expect(t, string(output), `run out of file descriptors`)
		expect(t, s.tool("gojstat", "-gcutil", s.pid), `YGC`)
		must.Succeed(s.cmd.Process.Signal(syscall.SIGQUIT))
		s.readUntil(`"main"`)
	} else {
		expect(t, s.tool("gojinfo", "-sysprops", s.pid), `^java.home=`)
		expect(t, s.tool("gojmap", "-histo:live", s.pid), `^Total`)
	}
	s.order("-")
	expect(t, s.tool("gojstack", s.pid), `^"main"`)
	if status := s.end(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestOutOfDescriptors(t *testing.T) {
	t.Parallel()
	exhaust(t, "ulimit -n 64; exec", "descriptors", 48, `Too many open files`)
}

func TestOutOfAddressSpace(t *testing.T) {
	t.Parallel()
	exhaust(t, "ulimit -v 2600000; exec", "threads", 100, noThread)
	exhaust(t, "ulimit -v 2600000; exec", "buffers", 30, `OutOfMemoryError: Unable to allocate`)
}

func TestOutOfThreads(t *testing.T) {
	t.Parallel()
	// The limit counts all of a user's threads, and does not bind root.
	uid := strconv.Itoa(100_000 + os.Getpid())
	stranger := "setpriv --clear-groups --regid " + uid + " --reuid " + uid
	t.Cleanup(func() { _, _ = os.Remove("/tmp/govm_"+uid), os.Remove("/tmp/hsperfdata_"+uid) })
	if exec.Command("sh", "-c", stranger+` test -x "$0"`, vmtest.Open(t).Command("govmd")).Run() != nil {
		t.Skip("needs root, setpriv, and a checkout that other users can read")
	}
	for _, limit := range []int{48, 600} {
		exhaust(t, fmt.Sprintf("cd /; ulimit -u %d; exec %s", limit, stranger), "threads", limit*3/4-24, noThread)
	}
}

// The user's threads are limited, but govmd takes itself for root, whom that limit does not bind.
func TestOutOfThreadsUnderAHiddenLimit(t *testing.T) {
	t.Parallel()
	uid := strconv.Itoa(5_000_000 + os.Getpid())
	disguised := "setpriv --clear-groups --regid " + uid + " --reuid " + uid + " unshare --map-root-user"
	if exec.Command("sh", "-c", disguised+` test -x "$0"`, vmtest.Open(t).Command("govmd")).Run() != nil {
		t.Skip("needs root, setpriv, user namespaces, and a checkout that other users can read")
	}
	source := filepath.Join(must.Get(os.Getwd()), "testdata/tasks/LastTasks.java")
	for _, what := range []string{"threads", "processes"} {
		line := `cd /; ulimit -u 100; exec ` + disguised + ` "$0" -XX:-UsePerfData -XX:+DisableAttachMechanism "$@"`
		output, err := exec.Command("bash", "-c", line, vmtest.Open(t).Command("govmd"), source, what).CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v", what, err)
		}
		expect(t, string(output), `\Arefused after [1-9]\d\nstarts again\n\z`)
	}
}

// ownGroup makes a control group below the test's own, and returns the shell's line that runs a program in it.
// The limit's file is named for version 1 and for version 2.
func ownGroup(t *testing.T, controller, file1, file2, limit string) string {
	groups := string(must.Get(os.ReadFile("/proc/self/cgroup")))
	own := regexp.MustCompile(`(?m)^\d+:(?:\w+,)*(` + controller + `)(?:,\w+)*:(.*)`).FindStringSubmatch(groups)
	if own == nil {
		own, file1 = []string{2: strings.TrimSpace(groups[strings.LastIndexByte(groups, ':')+1:])}, file2
	}
	parent := filepath.Join("/sys/fs/cgroup", own[1], own[2])
	folder, err := os.MkdirTemp(parent, "govm-test") //nolint:usetesting // it is no temporary folder
	if err == nil {
		t.Cleanup(func() { _ = os.Remove(folder) })
		err = os.WriteFile(filepath.Join(folder, file1), []byte(limit), 0)
	}
	if err != nil {
		t.Skip("no control group can be made here: ", err)
	}
	return "echo $$ > '" + folder + "/cgroup.procs'; exec"
}

func TestOutOfThreadsInAControlGroup(t *testing.T) {
	t.Parallel()
	exhaust(t, ownGroup(t, "pids", "pids.max", "pids.max", "64"), "threads", 28, noThread)
}

// The heap must be full before the group is, or the kernel kills the VM.
func TestOutOfMemoryInAControlGroup(t *testing.T) {
	t.Parallel()
	group := ownGroup(t, "memory", "memory.limit_in_bytes", "memory.max", "96M")
	for _, collector := range []string{"Serial", "Parallel", "G1", "Z"} {
		// With sharing, the process that builds a missing snapshot would outlive the test, and keep the group.
		s := startUnder(t, withDefaultHeap+group, "govmd", "-Xshare:off", "-XX:+Use"+collector+"GC", "Subject")
		expect(t, s.tool("gojinfo", "-flag", "MaxHeapSize", s.pid), `=50331648$`)
		s.order("o")
		expect(t, s.tool("gojmap", "-histo:live", s.pid), `^Total`)
		s.end()
	}
}

// withDefaultHeap drops the -Xmx that start gives.
const withDefaultHeap = `set -- "$1" "${@:3}"; `

func TestUlimitsUnderWhichJavaRuns(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{"-v 6000000", "Parallel"}, {"-v 3000000", "G1"}, {"-v 3000000", "Z"}, {"-d 1000000", "Serial"},
		{"-n 20", "Serial"}, {"-s 64", "Serial"}, {"-s unlimited", "Serial"},
	} {
		s := startUnder(t, withDefaultHeap+"ulimit "+c[0]+"; exec", "govmd", "-XX:+Use"+c[1]+"GC", "Subject")
		expect(t, s.greeting+s.order("f"), `\A(ready)\ndone\n\z`)
		expect(t, s.tool("gojstack", s.pid), `^Found 1 deadlock`)
		s.end()
	}
	w := vmtest.Open(t)
	limited := exec.Command("bash", "-c", `ulimit -v 3000000; exec "$0" -Xmx4g -version`, w.Command("govmd"))
	output, _ := limited.CombinedOutput()
	expect(t, string(output), `\AError: could not reserve .* raise ulimit -v`)
}

// A limit on the size of files fails writes as a full disk does, and needs no mount.
func TestNoSpaceForDumpsAndLogs(t *testing.T) {
	t.Parallel()
	s := startUnder(t, "ulimit -f 100; exec", "govmd",
		"-XX:+HeapDumpOnOutOfMemoryError", "-Xloggc:/dev/full", "-XX:+PrintGCDetails", "Subject")
	expect(t, s.greeting,
		`\Agovmd: warning: log: write /dev/full: no space left on device; the program goes on\nready\n\z`)
	for option, cause := range map[string]string{
		"-dump:file=" + s.cmd.Dir + "/dump":       `dump is incomplete and was removed: File too large`,
		"-dump:local,file=" + s.cmd.Dir + "/dump": `has to pass through the VM's /.*: File too large`,
	} {
		output, err := s.command("gojmap", option, s.pid).CombinedOutput()
		expect(t, string(output), cause)
		if err == nil {
			t.Errorf("gojmap %s succeeded", option)
		}
	}
	expect(t, s.order("o"), `hprof is incomplete and was removed: File too large\ndone`)
	if left := must.Get(os.ReadDir(s.cmd.Dir)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
