package tools

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"govm/internal/must"
)

// onBothVMs runs a test on HotSpot and on the real govmd, with a program that has a fault.
func onBothVMs(t *testing.T, fault string, test func(*subject)) {
	for name, vm := range map[string]string{"HotSpot": javaHome + "/bin/java", "govmd": kit + "/patient/govmd"} {
		t.Run(fault+" on "+name, func(t *testing.T) {
			t.Parallel()
			if name == "govmd" {
				needModernJDK(t)
			}
			cmd := exec.Command(vm, "-XX:+UseSerialGC", "-Xms32m", "-Xmx32m", "-Xmn8m", "-Xloggc:gc.log",
				"-XX:+PrintGCDetails", "-Dodd==1+1", "-Dpassword=hunter22", "-cp", kit+"/patient", "Patient", fault)
			cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+os.DevNull) // so govmd builds no snapshot
			s := launch(t, cmd)
			for must.Get(s.out.ReadString('\n')) != "ready\n" { // after warnings of deprecated flags
			}
			test(s)
		})
	}
}

// firstFinding is its kind and title, or "".
func (s *subject) firstFinding(line string, status int) string {
	s.t.Helper()
	var report struct {
		Findings []struct{ Kind, Title string }
	}
	must.Succeed(json.Unmarshal([]byte(s.finish(s.tool(line), status).stdout), &report))
	if len(report.Findings) == 0 {
		return ""
	}
	return report.Findings[0].Kind + " " + report.Findings[0].Title
}

func TestStuckThreadsAreNamedFirst(t *testing.T) {
	for fault, want := range map[string]string{
		"convoy":      `^convoy .* \d threads queue for .*Patient\$Ledger`,
		"lock-convoy": `^convoy .*ReentrantLock`,
		"deadlock":    `^deadlock Deadlock of "(debit", "credit|credit", "debit)" in Patient.transfer$`,
	} {
		onBothVMs(t, fault, func(s *subject) {
			status := map[string]int{"deadlock": 2}[fault]
			must.Succeed(os.WriteFile(s.Dir+"/saved", []byte(s.prints("gojstack -l PID", "")), 0o644))
			for line, status := range map[string]int{
				"-top -interval 100ms PID": 0, "-group PID": 0, "-check PID": status, "-check saved": status,
			} {
				s.matches(s.firstFinding("gojstack --format json "+line, status), want)
			}
			s.fails("gojstat -report saved", "saved is not a GC log: it looks like a thread dump")
		})
	}
}

func TestASpinningThreadIsNamedFirst(t *testing.T) {
	onBothVMs(t, "spin", func(s *subject) {
		s.matches(s.firstFinding("gojstack -top --format json PID", 0),
			`^spinning .*"poller" stays in Patient.awaitReady$`)
		s.prints("gojstack -profile 500ms -n1 -o flame.html PID", `%  Patient.awaitReady$`)
		s.matches(string(must.Get(os.ReadFile(s.Dir+"/flame.html"))), `>Patient.awaitReady</td>`)
		s.fails("gojstack -profile 1h -o missing/cpu.pprof PID", "no such file")
	})
}

func TestEarlyPromotionIsNamedFirst(t *testing.T) {
	onBothVMs(t, "promotion", func(s *subject) {
		s.matches(s.firstFinding("gojstat -report --format json PID 3s", 0), "^early_promotion ")
		s.matches(s.firstFinding("gojstat -report --format json gc.log", 0), "^early_promotion ")
		s.fails("gojstat -report -o gc.log gc.log", "is the input")
		s.fails("gojstack -check gc.log", "it looks like a GC log")
	})
}

func TestAHealthyProgramGetsNoFinding(t *testing.T) {
	onBothVMs(t, "healthy", func(s *subject) {
		for _, line := range []string{
			"gojstat -report PID 2s", "gojstat -report gc.log", "gojstack -top -interval 300ms PID",
			"gojstack -check PID",
		} {
			s.prints(line, "^No findings.$")
		}
	})
}

