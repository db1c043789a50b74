package crash

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/must"
	"govm/runtime/cc"
	"govm/runtime/cc/cctest"
)

func recurse(n int) int {
	if n < 0 {
		return 0
	}
	return recurse(n+1) + 1
}

func wildRead() { println(*(*int)(unsafe.Add(nil, 1<<40))) }

// failures are the ways in which the test's own binary dies.
func failures() map[string]func() {
	return map[string]func(){
		"panic":       func() { time.AfterFunc(0, func() { panic("on a timer's goroutine") }) },
		"fatal error": func() { new(sync.Mutex).Unlock() },
		"fault":       wildRead,
		"signal":      func() { _ = unix.Kill(os.Getpid(), unix.SIGSEGV) },
		"signal while idle": func() { // so that the thread that takes it has no processor
			_ = exec.Command("/bin/sh", "-c", "sleep 0.1; kill -ABRT $PPID").Start()
		},
		"overflow": func() { debug.SetMaxStack(1 << 20); println(recurse(0)) },
		"no memory": func() {
			_ = unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: 8 << 30, Max: 8 << 30})
			println(len(make([]byte, os.Getpid()+16<<30)))
		},
		"no descriptors": func() {
			_ = unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 3, Max: 3})
			panic("with three descriptors")
		},
		"all at once": func() {
			for range 8 {
				go func() { panic("one of many") }()
			}
		},
	}
}

func TestMain(m *testing.M) {
	fail := failures()[os.Getenv("FAILURE")]
	if library := os.Getenv("FAULTING_LIBRARY"); library != "" {
		fail = func() {
			cc.CatchFaults()
			cc.Call(must.Get(cc.Open(library, cc.Now)).Lookup(os.Getenv("FAILURE")))
		}
	}
	if fail == nil {
		os.Exit(m.Run())
	}
	signal.Notify(make(chan os.Signal, 1), unix.SIGQUIT) // as in govmd
	_ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{})
	temporary := []string{"socket"}
	sections := []Section{
		{"Faulting", func(r *Report) {
			for i := range 3 {
				if r.Item() {
					r.Print("item ", r.Number(i))
					if i == 1 {
						wildRead()
					}
				}
			}
		}},
		{"Panicking", func(*Report) { panic("again") }},
		{"Sound", func(r *Report) {
			allocated := map[int]string{}
			for i := range 100 {
				allocated[i] = strings.Repeat("number ", i)
			}
			r.Print(allocated[1], r.Number(-42), "\n")
		}},
	}
	if os.Getenv("STUCK") != "" {
		sections = []Section{{"Stuck once", writeAtSecondTry}}
	}
	Catch(Options{
		Path:      os.Getenv("REPORT"),
		DumpCore:  os.Getenv("CORE") != "",
		Temporary: func() []string { return temporary },
		Sections:  sections,
	})
	fail()
	time.Sleep(time.Minute)
}

func writeAtSecondTry(r *Report) {
	if _, errno := atPath(unix.SYS_MKDIRAT, 0o700, "tried"); errno == 0 {
		_, _, _ = syscall.RawSyscall6(unix.SYS_PPOLL, 0, 0, 0, 0, 0, 0)
	}
	r.Print("written\n")
}

func TestAStuckCopyIsReplaced(t *testing.T) {
	t.Parallel()
	folder, _, _ := die(t, "panic", "STUCK=1", "REPORT=report")
	report := string(must.Get(os.ReadFile(filepath.Join(folder, "report"))))
	if !strings.Contains(report, "--- Stuck once\nwritten\n") {
		t.Errorf("the report is\n%.2000s", report)
	}
}

