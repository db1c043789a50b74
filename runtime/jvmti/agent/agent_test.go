package agent_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/internal/need"
	"govm/runtime/cc/cctest"
	"govm/vmd/vmtest"
)

// bench runs the programs in testdata.
type bench struct {
	*testing.T
	*vmtest.Workspace
	program vmtest.Program
}

func open(t *testing.T) bench {
	t.Parallel()
	w := vmtest.Open(t)
	programs, err := w.Load("testdata")
	if err != nil {
		t.Fatal(err)
	}
	p := programs[0]
	if need.IsFull() { // for -Xcomp, and the many rounds
		p.Timeout *= 10
	}
	return bench{t, w, p}
}

// modes lists the ways to run govmd. The first is with the snapshot for agents, which it builds.
func modes() [][]string {
	all := [][]string{{"-Xshare:on"}}
	if need.IsFull() {
		all = append(all, []string{"-Xshare:off", "-XX:+UseSerialGC"}, []string{"-Xcomp"}, []string{"-XX:+UseZGC"},
			[]string{"-XX:+UseConcMarkSweepGC"}, []string{"-XX:GCStressInterval=1000", "-XX:+UseParallelGC"})
	}
	return all
}

const agentManifest = `Premain-Class: Agent
Agent-Class: Agent
Launcher-Agent-Class: Agent
Main-Class: Agents
Can-Redefine-Classes: true
Can-Retransform-Classes: true
`

// jar returns a jar that has only a manifest, and the programs on its class path.
func (b bench) jar(manifest string) string {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	entry, err := archive.Create("META-INF/MANIFEST.MF")
	if err == nil {
		_, err = entry.Write([]byte(manifest + "Class-Path: " + b.program.Classes + "/\n"))
	}
	path := filepath.Join(b.TempDir(), "the agent.jar")
	if err := errors.Join(err, archive.Close(), os.WriteFile(path, content.Bytes(), 0o600)); err != nil {
		b.Fatal(err)
	}
	return path
}

func (b bench) compile(source string) (library string) {
	include := "-I" + filepath.Join(b.JDK.Home, "include")
	return cctest.Compile(b.T, filepath.Join("testdata", source), include, include+"/linux")
}

