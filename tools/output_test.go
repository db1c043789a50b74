package tools

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/attach"
	"govm/attach/report"
	"govm/attach/threaddump"
	"govm/internal/must"
	"govm/tools/connect"
)

// sameAsJDK runs each line with the JDK's tool and with ours. It hides what changes from one moment to the next.
func (s *subject) sameAsJDK(lines ...string) {
	s.t.Helper()
	changing := regexp.MustCompile(`(?m)^#.*|^\d{4}-\d\d-\d\d .*|(cpu|elapsed)=\S+|_list=\w+|ticks=\d+`)
	for _, line := range lines {
		var diff string
		for range 3 { // a counter may move between the two
			want, got := s.prints(line, ""), s.prints("go"+line, "")
			diff = cmp.Diff(changing.ReplaceAllString(want, ""), changing.ReplaceAllString(got, ""))
			if diff == "" {
				break
			}
		}
		if diff != "" {
			s.t.Errorf("%s:\n%s", line, diff)
		}
	}
}

func TestOutputIsTheJDKsOnHotSpot(t *testing.T) {
	needModernJDK(t)
	t.Parallel()
	s := start(t, java("-XX:+UseSerialGC", "-Xint"))
	s.sameAsJDK("jinfo PID", "jinfo -flag MaxHeapSize PID", "jmap -clstats PID",
		"jmap -finalizerinfo PID", "jstack -l PID",
		"jcmd PID VM.version", "jcmd PID", "jstat -options", "jstat -gc -h1 PID 10ms 2")
	// A copy holds still.
	must.Succeed(os.WriteFile(s.Dir+"/saved", must.Get(os.ReadFile(s.counterFile())), 0o600))
	const all = "-J-Djstat.showUnsupported=true "
	choices := append(strings.Fields(s.prints("gojstat -options", "")), "-snap", "-snap -v -d",
		"-list", "-name java.cls", all+"-classload", all+"-snap -v")
	for _, options := range choices {
		s.sameAsJDK("jstat " + options + " file://" + s.Dir + "/saved")
	}
	s.prints("gojps -lmv", `^PID Subject one -Xmx64m -XX:\+UseSerialGC -Xint$`)
	s.prints("gojcmd", `^PID Subject one$`)
}

func TestTheJDKsToolsWorkOnTheServer(t *testing.T) {
	needModernJDK(t)
	t.Parallel()
	s := start(t, govmd())
	s.sameAsJDK("jinfo PID", "jinfo -flag MaxHeapSize PID", "jmap -histo:live PID",
		"jmap -clstats PID", "jcmd PID GC.run",
		"jcmd PID PerfCounter.print", "jstat -gcutil PID")
	s.prints("jps -m", `^PID Fake one two$`)
	s.prints("jcmd -l", `^PID demo.Fake one two$`)
	s.prints("jmap -dump:file=dump PID", `^Heap dump file created \[8388608 bytes`)
	must.Succeed(os.Remove("/tmp/.java_pid" + s.pid))
	s.prints("jstack -l PID", `^Found 1 deadlock\.$`)
	s.undisturbed()
}

func TestSIGQUITPrintsThreadsAndHeap(t *testing.T) {
	s := start(t, govmd())
	must.Succeed(s.Process.Signal(syscall.SIGQUIT))
	var text string
	for !strings.Contains(text, "Metaspace") {
		text += must.Get(s.out.ReadString('\n'))
	}
	s.matches(text, `(?s)^Full thread dump Fake VM \(1.0 interpreted mode\):\n.*Found 1 deadlock.`+
		`\n\nHeap\n def new generation   total 9216K`)
}

func open(t *testing.T, s *subject) attach.Target {
	jvm := must.Get(connect.Open(must.Get(strconv.Atoi(s.pid)), ""))
	t.Cleanup(func() { must.Succeed(jvm.Close()) })
	return jvm
}

// The model must hold all that HotSpot says, and the renderers must say it as HotSpot does.
func TestHotSpotsTextSurvivesTheModel(t *testing.T) {
	if release, _ := os.ReadFile(javaHome + "/release"); !strings.Contains(string(release), `JAVA_VERSION="17`) {
		t.Skip("the renderers follow JDK 17")
	}
	t.Parallel()
	s := start(t, java("-XX:+UseParallelGC", "-Xint"))
	same := func(text string, rendered []byte, unlike string) {
		t.Helper()
		hide := regexp.MustCompile(unlike + `|\A\z`)
		if diff := cmp.Diff(hide.ReplaceAllString(text, ""), hide.ReplaceAllString(string(rendered), "")); diff != "" {
			t.Error(diff)
		}
	}
	command := func(line string) string { return strings.TrimPrefix(s.prints("gojcmd PID "+line, ""), s.pid+":\n") }
	text := command("Thread.print -l -e")
	same(text, report.AppendThreads(nil, must.Get(threaddump.Parse(text)), true),
		`_list=\w+|monitor 0x\w+|runnable  |waiting on condition  `)
	text = command("GC.class_histogram")
	same(text, report.Histogram(must.Get(report.ParseHistogram(text))), `\A\z`)
	text = command("GC.heap_info")
	same(text, report.HeapInfo(must.Get(report.ParseHeapInfo(text))), `\A\z`)
	text = command("VM.flags -all")
	same(text, report.FlagTable(must.Get(report.ParseFlagTable(text))), ` +\{[^}]*(product|manageable)\}|, ergonomic`)
}

