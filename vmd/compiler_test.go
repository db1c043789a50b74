package vmd

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"govm/runtime/jit"
	"govm/vmd/vmtest"
)

func collectorNames() []string {
	return []string{"Serial", "ParNew", "Parallel", "ConcMarkSweep", "G1", "Z"}
}

// subject is a program of testdata/compiler.
type subject struct {
	vmtest.Workspace
	vmtest.Program
	t *testing.T
}

func load(t *testing.T, name string) *subject {
	if !jit.Supported() {
		t.Skip("there is no compiler for this processor")
	}
	t.Parallel()
	w, folder := vmtest.Open(t), t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/compiler")); err != nil {
		t.Fatal(err)
	}
	body := strings.Repeat("x = x * 31 ^ 5;", 4100)
	source := "class Large { static int sum(int x) {" + body + "return x; } }"
	writeSources(t, folder, map[string]string{"Large": source})
	programs, err := w.Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	return &subject{*w, programs[slices.IndexFunc(programs, func(p vmtest.Program) bool { return p.Name == name })], t}
}

// ownMethods compiles the program's own methods alone, at once, and prints that.
const ownMethods = "-Xbatch -XX:CompileThreshold=200 -XX:+PrintCompilation " +
	"-XX:CompileCommand=exclude,*.*::* -XX:CompileCommand=exclude,*::main"

// tool has the program run a tool on its own VM.
func (s *subject) tool(name string, args ...string) {
	s.Args = slices.Concat(s.Args, []string{s.Command(name)}, args, []string{";"})
}

func (s *subject) run(flags string) vmtest.Result {
	s.t.Helper()
	result, err := s.Run(s.t.Context(), s.Program, s.Command("govmd"), strings.Fields(flags)...)
	if err != nil || result.Status != 0 {
		s.t.Fatalf("%s: status %d, %v\n%s", flags, result.Status, err, result.Stderr)
	}
	return result
}

// find returns the submatches of a pattern that the text must have.
func (s *subject) find(text, pattern string) []string {
	s.t.Helper()
	match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(text)
	if match == nil {
		s.t.Fatalf("no %s in:\n%s", pattern, text)
	}
	return match
}

func TestThreadDumpsAreThoseOfTheInterpreter(t *testing.T) {
	s := load(t, "Standing")
	s.tool("gojstack", "PID")
	stacks := func(dump string) (stacks []string) {
		for _, thread := range regexp.MustCompile(`(?ms)^("hot \w+").*?\n(.*?)\n\n`).FindAllStringSubmatch(dump, -1) {
			stacks = append(stacks, thread[1]+regexp.MustCompile(`0x\w+|Lambda\$\d+`).ReplaceAllString(thread[2], ""))
		}
		return stacks
	}
	want, compiled := stacks(s.run("-Xint").Stdout), s.run(ownMethods).Stdout
	for _, method := range []string{"spin", "nested", "enter"} {
		s.find(compiled, `Standing::`+method+` \(\d+ bytes\)$`)
	}
	eliminated := s.find(compiled, `eliminated <owner is scalar replaced>`)[0]
	diff := cmp.Diff(want, stacks(strings.Replace(compiled, eliminated, "locked <>", 1)))
	if diff != "" || len(want) != 3 {
		t.Errorf("%d threads (-interpreted +compiled):\n%s", len(want), diff)
	}
}

func TestAHeapDumpHasWhatOnlyACompiledFrameHolds(t *testing.T) {
	s, path := load(t, "Standing"), filepath.Join(t.TempDir(), "heap.hprof")
	s.tool("gojmap", "-dump:live,file="+path, "PID")
	s.find(s.run(ownMethods).Stdout, `Standing::nested \(\d+ bytes\)$`)
	dump, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{"PAYLOAD/!!!!!!!!": 1, "PAYLOAD0!!!!!!!!": 0, "holdPayload": 1} {
		if got := bytes.Count(dump, []byte(text)); got != want {
			t.Errorf("the dump has %q %d times, want %d", text, got, want)
		}
	}
}