func die(t *testing.T, failure string, variables ...string) (folder, stderr string, ended *os.ProcessState) {
	t.Helper()
	folder = t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "socket"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(t.Context(), must.Get(os.Executable()))
	cmd.Dir = folder
	cmd.Env = append([]string{"FAILURE=" + failure}, variables...)
	cmd.Stderr = &output
	_ = cmd.Run()
	if _, err := os.Stat(filepath.Join(folder, "socket")); err == nil {
		t.Error("the temporary file is still there")
	}
	return folder, output.String(), cmd.ProcessState
}

const sections = `\n--- Faulting\nitem 0item 1 \(cannot be read\)\nitem 2\n` +
	`--- Panicking\n \(cannot be read\)\n\n--- Sound\nnumber -42\n\n--- Go stacks.*crash\.TestMain`

func TestEveryFailureIsReported(t *testing.T) {
	for failure, cause := range map[string]string{
		"panic":             "panic: on a timer's goroutine",
		"fatal error":       "unlock of unlocked mutex",
		"fault":             "unexpected fault address 0x10000000000",
		"signal":            "SIGSEGV",
		"signal while idle": "SIGABRT",
		"overflow":          "stack overflow",
		"no memory":         "out of memory",
		"no descriptors":    "with three descriptors",
		"all at once":       "one of many",
	} {
		t.Run(failure, func(t *testing.T) {
			t.Parallel()
			folder, stderr, ended := die(t, failure)
			path := filepath.Join(folder, fmt.Sprintf("hs_err_pid%d.log", ended.Pid()))
			namesReport := strings.HasSuffix(stderr, "# The report is in "+path+"\n#\n")
			if ended.ExitCode() != Status || !strings.Contains(stderr, cause) || !namesReport {
				t.Fatalf("%v, with:\n%s", ended, stderr)
			}
			report := must.Get(os.ReadFile(path))
			if !regexp.MustCompile(`(?s)` + cause + `.*` + sections).Match(report) {
				t.Errorf("the report is:\n%s", report)
			}
		})
	}
}

func TestTheReportFindsAPlace(t *testing.T) {
	for path, want := range map[string]string{
		"my report.txt":   `The report is in /.*/my report.txt\n#\n$`,
		"missing/crashed": `The report is in /.*/hs_err_pid\d+.log\n#\n$`,
		"/dev/full":       `(?s)cannot be written: no space left on device\n.*` + sections,
	} {
		_, stderr, ended := die(t, "signal while idle", "REPORT="+path) // where an allocation would be fatal
		if ended.ExitCode() != Status || !regexp.MustCompile(want).MatchString(stderr) {
			t.Errorf("%s: %v, with:\n%s", path, ended, stderr)
		}
	}
}

func TestACoreDumpTakesASignal(t *testing.T) {
	if _, stderr, ended := die(t, "panic", "CORE=1"); ended.Sys().(syscall.WaitStatus).Signal() != unix.SIGABRT {
		t.Errorf("%v, with:\n%s", ended, stderr)
	}
}

func TestAFaultInCIsNotBlamedOnTheVM(t *testing.T) {
	library := cctest.Compile(t, "../../runtime/cc/testdata/sample.c")
	place := regexp.MustCompile(`# SIGSEGV at .* address 0x18, .*\n# C  \[.*/libsample.so\+0x\w+\]  hidden\+0x`)
	for _, function := range []string{"faults", "faults_on_thread"} {
		child := exec.Command(must.Get(os.Executable()))
		child.Dir, child.Env = t.TempDir(), append(os.Environ(), "FAULTING_LIBRARY="+library, "FAILURE="+function)
		output, err := child.CombinedOutput()
		if child.ProcessState.ExitCode() != Status || !place.Match(output) || bytes.Contains(output, []byte("itself")) {
			t.Fatalf("%s: %v\n%s", function, err, output)
		}
		report := must.Get(os.ReadFile(filepath.Join(child.Dir, fmt.Sprintf("hs_err_pid%d.log", child.Process.Pid))))
		if !place.Match(report) {
			t.Errorf("%s: the report is\n%s", function, report)
		}
	}
}
