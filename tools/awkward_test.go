package tools

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"govm/attach"
	"govm/attach/discover"
	"govm/attach/endpoint"
	"govm/internal/must"
	"govm/internal/need"
)

func attachers() []string {
	return []string{"gojstack PID", "gojmap -histo PID", "gojinfo -flags PID", "gojcmd PID VM.version"}
}

const aRow = `^ .* \d+ +(\d\.\d{3}|-) .*\d\.\d{3}$`

func TestAProcessThatIsNoJVMIsNotSignalled(t *testing.T) {
	s := start(t, role("bystander"))
	for _, line := range append(attachers(), "gojstat -gc PID") {
		s.fails(line, `^PID: the process is not a .* VM$`)
	}
	s.undisturbed()
}

func TestAMissingProcessAndAThread(t *testing.T) {
	s := start(t, govmd())
	s.fails("gojstack "+must.Get(os.ReadDir("/proc/" + s.pid + "/task"))[1].Name(), `is a thread of process PID`)
	s.end()
	for _, line := range append(attachers(), "gojcmd PID PerfCounter.print") {
		s.fails(line, `^PID: No such process$`)
	}
	s.fails("gojstat -gc PID", `^PID not found$`)
}

func TestXrsIsNeverSignalled(t *testing.T) {
	t.Parallel()
	s := start(t, java("-Xrs"))
	s.prints("gojstack PID", `^"main"`)
	must.Succeed(os.Remove("/tmp/.java_pid" + s.pid))
	s.fails("gojstack PID", `-Xrs`)
	s.undisturbed()
}

func TestAVMThatIsStartingIsAwaited(t *testing.T) {
	s := launch(t, java())
	s.prints("gojcmd PID VM.version", `^JDK `)
	s.expect("ready\n")
	s.undisturbed()
}

func TestToolsThatAttachAtOnceCauseNoThreadDump(t *testing.T) {
	s := start(t, java())
	var group sync.WaitGroup
	for _, line := range slices.Repeat(attachers(), 6) { // more than HotSpot's socket queues
		group.Go(func() {
			if output, err := s.tool(line).CombinedOutput(); err != nil {
				t.Errorf("%s: %v: %s", line, err, output)
			}
		})
	}
	group.Wait()
	s.undisturbed()
}

func TestDisableAttachMechanism(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		for _, more := range []string{"-Xint", "-XX:-UsePerfData"} {
			s := start(t, vm("-XX:+DisableAttachMechanism", more))
			s.fails("gojstack PID", `^PID: The VM does not support the attach mechanism$`)
			if more == "-Xint" {
				s.prints("gojstat -gcutil PID", aRow)
			}
			s.undisturbed()
		}
	})
}

// contained starts a VM with a /tmp of its own, and with ownPids as pid 1.
func contained(t *testing.T, cmd *exec.Cmd, ownPids bool, first string) *subject {
	needNamespaces(t)
	script := `cd /tmp/kit; mount -t tmpfs tmpfs /tmp; mkdir /tmp/kit; ` +
		`mount --no-canonicalize --bind . /tmp/kit; cd /tmp; ` + first
	attributes := &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	if ownPids {
		script, attributes.Cloneflags = script+"mount -t proc proc /proc; ", syscall.CLONE_NEWPID
	}
	shell := exec.Command("sh", append([]string{"-ec", script + `exec "$@"`, "sh"}, cmd.Args...)...)
	shell.Env, shell.SysProcAttr = cmd.Env, attributes
	return start(t, shell)
}

func TestContainers(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		for _, ownPids := range []bool{true, false} {
			s := contained(t, vm(), ownPids, "")
			s.prints("gojps", `^PID (Subject|Fake)$`)
			s.prints("gojstat -gcutil PID", aRow)
			s.prints("gojstack PID", `^Found 1 deadlock`)
			inside := "/proc/" + s.pid + "/root/tmp/"
			s.matches(s.finish(s.tool("gojmap -dump:file=/tmp/inside PID"), 0).stderr, inside+"inside$")
			s.fails("gojmap -dump:file=outside PID", `-dump:local`)
			s.prints("gojmap -dump:local,file=outside PID", `^Heap dump file created`)
			if must.Get(os.Stat(inside+"inside")).Size() < 1e5 || must.Get(os.Stat(s.Dir+"/outside")).Size() < 1e5 ||
				must.Get(filepath.Glob(inside+".dump*")) != nil {
				t.Error("a dump is too small, or a draft is left")
			}
			s.undisturbed()
		}
	})
}