func TestACompiledLoopLetsGoCollect(t *testing.T) {
	s := load(t, "Standing")
	s.Env = append(slices.Clip(s.Env), "GODEBUG=gctrace=1", "GOGC=1", "GOVM_KEEP_GO_VARIABLES=1")
	s.tool("gojmap", "-histo", "PID")
	s.tool("gojmap", "-dump:file="+filepath.Join(t.TempDir(), "heap.hprof"), "PID")
	s.Args = slices.Concat([]string{"env", "-u", "GODEBUG"}, s.Args[:4], []string{"env", "-u", "GODEBUG"}, s.Args[4:])
	s.find(s.run(ownMethods).Stderr, `^standing\n(?s:.*)^gc \d+ @`)
}

func TestAFullCodeCacheOnlySlowsTheProgram(t *testing.T) {
	s := load(t, "Allocating")
	result := s.run("-Xcomp -XX:ReservedCodeCacheSize=64k -XX:+PrintCompilation")
	s.find(result.Stdout, `^500001500000 `)
	// A method that found no room is tried again at each sweep, and not each time that it turns hot. It takes a sweep
	// to begin a probation and one to evict, and time decides whether the first try falls before them or between.
	firstTier := regexp.MustCompile(`(?m) 1 +Allocating::length \(\d+ bytes\)( +COMPILE SKIPPED.*)?$`)
	if tries := firstTier.FindAllString(result.Stdout, -1); len(tries) == 0 || len(tries) > 3 {
		t.Errorf("one method was compiled %d times: %q", len(tries), tries)
	}
	s.find(result.Stderr, `\A.*the code cache is full.*\n\z`)
}

func TestASystemWithoutExecutableMemoryOnlySlowsTheProgram(t *testing.T) {
	s := load(t, "Allocating")
	runtime.LockOSThread() // the filter passes from this thread to its children, and ends with it
	const (
		number, thirdArgument = 0, 32
		load                  = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		jump                  = unix.BPF_JMP
		give                  = unix.BPF_RET
	)
	filter := []unix.SockFilter{
		{Code: load, K: number},
		{Code: jump | unix.BPF_JEQ, K: unix.SYS_MMAP, Jt: 1},
		{Code: jump | unix.BPF_JEQ, K: unix.SYS_MPROTECT, Jf: 3},
		{Code: load, K: thirdArgument}, {Code: jump | unix.BPF_JSET, K: unix.PROT_EXEC, Jf: 1},
		{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)}, {Code: give, K: unix.SECCOMP_RET_ALLOW},
	}
	err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if program := (unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}); err == nil {
		_, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER,
			uintptr(unsafe.Pointer(&program)))
		if errno != 0 {
			err = errno
		}
	}
	if err != nil {
		t.Skip("no seccomp filters here: ", err)
	}
	result := s.run("-Xbatch")
	s.find(result.Stdout, `\A500001500000 `)
	s.find(result.Stderr, `\A.*permission denied; the program is interpreted\n\z`)
}

func TestClassesWithCompiledCodeUnloadAndFreeIt(t *testing.T) {
	s := load(t, "Unloading")
	for _, name := range collectorNames() {
		result := s.run(ownMethods + " -XX:ReservedCodeCacheSize=64k -Xmx16m -XX:+Use" + name + "GC")
		s.find(result.Stdout, `^unloaded 25 freed 25 of 65536 in CodeCacheManager timed true$`)
		s.find(result.Stderr, `\A\z`)
	}
}

func TestRetiredCodeIsFreedUnlessItIsRunning(t *testing.T) {
	s := load(t, "Retiring")
	sum, _, _ := strings.Cut(s.run("-Xint").Stdout, "\n")
	result := s.run(ownMethods +
		" -XX:ReservedCodeCacheSize=48k -XX:CompileCommand=dontinline,Retiring*::* " +
		"-XX:CompileCommand=exclude,Retiring::from")
	s.find(result.Stdout, `^`+sum+`\nfreed true$`)
}

