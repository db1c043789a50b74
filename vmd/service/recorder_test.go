package service_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"govm/internal/must"
	"govm/internal/need"
)

const flightsReport = `orders: 30000
large: [100000]
made: by hand
gauge: true
in memory: [order]
streamed: live from order
ready
`

func (s *subject) expectFlights() {
	s.t.Helper()
	if strings.Contains(s.greeting, ": wrong") || !strings.HasSuffix(s.greeting, flightsReport) {
		s.t.Errorf("the program has found:\n%s", s.greeting)
	}
}

func (s *subject) expectPrivate(pattern string) {
	s.t.Helper()
	files := must.Get(filepath.Glob(filepath.Join(s.cmd.Dir, pattern)))
	if len(files) == 0 {
		s.t.Errorf("there is no %s", pattern)
	}
	for _, file := range files {
		if mode := must.Get(os.Stat(file)).Mode(); mode != 0o600 {
			s.t.Errorf("%s has the mode %v", file, mode)
		}
	}
}

func TestFlightRecorder(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", "-XX:FlightRecorderOptions:repository=chunks,stackdepth=32", "Flights", "record")
	s.expectFlights()

	dump := filepath.Join(s.cmd.Dir, "a b.jfr")
	must.Succeed(os.WriteFile(dump, nil, 0o644))
	expect(t, s.jcmd("JFR.configure"), "^Stack depth: 32$", "^Repository path: .*/chunks/")
	expect(t, s.jcmd("help", "JFR.start"), "^Start a flight recording", "maxage")
	expect(t, s.jcmd("JFR.start", "name=asked"), `^Started recording \d+\.`)
	expect(t, s.jcmd("JFR.check"), `name=asked .*\(running\)`)
	s.expectPrivate("chunks/*/*.jfr")
	expect(t, s.jcmd("JFR.stop", "name=asked", `filename="a b.jfr"`), "written to:")
	s.expectPrivate("*.jfr")
	summary := s.tool("jfr", "-J-XX:TieredStopAtLevel=1", "summary", dump)
	expect(t, summary, "Version: 2.1", `jdk.JVMInformation +1 `, `jdk.ThreadDump +\d`)
	if strings.Contains(summary, "jdk.CodeCacheStatistics") {
		t.Error("a type that govmd lacks is listed")
	}
	for _, bad := range [][2]string{
		{"JFR.stop name=none", "Could not stop recording"}, {"JFR.start duration=soon", "parsing error"},
		{"JFR.configure depth=1", "Unknown argument 'depth'"}, {"JFR.configure memorysize=0", "out of range"},
	} {
		output, err := s.command("gojcmd", s.pid, bad[0]).CombinedOutput()
		if err == nil || !strings.Contains(string(output), bad[1]) {
			t.Errorf("%s gives %v: %s", bad[0], err, output)
		}
	}
}

// What the program expects of govmd is what HotSpot does.
func TestFlightRecorderEverywhere(t *testing.T) {
	need.Full(t)
	start(t, "java", "Flights", "record").expectFlights()
	for _, collector := range []string{"Serial", "Parallel", "ConcMarkSweep", "G1", "Z"} {
		s := start(t, "govmd", "-XX:+Use"+collector+"GC", "Flights", "record")
		s.expectFlights()
		s.end()
	}
}

func TestFullDiskStopsOnlyTheRecording(t *testing.T) {
	t.Parallel()
	s := startUnder(t, "ulimit -f 1024; exec", "govmd", "-XX:FlightRecorderOptions=repository=chunks",
		"-XX:StartFlightRecording:settings=none", "Flights", "flood")
	expect(t, s.greeting, `\[info\]\[jfr,startup\] Started recording 1\.`,
		`\[error *\]\[jfr *\] Stopping the recordings that write to disk: .*file too large`)
	if status := s.end(); status != 0 {
		t.Errorf("the program ended with %d", status)
	}
}