func TestAUserNamespace(t *testing.T) {
	needNamespaces(t)
	onBoth(t, func(t *testing.T, vm launcher) {
		ids := []syscall.SysProcIDMap{{ContainerID: 1000, HostID: 200000, Size: 1}}
		cmd := as(1000, vm())
		cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = ids
		cmd.SysProcAttr.GidMappings = ids
		cmd.SysProcAttr.Credential.NoSetGroups = true
		if exec.Command("unshare", "-U", "true").Run() != nil {
			t.Skip("user namespaces are not allowed")
		}
		s := start(t, cmd)
		s.prints("gojstack PID", `^Found 1 deadlock`)
		s.prints("gojstat -gcutil PID", aRow)
	})
}

func TestAnotherUser(t *testing.T) {
	needNamespaces(t)
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, as(nobody, vm()))
		for _, line := range append(attachers(), "gojstat -gc PID") {
			s.finish(s.tool(line), 0)
			s.finish(as(nobody, s.tool(line)), 0)
			s.matches(s.finish(as(12345, s.tool(line)), 1).stderr, `^PID: the process belongs to .*uid 65534`)
		}
		s.prints("gojmap -dump:file=dump PID", `^Heap dump file created`)
		if owner := endpoint.Owner(must.Get(os.Stat(s.Dir + "/dump"))); owner != nobody {
			t.Errorf("uid %d owns the dump", owner)
		}
		s.undisturbed()
	})
}

// Root in a container usually may not trace, which closes another user's map and root to it.
func TestRootWithoutTheRightToTrace(t *testing.T) {
	needNamespaces(t)
	setpriv := need.Program(t, "setpriv", "util-linux")
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, as(nobody, vm()))
		for line, pattern := range map[string]string{
			"gojps": `^PID \w+$`, "gojstack PID": `^Found 1 deadlock`, "gojmap -dump:file=dump PID": `file created`,
		} {
			cmd := s.tool(line)
			cmd.Path = setpriv
			cmd.Args = append([]string{setpriv, "--bounding-set=-sys_ptrace,-sys_admin"}, cmd.Args...)
			s.matches(s.finish(cmd, 0).stdout, pattern)
		}
	})
}

// A VM with file capabilities hides its map and root even from its own user.
func TestAVMThatHidesItsMap(t *testing.T) {
	needNamespaces(t)
	onBoth(t, func(t *testing.T, vm launcher) {
		cmd := as(nobody, vm())
		cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_NET_BIND_SERVICE}
		s := start(t, cmd)
		own := func(line string, status int) result { return s.finish(as(nobody, s.tool(line)), status) }
		s.matches(own("gojps", 0).stdout, `^PID (Subject|Fake)$`)
		s.matches(own("gojstat -gcutil PID", 0).stdout, aRow)
		s.matches(own("gojstack PID", 0).stdout, `^Found 1 deadlock`)
		s.undisturbed()
	})
}

func TestAProcessThatHidesItsMapAndIsNoJVMIsNotSignalled(t *testing.T) {
	needNamespaces(t)
	cmd := as(nobody, role("bystander"))
	cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_NET_BIND_SERVICE}
	s := start(t, cmd)
	s.matches(s.finish(as(nobody, s.tool("gojstack PID")), 1).stderr, `cannot be shown to be a JVM`)
	s.undisturbed()
}

// killer ends a VM when the first part of its answer arrives.
type killer struct{ vm *subject }

func (k killer) Write(data []byte) (int, error) {
	_ = k.vm.Process.Kill() // it fails from the second part on
	eventually(k.vm.t, (&discover.Process{PID: k.vm.Process.Pid}).IsEnding)
	return len(data), nil
}

func TestAnAnswerThatHotSpotDidNotSurviveIsAnError(t *testing.T) {
	s := start(t, java())
	target := must.Get(attach.Open(must.Get(discover.Find(s.Process.Pid))))
	err := target.Execute(t.Context(), "VM.flags -all", killer{s})
	if err == nil || !strings.Contains(err.Error(), "ended before its answer was complete") {
		t.Errorf("got %v", err)
	}
}

func TestTheServerChecksItsPeerEvenIfTheSocketIsOpened(t *testing.T) {
	needNamespaces(t)
	s := start(t, govmd())
	must.Succeed(os.Chmod("/tmp/.java_pid"+s.pid, 0o666))
	if got := s.finish(as(nobody, role("client", s.pid)), 0).stdout; got != "" {
		t.Errorf("another user got %q", got)
	}
	s.matches(s.finish(role("client", s.pid), 0).stdout, `Fake VM`)
}

