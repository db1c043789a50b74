package vmd

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"govm/internal/must"
	"govm/internal/need"
	"govm/vmd/vmtest"
)

// crossing is a program of testdata/crossings, in which several features meet. Its results must be those on java.
type crossing struct {
	// command is the program and its arguments, and flags are for both VMs.
	command, flags string
	// restores runs it with a cache that it has filled itself, and so with a debugger that comes after the start.
	restores bool
	trials   []trial
}

// trial is one run on govmd.
type trial struct {
	name, flags string
	// reaches has patterns for govmd's logs, which show that the features have really met.
	reaches []string
	isQuick bool
}

const (
	logged  = " -XX:+PrintCompilation -XX:+VerifyCompiler"
	shaken  = " -XX:+VerifyHeap -XX:GCStressInterval=50021"
	quickly = " -Xbatch -XX:TieredStopAtLevel=1"
)

func TestARedefinitionAndABreakpointReachSavedCode(t *testing.T) {
	restored := []string{`Bill::run .*from the cache`, `Total::run .*from the cache`}
	cross(t, crossing{command: "Versions", restores: true, trials: []trial{
		{name: "Serial", flags: "-XX:+UseSerialGC" + quickly + logged, reaches: restored, isQuick: true},
		{name: "Z", flags: "-XX:+UseZGC" + quickly + logged + shaken, reaches: restored},
	}})
}

func TestADebuggerStopsAndChangesHotLoops(t *testing.T) {
	const flags = " -Xbatch -XX:CompileCommand=print,Loops::vectorised -XX:CompileCommand=print,Loops::escaping"
	compiled := []string{`% .*Loops::endless @`, `EndVectors`, `Loops::escaping \(`}
	cross(t, crossing{command: "Loops", trials: []trial{
		{name: "G1", flags: "-XX:+UseG1GC" + flags + logged, reaches: compiled, isQuick: true},
		{name: "Z", flags: "-XX:+UseZGC" + flags + logged + shaken, reaches: compiled},
		{name: "background", flags: "-XX:+UseParallelGC" + logged},
	}})
}

func TestASuspendedThreadStandsStillThroughCollections(t *testing.T) {
	const flags = " -Xmn2m -Xbatch" + logged
	compiled := []string{`Standstill::descend \(`}
	cross(t, crossing{command: "Standstill", trials: []trial{
		{name: "G1", flags: "-XX:+UseG1GC" + flags, reaches: compiled},
		{name: "Serial", flags: "-XX:+UseSerialGC" + flags, reaches: compiled},
	}})
}

func TestCriticalSectionsMeetCollectionsThatMove(t *testing.T) {
	const flags = " -Xlog:gc* -XX:+VerifyHeap"
	cross(t, crossing{command: "Criticals", flags: "-Xmx96m", trials: []trial{
		{name: "G1", flags: "-XX:+UseG1GC -Xms16m" + flags, reaches: []string{`Promote In Place`, `\(Mixed\)`}},
		{name: "Z", flags: "-XX:+UseZGC" + flags, reaches: []string{`Concurrent Relocate`}},
		{name: "CMS", flags: "-XX:+UseConcMarkSweepGC" + flags, reaches: []string{`Concurrent Sweep`}},
	}})
}

func TestSamplesAndDumpsSeeThroughACallback(t *testing.T) {
	cross(t, crossing{command: "Callbacks", flags: "-XX:FlightRecorderOptions:stackdepth=512", trials: []trial{
		{name: "G1", flags: "-XX:+UseG1GC" + logged, reaches: []string{`Callbacks::spin`}},
		{name: "interpreted", flags: "-XX:+UseZGC -Xint -XX:+VerifyHeap"},
	}})
}

func TestClassesUnloadWhateverWatchesThem(t *testing.T) {
	flags := " -Dgojstack=" + vmtest.Open(t).Command("gojstack") + " -XX:+VerifyHeap" + quickly + logged
	reaches := []string{`Plugin::applyAsInt .*from the cache`, `(?m)^left 0$`}
	cross(t, crossing{command: "Unloaded", restores: true, trials: []trial{
		{name: "G1", flags: "-XX:+UseG1GC" + flags, reaches: reaches},
		{name: "Z", flags: "-XX:+UseZGC" + flags, reaches: reaches},
	}})
}