// run takes the main class and its arguments as one text.
func (b bench) run(vm, command string, flags ...string) vmtest.Result {
	b.Helper()
	words, p := strings.Split(command, " "), b.program
	p.Name, p.Args = words[0], words[1:]
	result, err := b.Workspace.Run(b.Context(), p, vm, flags...)
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func (b bench) java(command string, flags ...string) vmtest.Result {
	return b.run(b.JDKTool("java"), command, append(flags, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")...)
}

func (b bench) govmd(command string, flags ...string) vmtest.Result {
	return b.run(b.Command("govmd"), command, flags...)
}

func (b bench) expect(want, got vmtest.Result) {
	b.Helper()
	if diff := cmp.Diff(want.Stdout, got.Stdout); diff != "" || got.Status != want.Status {
		b.Errorf("status %d, want %d; output (-want +got):\n%s\n%s", got.Status, want.Status, diff, got.Stderr)
	}
}

// likeJava compares a run that must succeed, in each mode.
func (b bench) likeJava(command string, flags ...string) {
	b.Helper()
	want := b.java(command, flags...)
	if want.Status != 0 {
		b.Fatalf("java fails:\n%s%s", want.Stdout, want.Stderr)
	}
	for _, mode := range modes() {
		b.Log(mode)
		b.expect(want, b.govmd(command, slices.Concat(mode, flags)...))
	}
}

func TestInstrumentationIsJavas(t *testing.T) {
	b := open(t)
	jar := b.jar(agentManifest)
	b.likeJava("Agents Calling Watching Refused Running Transforming Attaching",
		"-javaagent:"+jar, "-Dagent="+jar, "-Djdk.attach.allowAttachSelf")
}

func TestACAgentGetsWhatJavaGivesIt(t *testing.T) {
	b := open(t)
	library := b.compile("probe.c")
	for _, options := range []string{"", "=early"} {
		b.likeJava("Probed "+library,
			"-agentpath:"+library+options, "-Dprobe.mood=given", "-Xmx64m", "-Xlog:disable",
			"-Djdk.attach.allowAttachSelf")
	}
	b.expect(b.java("Agents", "-agentpath:"+library+"=fail"), b.govmd("Agents", "-agentpath:"+library+"=fail"))
}

func TestCallbacksInPausesAndOnTheVMsThreadMayDoWhatTheyMayOnJava(t *testing.T) {
	b := open(t)
	b.likeJava("Recalled " + b.compile("callbacks.c"))
}

// HotSpot keeps its own Math.sqrt, and its old versions for longer.
func TestChangesReachTheLibraryAndHotCodeWithLevelMemory(t *testing.T) {
	b := open(t)
	want := vmtest.Result{Stdout: "== Library\n500000\n500000\n-1500000\n500000\n== Churning\nlevel\n"}
	for i, mode := range modes() {
		b.Log(mode)
		rounds := "-Drounds=300"
		if need.IsFull() && i < 2 { // the others are slow ways to run
			rounds = "-Drounds=10000"
		}
		b.expect(want, b.govmd("Agents Library Churning", append(mode, "-javaagent:"+b.jar(agentManifest), rounds)...))
	}
}

func TestAnAgentIsEarlyEnoughForEachClassThatItIsOnJava(t *testing.T) {
	b := open(t)
	option := "-javaagent:" + b.jar(agentManifest) + "=list"
	onJava := strings.Fields(b.java("Agents", option, "-Xshare:off").Stdout)
	loaded := strings.Fields(b.govmd("Agents", option, "-Xshare:on").Stdout)
	if !slices.Contains(loaded, "Agent") {
		t.Fatalf("the agent has not run: %q", loaded)
	}
	// The snapshot's boot looks up charsets, and takes a shorter way through the modules than java's with an agent.
	excused := regexp.MustCompile(`[[/]|^sun\.nio\.cs|StandardCharsets|PreHashedMap|SystemModules|AbstractMap\$`)
	for _, name := range loaded {
		if !excused.MatchString(name) && !slices.Contains(onJava, name) {
			t.Errorf("%s is loaded before the agent", name)
		}
	}
}

func TestABadAgentEndsTheStartAsOnJava(t *testing.T) {
	b := open(t)
	for _, option := range []string{
		"-javaagent:missing.jar", "-agentlib:missing", "-agentpath:/missing/lib.so",
		"-javaagent:" + b.jar("Main-Class: Agents\n"),
	} {
		want, got := b.java("Agents", option), b.govmd("Agents", option)
		b.expect(want, got)
		if got.Stderr != want.Stderr {
			t.Errorf("%s: standard error is %q, want %q", option, got.Stderr, want.Stderr)
		}
	}
	if got := b.govmd("Agents", "-agentlib:zip"); !strings.Contains(got.Stdout, "Could not find Agent_OnLoad") {
		t.Errorf("a library that is no agent gives:\n%s%s", got.Stdout, got.Stderr) // some releases of java crash
	}
	throwing := "-javaagent:" + b.jar(agentManifest) + "=throw"
	want, got := b.java("Agents", throwing), b.govmd("Agents", throwing)
	if got.Status != want.Status || !strings.Contains(got.Stderr, "IllegalStateException: as asked") {
		t.Errorf("an agent that throws gives status %d, want %d:\n%s", got.Status, want.Status, got.Stderr)
	}
}

func TestGojcmdLoadsAnAgent(t *testing.T) {
	b := open(t)
	got := b.govmd("Commanding", "-Dgojcmd="+b.Command("gojcmd"), "-Dagent="+b.jar(agentManifest))
	b.expect(vmtest.Result{Stdout: "agentmain a=b true\n0 return code: 0\n"}, got)
}

func TestAJarLaunchesItsOwnAgentWhereNoToolMayLoadOne(t *testing.T) {
	b := open(t)
	jar := b.jar(agentManifest)
	flags := []string{
		"-XX:-EnableDynamicAgentLoading", "-Djdk.attach.allowAttachSelf", "-Dgojcmd=" + b.Command("gojcmd"),
		"-Dagent=" + jar,
	}
	got := b.govmd("Agents Attaching Commanding", flags...)
	if strings.Count(got.Stdout, "Dynamic agent loading is not enabled") != 3 {
		t.Errorf("the agents are not refused:\n%s%s", got.Stdout, got.Stderr)
	}
	got = b.govmd("Agents", append(flags, "-jar", jar)...)
	if !strings.HasPrefix(got.Stdout, "agentmain  true\n") {
		t.Errorf("the jar's agent has not run:\n%s%s", got.Stdout, got.Stderr)
	}
}