func TestPlantedLinksLeadNowhere(t *testing.T) {
	needNamespaces(t)
	t.Parallel()
	s := start(t, as(nobody, java()))
	other := start(t, govmd())
	guarded := t.TempDir()
	trigger := s.Dir + "/.attach_pid" + s.pid
	socket := "/tmp/.java_pid" + s.pid
	counters := s.counterFile()
	must.Succeed(os.Symlink(guarded+"/planted", trigger))
	s.fails("gojstack PID", `cannot create .attach_pid`)
	must.Succeed(os.Remove(trigger))

	must.Succeed(os.Symlink("/tmp/.java_pid"+other.pid, socket))
	s.fails("gojstack PID", `is not the VM's own`)
	must.Succeed(os.Remove(socket))

	must.Succeed(os.Remove(counters))
	must.Succeed(os.Symlink(other.counterFile(), counters))
	s.prints("gojps", `^PID Subject$`)
	must.Succeed(os.Remove(counters))
	must.Succeed(syscall.Mkfifo(counters, 0o666))
	s.prints("gojps", `^PID Subject$`)

	must.Succeed(os.Symlink(guarded, s.Dir+"/link"))
	s.refuses("gojmap -dump:file=link/dump PID", `Permission denied`)
	if left := must.Get(os.ReadDir(guarded)); len(left) != 0 {
		t.Errorf("written elsewhere: %v", left)
	}
	s.undisturbed()
}

func TestALinkInAContainerStaysInIt(t *testing.T) {
	t.Parallel()
	outside := openFolder(t)
	s := contained(t, java(), true, "mkdir -p "+outside+"; ln -s "+outside+" /tmp/link; ")
	s.prints("gojmap -dump:file=/tmp/link/dump PID", `^Heap dump file created`)
	_, err := os.Stat("/proc/" + s.pid + "/root" + outside + "/dump")
	if err != nil || len(must.Get(os.ReadDir(outside))) != 0 {
		t.Errorf("the dump is not inside: %v", err)
	}
}

func TestACleanedTmp(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm())
		s.prints("gojstack PID", `^Found 1 deadlock`)
		watcher := launch(t, s.tool("gojstat -name sun.gc.collector.1.inv -unsupported PID 20ms"))
		must.Get(watcher.out.ReadString('\n'))
		before := must.Get(watcher.out.ReadString('\n'))
		for _, path := range append(must.Get(filepath.Glob("/tmp/*_*/"+s.pid)), "/tmp/.java_pid"+s.pid) {
			must.Succeed(os.Remove(path))
		}
		s.prints("gojcmd PID GC.run", `successfully`)
		eventually(t, func() bool { return must.Get(watcher.out.ReadString('\n')) != before })
		if os.Geteuid() == 0 {
			s.prints("gojps", `^PID (Subject|Fake)$`)
			s.prints("gojstat -gcutil PID", aRow)
		}
		s.undisturbed()
	})
}

func TestPerfDisableSharedMem(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm("-XX:+PerfDisableSharedMem"))
		if files := must.Get(filepath.Glob("/tmp/hsperfdata_*/" + s.pid)); files != nil {
			t.Errorf("there is %v", files)
		}
		s.prints("gojstack PID", `^Found 1 deadlock`)
		if output, err := s.tool("gojstat -gcutil PID").CombinedOutput(); err != nil && os.Geteuid() != 0 {
			s.matches(string(output), `PerfDisableSharedMem`)
			return
		}
		s.prints("gojstat -gcutil PID", aRow)
		s.prints("gojps", `^PID (Subject|Fake)$`)
	})
}

func TestWithoutCountersTheFlagIsNamed(t *testing.T) {
	t.Parallel()
	s := start(t, java("-XX:-UsePerfData"))
	s.fails("gojstat -gc PID", `-XX:-UsePerfData`)
	s.prints("gojstack PID", `^Found 1 deadlock`)
	s.undisturbed()
}

