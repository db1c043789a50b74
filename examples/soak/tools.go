package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// check is a command line, and a pattern that its output must match.
type check struct{ line, want string }

const (
	acceptor  = `"http-nio-\S+-Acceptor"`
	histogram = `(?m) 1 +\d+  Shop$`
	dumped    = `Heap dump file created`
	healthy   = `No findings`
	numbers   = `YGC.*\n.*\d\.\d`
)

// ownChecks are all run in each cycle. REMOTE is the VM behind gojstatd.
func ownChecks() []check {
	return []check{
		{"gojps -lv", `(?m)^PID Shop .*-Xmx96m`},
		{"gojstat -gcutil PID 20ms 3", numbers},
		{"gojstat -gccause PID 100ms 2", numbers},
		{"gojstat -report gc.log", `Time in pauses`},
		{"gojstack -l -e PID", acceptor},
		{"gojstack -group PID", acceptor},
		{"gojstack -top -interval 100ms PID", `of a processor`},
		{"gojstack -profile 200ms -wall PID", `samples in`},
		{"gojmap -histo PID", histogram},
		{"gojmap -histo:live PID", histogram},
		{"gojmap -dump:all,file=heap.hprof PID", dumped},
		{"gojmap -analyze PID", `are alive`},
		{"gojmap -heap PID", `MaxHeapSize += 100663296`},
		{"gojmap -clstats PID", `AppClassLoader`},
		{"gojmap -finalizerinfo PID", `finalization`},
		{"gojinfo PID", `(?s)java\.home=.*-XX:MaxHeapSize=100663296`},
		{"gojinfo -flag +HeapDumpOnOutOfMemoryError PID", `^$`},
		{"gojcmd PID GC.run", `^PID:`},
		{"gojcmd PID GC.run_finalization", `^PID:`},
		{"gojcmd PID PerfCounter.print", `java.threads.live=\d+`},
		{"gojtop -once -d 100ms PID", `http-nio`},
		{"gojcmd PID JFR.dump name=soak filename=soak.jfr", `Dumped recording`},
		{"gojstack -profile soak.jfr", `samples in`},
		{"gojdoctor -watch 5s PID", healthy},
		{"gojdoctor -heap -watch 5s PID", healthy},
		{"gojstack REMOTE", acceptor},
		{"gojstat -gc REMOTE 100ms 2", numbers},
		{"gojmap -dump:live,gz=1,file=heap.hprof REMOTE", dumped},
	}
}

// jdkChecks use HotSpot's attach protocol. Each starts a JVM, so a cycle runs one.
func jdkChecks() []check {
	return []check{
		{"jstack -l PID", acceptor},
		{"jmap -histo:live PID", histogram},
		{"jcmd PID GC.heap_dump heap.hprof", dumped},
		{"jinfo -sysprops PID", `java\.home=`},
		{"jstat -gcutil PID", numbers},
		{"jfr summary soak.jfr", `jdk.ExecutionSample +[1-9]`},
		{"jps -l", `(?m)^PID Shop`},
	}
}

// tools attaches to one VM.
type tools struct {
	*soak
	folder    string
	vm, relay *process
	names     *strings.Replacer
	runs      int
}

func newTools(s *soak, folder string, vm, relay *process) *tools {
	pid := strconv.Itoa(vm.Process.Pid)
	names := strings.NewReplacer("PID", pid, "REMOTE", pid+"@"+relay.announced[0])
	return &tools{soak: s, folder: folder, vm: vm, relay: relay, names: names}
}

// run leaves time between the tools, in which the collector's own policy acts.
func (t *tools) run(ctx context.Context, end time.Time) error {
	const pause = 200 * time.Millisecond
	for cycle := 0; ; cycle++ {
		for _, c := range append(ownChecks(), jdkChecks()[cycle%len(jdkChecks())]) {
			time.Sleep(pause)
			if time.Now().After(end) {
				return nil
			}
			err := cmp.Or(t.vm.levels.sample(t.vm.Process.Pid),
				t.relay.levels.sample(t.relay.Process.Pid), t.check(ctx, c))
			if err != nil {
				return err
			}
		}
		if err := errors.Join(t.scrape(ctx), t.vm.Process.Signal(syscall.SIGQUIT)); err != nil {
			return err
		}
	}
}

func (t *tools) check(ctx context.Context, c check) error {
	ctx, cancel := context.WithTimeout(ctx, hang)
	defer cancel()
	defer os.Remove(filepath.Join(t.folder, "heap.hprof"))
	words := strings.Fields(t.names.Replace(c.line))
	program := t.JDKTool(words[0])
	if strings.HasPrefix(c.line, "go") {
		program = t.Command(words[0])
	}
	cmd := exec.CommandContext(ctx, program, words[1:]...)
	cmd.Dir, cmd.Env = t.folder, t.Env
	output, err := cmd.CombinedOutput()
	t.runs++
	if err == nil && !regexp.MustCompile(t.names.Replace(c.want)).Match(output) {
		err = fmt.Errorf("nothing matches %s", c.want)
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%.2000s", c.line, errors.Join(ctx.Err(), err), output)
	}
	return nil
}

func (t *tools) scrape(ctx context.Context) error {
	metrics, err := get(ctx, &http.Client{Timeout: hang}, "http://"+t.relay.announced[1]+"/metrics")
	want := t.names.Replace(`jvm_threads_live{main="Shop",pid="PID"}`)
	if err == nil && !strings.Contains(metrics, want) {
		return fmt.Errorf("the metrics lack %s", want)
	}
	return err
}