// names lists the keys of a JSON value at any depth, but not those that are data.
func names(value any, data bool) (all []string) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			all = append(all, names(element, false)...)
		}
	case map[string]any:
		for name, member := range value {
			if !data {
				all = append(append(all, name), names(member, name == "properties" || name == "counters")...)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestEveryReportHasEveryFormat(t *testing.T) {
	onBothVMs(t, "deadlock", func(s *subject) {
		for line, want := range map[string]string{
			"gojps @":                    `"pid":PID,"main":"Patient","arguments":"deadlock","vm_options":"-XX:`,
			"gojcmd @ -l":                `"pid":PID,"main":"Patient"`,
			"gojstat @ -gcutil PID 10 2": `\A(\{"S0":[0-9.]+,.*"CGC":null,.*\}\n){2}\z`,
			"gojstat @ -class PID":       `^\{"Loaded":\d+,"LoadedBytes":`,
			"gojstat @ -snap PID":        `"java.threads.live":\d+`,
			"gojstat @ -list PID":        `^\{"name":"java.threads.live"\}$`,
			"gojstat @ -report PID 10ms": `"pause_max_ms":null`,
			"gojinfo @ PID": `"odd":"=1\+1".*"name":"MaxHeapSize","value":33554432` +
				`.*"command":"Patient deadlock"`,
			"gojinfo @ -flag UseSerialGC PID": `"value":true,"type":"bool"`,
			"gojstack @ PID": `"name":"debit",.*"state":"BLOCKED",.*"blocked_by":\d+,"holds":\["<` +
				`.*"deadlocks":\[\[\d+,\d+\]\]`,
			"gojstack @ -group PID":             `"count":4,"state":"BLOCKED"`,
			"gojstack @ -top -interval 9ms PID": `"cpu_percent":`,
			"gojstack @ -profile 9ms -wall PID": `"measure":"wall"`,
			"gojcmd @ PID VM.version":           `"jdk":"\d`,
			"gojcmd @ PID VM.uptime":            `"uptime_seconds":\d`,
			"gojcmd @ PID GC.heap_info":         `"area":"eden","part_of":"\w`,
			"gojcmd @ PID GC.class_histogram":   `"class":"Patient\$Ledger","module":null,"instances":1,`,
			"gojcmd @ PID VM.classloader_stats": `"loader":"<boot class loader>"`,
			"gojcmd @ PID PerfCounter.print":    `"counters":\{.*"java.threads.live":\d`,
			"gojcmd @ PID help":                 `"output":\["The following`,
		} {
			tool, _, _ := strings.Cut(line, " ")
			manual := string(must.Get(os.ReadFile("../docs/" + tool + ".md")))
			for _, page := range []string{"tools", "gojps", "gojinfo"} { // gojcmd shares their names
				manual += string(must.Get(os.ReadFile("../docs/" + page + ".md")))
			}
			for object := range strings.Lines(s.prints(strings.Replace(line, "@", "--format json", 1), want)) {
				var value any
				must.Succeed(json.Unmarshal([]byte(object), &value))
				for _, name := range names(value, tool == "gojstat" && !strings.Contains(line, "-report")) {
					if !strings.Contains(manual, "`"+name+"`") {
						s.t.Errorf("%s: the manual lacks %s", line, name)
					}
				}
			}
			text := s.prints(strings.Replace(line, "@", "--format=csv", 1), `\A\w`)
			if _, err := csv.NewReader(strings.NewReader(text)).ReadAll(); err != nil {
				s.t.Errorf("%s: %v", line, err)
			}
			s.prints(strings.Replace(line, "@", "-format table", 1), `(?s)┌.*┘\n\z`)
		}
		s.prints("gojinfo -sysprops -format csv PID", `^PID,odd,'=1\+1$`)
		s.fails("gojinfo -format json -flag Nope PID", "no such flag")
		s.fails("gojstack -format xml PID", "json, csv or table")
	})
}