func TestTheStackRunsOutInCallbacksAndUnderADebugger(t *testing.T) {
	compiled := []string{`Exhausted::recurse \(`, `Exhausted::redefineAtTheBottom .*made not entrant`}
	cross(t, crossing{command: "Exhausted stack", flags: "-Xss256k", trials: []trial{
		{name: "compiled", flags: "-Xbatch" + logged, reaches: compiled},
		{name: "interpreted", flags: "-Xint -XX:+UseZGC"},
	}})
}

func TestTheHeapRunsOutInCallbacksAndUnderADebugger(t *testing.T) {
	const flags = " -Xbatch -XX:CompileCommand=dontinline,Exhausted::*"
	dropped := []string{`without its object gives -1`}
	cross(t, crossing{command: "Exhausted heap", flags: "-Xmx12m", trials: []trial{
		{name: "Serial", flags: "-XX:+UseSerialGC" + flags, reaches: dropped, isQuick: true},
		{name: "G1", flags: "-XX:+UseG1GC" + flags, reaches: dropped},
	}})
}

func TestNoMeddlingChangesAResult(t *testing.T) {
	flags := " -Dgojstack=" + vmtest.Open(t).Command("gojstack") + " -XX:CompileThreshold=200" + logged
	var trials []trial
	for i, name := range collectorNames() {
		more := []string{" -XX:StartFlightRecording:settings=profile", " -XX:+VerifyHeap -Xmn2m", " -Xbatch"}[i%3]
		trials = append(trials, trial{
			name: name, flags: "-XX:+Use" + name + "GC" + flags + more,
			reaches: []string{`Storm::descend .*made not entrant`},
		})
	}
	cross(t, crossing{command: "Storm", flags: "-Xss512k", trials: trials})
}

func cross(t *testing.T, c crossing) {
	if !need.IsFull() {
		c.trials = slices.DeleteFunc(c.trials, func(each trial) bool { return !each.isQuick })
	}
	if len(c.trials) == 0 {
		need.Full(t)
	}
	t.Parallel()
	w, library := vmtest.Open(t), compileWithJNI(t, "testdata/crossings/tool.c")
	program, words := must.Get(w.Load("testdata/crossings"))[0], strings.Fields(c.command)
	program.Name, program.Args = words[0], words[1:]
	program.Timeout = 5 * time.Minute
	program.Flags = append(strings.Fields("-Xmx64m --enable-native-access=ALL-UNNAMED "+c.flags),
		javaAgent(t, "Tool", program.Classes)+"="+library)

	// HotSpot's second compiler makes loops in which a thread cannot be stopped. Before 22, it throws OutOfMemoryError
	// once critical sections have kept it from collecting twice. On 25, G1's overhead limit outlasts a full heap.
	debugger := "-agentpath:" + library
	want := mustRun(t, w, program, w.JDKTool("java"), debugger, "-XX:TieredStopAtLevel=1", "-XX:-UseGCOverheadLimit",
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:GCLockerRetryAllocationCount=10000")
	for _, each := range c.trials {
		t.Run(each.name, func(t *testing.T) {
			w, flags := w, strings.Fields(each.flags)
			if c.restores {
				w = must.Get(w.WithoutCode(t.TempDir(), slices.Concat(flags, program.Flags)))
				mustRun(t, w, program, w.Command("govmd"), flags...)
			} else {
				flags = append(flags, debugger)
			}
			each.check(t, want, mustRun(t, w, program, w.Command("govmd"), flags...))
		})
	}
}

// mustRun returns the output of a run that has to succeed.
func mustRun(t *testing.T, w *vmtest.Workspace, p vmtest.Program, vm string, flags ...string) string {
	t.Helper()
	result, err := w.Run(t.Context(), p, vm, flags...)
	if err != nil || result.Status != 0 {
		t.Fatalf("%s %s: status %d, %v\n%s\n%s", vm, flags, result.Status, err, results(result.Stdout), result.Stderr)
	}
	return result.Stdout + result.Stderr
}

// results returns the lines that Tool.show has printed.
func results(output string) []string {
	return regexp.MustCompile(`(?m)^= .*`).FindAllString(output, -1)
}

func (each trial) check(t *testing.T, want, got string) {
	if diff := cmp.Diff(results(want), results(got)); diff != "" || len(results(got)) == 0 {
		t.Errorf("results (-java +govmd):\n%s", diff)
	}
	for _, pattern := range each.reaches {
		if !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("the run has not reached %s", pattern)
		}
	}
}
