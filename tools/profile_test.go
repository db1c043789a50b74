package tools

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"

	"govm/attach/mtls"
	"govm/internal/must"
	"govm/internal/need"
)

func busy(options ...string) *exec.Cmd {
	own := []string{"-Xmx32m", "-Xlog:disable", "-cp", kit}
	return exec.Command(javaHome+"/bin/java", slices.Concat(own, options, []string{"Busy"})...)
}

// leaves counts a recording's events by their innermost method, as the JDK reads them.
func (s *subject) leaves(file, events string) map[string]int {
	var printed struct {
		Recording struct {
			Events []struct {
				Values struct {
					StackTrace struct {
						Frames []struct {
							Method struct {
								Name string
								Type struct{ Name string }
							}
						}
					}
				}
			}
		}
	}
	must.Succeed(json.Unmarshal([]byte(s.prints("jfr print --json --events "+events+" "+file, "")), &printed))
	counts := map[string]int{}
	for _, event := range printed.Recording.Events {
		if frames := event.Values.StackTrace.Frames; len(frames) > 0 && frames[0].Method.Type.Name == "Busy" {
			counts["Busy."+frames[0].Method.Name]++
		}
	}
	return counts
}

// ownLeaves is the same count from a report.
func ownLeaves(report string) map[string]int {
	var parsed struct {
		Methods []struct {
			Method  string
			Samples int
		}
	}
	must.Succeed(json.Unmarshal([]byte(report), &parsed))
	counts := map[string]int{}
	for _, method := range parsed.Methods {
		if strings.HasPrefix(method.Method, "Busy.") {
			counts[method.Method] = method.Samples
		}
	}
	return counts
}

func (s *subject) isPrivate(file string) {
	if mode := must.Get(os.Stat(filepath.Join(s.Dir, file))).Mode(); mode != 0o600 {
		s.t.Errorf("%s has the mode %v", file, mode)
	}
}

func TestHotSpotsProfilesAgreeWithItsRecordings(t *testing.T) {
	needModernJDK(t)
	t.Parallel()
	s := start(t, busy("-XX:+UseSerialGC"))
	s.prints("gojcmd -timeout 2m PID JFR.start name=theirs", "Started recording")
	for _, test := range []struct{ event, types, want string }{
		{"cpu", "ExecutionSample", `-XX:\+DebugNonSafepoints`},
		{"alloc", "ObjectAllocationInNewTLAB,ObjectAllocationOutsideTLAB", `"name":"byte\[\]"`},
		{"lock", "JavaMonitorEnter", `"owners":\[.*"name":"(left|right)"`},
	} {
		options := " -format json -n1000 -event " + test.event
		live := s.prints("gojstack -profile 2s -o own.jfr"+options+" PID", `"source":"Flight Recorder"`)
		if test.event != "cpu" || strings.Contains(live, `"sure_caller":"`) {
			s.matches(live, test.want)
		}
		want := s.leaves("own.jfr", test.types)
		for _, report := range []string{live, s.prints("gojstack -profile own.jfr"+options, "")} {
			if diff := cmp.Diff(want, ownLeaves(report)); diff != "" || len(want) == 0 {
				t.Errorf("%s: %v\n%s", test.event, want, diff)
			}
		}
	}
	s.isPrivate("own.jfr")
	s.prints("gojstack -profile 100ms -event wall PID", "Source: thread dumps")
	s.prints("gojcmd -timeout 2m PID JFR.check", `\A.*\nRecording 1: name=theirs .*\(running\)\s*\z`)

	s.prints("gojcmd PID GC.run", "")
	s.prints("gojcmd -timeout 2m PID JFR.dump name=theirs filename=theirs.jfr", "")
	var health struct {
		Young int `json:"young_collections"`
		Full  int `json:"full_collections"`
	}
	report := s.prints("gojstat -report -format json theirs.jfr", `"collector":"Serial"`)
	must.Succeed(json.Unmarshal([]byte(report), &health))
	printed := s.prints("jfr print --events GarbageCollection theirs.jfr", "")
	if health.Young != strings.Count(printed, `"DefNew"`) || health.Full != strings.Count(printed, `"SerialOld"`) {
		t.Errorf("%+v, but the JDK has\n%s", health, printed)
	}
}

func TestAKilledToolLeavesNoRecordingRunning(t *testing.T) {
	needModernJDK(t)
	need.Full(t)
	t.Parallel()
	s := start(t, java())
	s.prints("gojcmd -timeout 2m PID JFR.start name=theirs", "Started recording")
	isRecording := func() bool {
		return strings.Contains(s.prints("gojcmd -timeout 2m PID JFR.check", ""), "gojstack-")
	}
	tool := launch(t, s.tool("gojstack -profile 5s PID"))
	eventually(t, isRecording)
	must.Succeed(tool.Process.Kill())
	eventually(t, func() bool { return !isRecording() })
}