func TestStaleFiles(t *testing.T) {
	s, bystander := start(t, java()), start(t, role("bystander"))
	stale := filepath.Dir(s.counterFile()) + "/" + bystander.pid
	must.Succeed(os.WriteFile(stale, must.Get(os.ReadFile(s.counterFile())), 0o600))
	defer os.Remove(stale)
	if listed := s.prints("gojps", `^PID Subject$`); strings.Contains("\n"+listed, "\n"+bystander.pid+" ") {
		t.Errorf("a stale file is listed:\n%s", listed)
	}
	bystander.fails("gojstat -gc PID", `not a`)

	dead := must.Get(net.ListenUnix("unix", &net.UnixAddr{Name: "/tmp/.java_pid" + s.pid}))
	dead.SetUnlinkOnClose(false)
	must.Succeed(dead.Close())
	s.prints("gojstack PID", `^Found 1 deadlock`)
}

func TestASharedTmpDoesNotMixVMsUp(t *testing.T) {
	needNamespaces(t)
	asPid1 := func() *subject {
		cmd := govmd()
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
		return launch(t, cmd)
	}
	first := asPid1()
	first.expect("ready\n")
	first.prints("gojcmd PID GC.run", `successfully`)
	second := asPid1()
	second.matches(must.Get(second.out.ReadString('\n')), `warning: .*same pid`)
	second.expect("ready\n")
	second.fails("gojstack PID", `another process listens`)
	second.prints("gojcmd PID PerfCounter.print", `invocations=0$`)
	second.end()
	first.prints("gojcmd PID PerfCounter.print", `invocations=1$`)
	first.prints("gojstack PID", `^Found 1 deadlock`)
}

func TestAStoppedVM(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm())
		watcher := launch(t, s.tool("gojstat -gcutil PID 100ms"))
		must.Get(watcher.out.ReadString('\n'))
		s.stop()
		for _, line := range attachers() {
			s.fails(line, `^PID: the process is stopped: state T .* full collections`)
		}
		s.prints("gojstat -gcutil PID", aRow)
		s.prints("gojcmd PID PerfCounter.print", `^sun.rt.javaCommand=`)
		for range 6 {
			must.Get(watcher.out.ReadString('\n'))
		}
		must.Succeed(s.Process.Signal(syscall.SIGCONT))
		s.undisturbed()
	})
}

func TestAHungVMMeetsADeadline(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm())
		s.prints("gojinfo -flags PID", `MaxHeapSize`)
		// It hangs in a command that opens a pipe, or in the fake's finalizers.
		pipe := s.Dir + "/pipe"
		must.Succeed(syscall.Mkfifo(pipe, 0o600))
		line := "gojcmd -timeout 300ms PID GC.run_finalization"
		if s.Env == nil {
			needModernJDK(t)
			line = "gojcmd -timeout 300ms PID JVMTI.agent_load " + pipe
			defer func() { must.Succeed(s.Process.Kill()) }()
		}
		began := time.Now()
		s.fails(line, `^PID: no answer within 300ms: state S .* threads`)
		if time.Since(began) < 300*time.Millisecond {
			t.Error("it gave up early")
		}
	})
}

func TestJstatEndsWithTheVM(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm())
		watcher := launch(t, s.tool("gojstat -gcutil PID 600s"))
		must.Get(watcher.out.ReadString('\n'))
		s.end()
		if err := watcher.Wait(); err != nil {
			t.Error(err)
		}
	})
}

func TestNumbersIgnoreTheLocale(t *testing.T) {
	s := start(t, govmd())
	cmd := s.tool("gojstat -gcutil PID")
	cmd.Env = append(os.Environ(), "LC_ALL=de_DE.UTF-8")
	s.matches(s.finish(cmd, 0).stdout, ` 0\.000$`)
}

func TestDamagedCounterFiles(t *testing.T) {
	s := start(t, govmd())
	whole := must.Get(os.ReadFile(s.counterFile()))
	for i, content := range [][]byte{
		nil, whole[:100], []byte(strings.Repeat("text\n", 99)), append(whole[:32:32], strings.Repeat("\xff", 999)...),
	} {
		name := s.Dir + "/" + strconv.Itoa(i)
		must.Succeed(os.WriteFile(name, content, 0o600))
		s.fails("gojstat -gc file://"+name, `damaged counter file`)
	}
}

// It runs before the parallel tests start, so that only its own VMs exist.
func TestNamesAndZeroChooseVMs(t *testing.T) {
	needNamespaces(t)
	s, other := start(t, govmd()), start(t, java())
	s.prints("gojcmd Fake VM.version", `\APID:\nFake VM version .*\nJDK .*\n\z`)
	s.prints("gojinfo -flag MaxHeapSize 0", `\APid:PID\n-XX:.*\nPid:`+other.pid+`\n-XX:.*\n\z`)
	s.fails("gojstack Nobody", `Could not find any processes matching : 'Nobody'`)
}