func TestEscapeAnalysisShowsInAllocation(t *testing.T) {
	s := load(t, "Allocating")
	s.find(s.run("-Xbatch").Stdout, `\A500001500000 0$`)
	s.find(s.run("-Xbatch -XX:-DoEscapeAnalysis").Stdout, `\A500001500000 32$`)
}

func TestATruncatedMappingThrowsInCompiledCode(t *testing.T) {
	s := load(t, "Truncated")
	output := s.run("-Xbatch -XX:CompileThreshold=2000 -XX:+PrintCompilation").Stdout
	for _, method := range []string{"read", "write"} {
		s.find(output, `Truncated::`+method+` \(\d+ bytes\)$`)
	}
	if count := strings.Count(output, "InternalError at page 2\n"); count != 2 {
		t.Errorf("%d errors in:\n%s", count, output)
	}
}

// On arm64 without LSE, the instruction that faults is not the first of the update.
func TestAnUpdateOfReadOnlyMemoryThrowsInCompiledCode(t *testing.T) {
	s := load(t, "ReadOnly")
	output := s.run("-Xbatch -XX:CompileThreshold=2000 -XX:+PrintCompilation " +
		"-XX:CompileCommand=dontinline,ReadOnly::*").Stdout
	for _, method := range []string{"swap", "add", "put"} {
		s.find(output, `ReadOnly::`+method+` \(\d+ bytes\)$`)
	}
	if count := strings.Count(output, "InternalError\n"); count != 3 {
		t.Errorf("%d errors in:\n%s", count, output)
	}
}

func TestReportsOfCompilationAgree(t *testing.T) {
	s := load(t, "Counted")
	s.tool("gojstat", "-compiler", "PID")
	s.tool("gojstat", "-printcompilation", "PID")
	output := s.run(ownMethods + " -XX:+WritePerfMap").Stdout
	perfMap := "/tmp/perf-" + s.find(output, `^pid (\d+)`)[1] + ".map"
	defer os.Remove(perfMap)

	s.find(output, `\A +\d+ +1 +4 +Counted::guessing \(13 bytes\)\n`+
		` +\d+ +1 +4 +Counted::guessing \(13 bytes\) +made not entrant\n`+
		` +\d+ +2 +4 +Large::sum \(\d+ bytes\) +COMPILE SKIPPED: the method is too large\n`+
		` +\d+ +3 +1 +Large::sum \(\d+ bytes\) +COMPILE SKIPPED: the method is too large\n`+ // the quick tier tries too
		` +\d+ +4 +4 +Counted::last \(4 bytes\)\npid`)
	s.find(output, `^Compiled +Failed +Invalid +Time +FailedType +FailedMethod\n +2 +2 +1 +\d+\.\d\d +1 Large sum *$`)
	s.find(output, `^Compiled +Size +Type +Method\n +2 +4 +1 Counted last$`)
	s.find(output, `^bean govm 64-Bit Server VM Compiler true$`)
	if both := regexp.MustCompile(`(?m)^map \S+ .wx.*`).FindString(output); both != "" {
		t.Errorf("writable and executable: %s", both)
	}

	entries, err := os.ReadFile(perfMap)
	if err != nil {
		t.Fatal(err)
	}
	addresses := slices.Concat(s.find(output, `^map (\w+)-(\w+) r-xs `)[1:],
		s.find(string(entries), `\A(\w+) (\w+) Counted::guessing\n(\w+) (\w+) Counted::last\n\z`)[1:])
	n := convert(addresses, func(hex string) uint64 { value, _ := strconv.ParseUint(hex, 16, 64); return value })
	if order := []uint64{n[0], n[2] + 1, n[2] + n[3], n[4], n[4] + 1, n[4] + n[5], n[1]}; !slices.IsSorted(order) {
		t.Errorf("the perf map's code is not within the cache: %x", order)
	}
}

func TestTheInterpreterHasNoCompilationBean(t *testing.T) {
	s := load(t, "Counted")
	s.find(s.run("-Xint").Stdout, `^bean null$`)
}