func TestProfilesAndTracesOfAVMWithASampler(t *testing.T) {
	needModernJDK(t)
	t.Parallel()
	s := start(t, govmd())
	s.prints("gojstack -profile 1s PID",
		`Source: the fake sampler.\n\n.*\n 60.0%   60.0%  demo.Fake.leaf\n 30.0%  100.0%`)
	s.prints("gojstack -profile 1s -event lock PID", `(?s)100.0%  demo.Fork.*100.0%  right`)
	for file, start := range map[string]string{
		"p.svg": "<svg", "p.html": "<!DOCTYPE", "p.collapsed": "demo.Fake.run 3\n", "p.jfr": "FLR",
		"p.pb.gz": "\x1f", "p.pprof": "\x1f", "p.txt": "\x1f",
	} {
		warning := s.finish(s.tool("gojstack -profile 1s -o "+file+" PID"), 0).stderr
		content := string(must.Get(os.ReadFile(filepath.Join(s.Dir, file))))
		if !strings.HasPrefix(content, start) || strings.Contains(warning, "pprof") != (file == "p.txt") {
			t.Errorf("%s: %.20q, and the warning %q", file, content, warning)
		}
	}
	s.prints("jfr summary p.jfr", `jdk.ExecutionSample +10 `)
	s.prints("jfr print p.jfr", `demo.Fake.leaf\(\) line: 9`)
	s.prints("gojstack -profile p.jfr -diff p.collapsed", `\+0.0   60.0%   60.0%  demo.Fake.leaf`)
	s.fails("gojstack -profile p.jfr -o p.jfr", "is the input")
	s.fails("gojstack -profile 1s -event heat PID", "cpu, wall, alloc, lock or live")

	s.prints("gojstack -trace a.B::run 1s PID", `(?s)^3 calls in 1.0 s .* 1  java.lang.IllegalStateException.*`+
		`arguments  7, "seven"\n +result +true\n +called +demo.Fake.leaf`)
	s.prints("gojstack -trace a.B::run -format json -o trace.json 1s PID", `\A\z`)
	s.isPrivate("trace.json")
}

func TestHotSpotTracesOrSaysThatItCannot(t *testing.T) {
	needModernJDK(t)
	t.Parallel()
	s := start(t, busy())
	const line = "gojstack -trace Busy::hold 5s PID"
	if strings.Contains(string(must.Get(os.ReadFile(javaHome+"/lib/jfr/default.jfc"))), "jdk.MethodTiming") {
		s.prints(line, `(?s)^Busy.hold\(\)\n[1-9]\d* calls.* ms  at .* in "(left|right)"`)
	} else {
		s.fails(line, `HotSpot \d+ cannot trace`)
	}
}

func TestGojstatdGuardsProfiles(t *testing.T) {
	needModernJDK(t)
	s, sampler := start(t, busy()), start(t, govmd())
	plain, trusting := startDaemon(t), startDaemon(t, "-allow", "dumps", "-metrics-tls")
	plain.prints(s, "gojstack -profile 2s -event alloc PID@HOST", `(?s)Flight Recorder.*Busy.allocate`)
	plain.prints(s, "gojstack -profile 50ms -wall PID@HOST", `Source: thread dumps`)
	plain.fails(s, "gojstack -profile 1s -o p.jfr PID@HOST", `-allow dumps`)
	plain.fails(sampler, "gojstack -trace a.B::run 1s PID@HOST", `-allow dumps`)
	trusting.prints(s, "gojstack -profile 1s -event alloc -o p.jfr PID@HOST", `Busy.allocate`)
	trusting.prints(sampler, "gojstack -trace a.B::run 1s PID@HOST", `"seven"`)

	refused := must.Get(http.Get("http://" + plain.metrics + "/debug/pprof/profile?pid=" + sampler.pid))
	defer refused.Body.Close()
	if refused.StatusCode != http.StatusForbidden {
		t.Errorf("without a certificate: %s", refused.Status)
	}
	t.Setenv(mtls.FolderVariable, trusting.client)
	config := must.Get(mtls.Client())
	client := http.Client{Transport: &http.Transport{TLSClientConfig: config}}
	for path, want := range map[string]string{
		"/debug/pprof/profile?pid=" + sampler.pid: "cpu", "/" + s.pid + "/debug/pprof/allocs?seconds=1": "alloc_space",
	} {
		answer := must.Get(client.Get("https://" + trusting.metrics + path))
		p, err := pprof.Parse(answer.Body)
		must.Succeed(answer.Body.Close())
		if err != nil || p.DefaultSampleType != want || len(p.Sample) == 0 {
			t.Errorf("%s: %s, %v\n%v", path, answer.Status, err, p)
		}
	}
}