func TestTargetsGiveTheSameModel(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		target := open(t, start(t, vm()))
		for _, synchronizers := range []bool{false, true} {
			options := attach.ThreadOptions{Synchronizers: synchronizers, Extended: true}
			dump := must.Get(target.Threads(t.Context(), options))
			if len(dump.Deadlocks) != 1 || len(dump.Deadlocks[0].ThreadIds) != 2 {
				t.Errorf("deadlocks: %v", dump.Deadlocks)
			}
		}
		rows := must.Get(target.Histogram(t.Context(), attach.HistogramOptions{Live: true})).Rows
		if rows[0].Bytes < rows[1].Bytes || rows[1].Instances == 0 {
			t.Errorf("the histogram starts with %v", rows[:2])
		}
		for _, flag := range must.Get(target.Flags(t.Context())) {
			if flag.Name == "MaxHeapSize" && (flag.Value != "67108864" || flag.Manageable) ||
				flag.Name == "HeapDumpPath" && !flag.Manageable {
				t.Errorf("got %v", flag)
			}
		}
	})
}

func TestFlagsAndFailuresThatTheJDKCallsSuccess(t *testing.T) {
	onBoth(t, func(t *testing.T, vm launcher) {
		s := start(t, vm())
		s.prints("gojinfo -flag +HeapDumpOnOutOfMemoryError PID", `\A\z`)
		s.prints("gojinfo -J-Xmx8m -flag HeapDumpOnOutOfMemoryError PID", `\A-XX:\+HeapDumpOnOutOfMemoryError\n\z`)
		s.fails("gojinfo -flag MaxHeapSize=1 PID", `flag 'MaxHeapSize' cannot be changed`)
		s.refuses("gojinfo -flag Nonsense PID", `\Ano such flag 'Nonsense'\n\z`)
		s.refuses("gojcmd PID help Nonsense", `^Help unavailable`)
		s.refuses("gojcmd PID GC.heap_dump /no/such/folder/dump", `No such file or directory`)
		s.fails("gojcmd PID No.such", `Unknown diagnostic command`)
		const script = "\ufeffVM.version\r\n\r\n# a remark\r\nGC.run\r\nstop\r\nNo.such\r\n"
		must.Succeed(os.WriteFile(s.Dir+"/script", []byte(script), 0o600))
		s.prints("gojcmd PID -f script", `\APID:\n.* version .*\nJDK .*\nCommand executed successfully\n\z`)
		s.prints("gojmap -histo:live,parallel=2,file=histogram PID",
			`\AHeap inspection file created: /.*/histogram\n\z`)
		s.matches(string(must.Get(os.ReadFile(s.Dir+"/histogram"))), `\A num .* \(module\)\n-{55}\n   1: `)
		s.undisturbed()
	})
}

func TestALongCommandWorksOrIsRefusedClearly(t *testing.T) {
	t.Parallel()
	s := start(t, java())
	output, _ := s.tool("gojcmd PID help " + strings.Repeat("x", 2000)).CombinedOutput()
	s.matches(string(output), `^Help unavailable|more than 1024 bytes`)
}

func TestHeapSummaryOfEachCollector(t *testing.T) {
	const usage = `\n(   regions  = \d+\n)?   capacity = \d+ \(\d+\.\d+MB\)\n` +
		`   used     = [1-9]\d{6,7} .*\n   free     = .*\n   \d+\.\d+% used$`
	for flag, pattern := range map[string]string{
		"Serial":        `(?s:^Mark Sweep Compact GC\n.*^Eden Space:.*)^tenured generation:`,
		"Parallel":      `(?s:^Parallel GC with \d+ thread.*^To Space:.*)^PS Old Generation`,
		"G1":            `(?s:^Garbage-First.*^G1 Heap:.*)^G1 Old Generation:`,
		"ConcMarkSweep": `^concurrent mark-sweep generation:`,
		"Z":             `^ZHeap:`,
		"Shenandoah":    `^Shenandoah Heap:`,
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			s := launch(t, java("-XX:+Use"+flag+"GC", "-Dmegabytes=8"))
			if line, _ := s.out.ReadString('\n'); line != "ready\n" {
				t.Skip("this JDK lacks the collector")
			}
			s.matches(s.prints("gojmap -heap PID", pattern+usage),
				`^   MaxHeapSize              = 67108864 \(64\.0MB\)$`)
		})
	}
	start(t, govmd()).prints("gojmap -heap PID", `(?s:\AJVM version is 1.0\n.*)^Eden Space:`+usage)
}
