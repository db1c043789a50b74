package vmd

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"govm/internal/testbuild"
	"govm/vmd/vmtest"
)

// smallCache leaves out the library, but not the program's hidden classes, whose names have a dot too.
const smallCache = "-Xbatch -XX:+PrintCompilation -XX:ReservedCodeCacheSize=128k -XX:CompileCommand=exclude,*::main" +
	" -XX:CompileCommand=exclude,java.*::* -XX:CompileCommand=exclude,jdk.*::* -XX:CompileCommand=exclude,sun.*::*"

func loadVirtual(t *testing.T, name string) *subject {
	if vmtest.Open(t).JDK.Feature < 21 {
		t.Skip("this JDK has no virtual threads")
	}
	return load(t, name)
}

func TestColdCodeMakesWay(t *testing.T) {
	s := load(t, "Evicting")
	const flags = smallCache + " -XX:CompileThreshold=2000"
	sum := s.find(s.run("-Xint").Stdout, `^sum .*`)[0]
	output := s.run(flags).Stdout
	s.find(output, `^`+sum+`$`)
	s.find(output, `Evicting::late \(\d+ bytes\)$`)
	if count := strings.Count(output, "Evicting::steady "); count != 1 {
		t.Errorf("the method that stays hot was compiled or given up %d times", count)
	}
	s.find(s.run(flags+" -XX:-UseCodeCacheFlushing").Stderr, `the code cache is full`)
}

func TestCodeIsFreedOnceNoFrozenStackIsInIt(t *testing.T) {
	s := loadVirtual(t, "Frozen")
	const flags = smallCache + " -XX:CompileThreshold=200 -XX:CompileCommand=dontinline,Frozen::pause" +
		" -Djdk.trackAllThreads=false -Xmx32m"
	for _, name := range collectorNames() {
		figures := s.find(s.run(flags+" -XX:+Use"+name+"GC").Stdout, `^sum 30 bytes (\d+) (\d+) (\d+) of 60$`)
		used := convert(figures[1:], func(text string) int { n, _ := strconv.Atoi(text); return n })
		parked, half := used[0], used[1]
		if parked < 60*256 || half < parked*4/10 || half > parked*6/10 || used[2] > parked/10 {
			t.Errorf("%s: %v bytes of code with all, half and none of the threads", name, used)
		}
	}
}

func TestVirtualThreadsRunRightInAFullCache(t *testing.T) {
	s := loadVirtual(t, "Crowded")
	const flags = smallCache + " -XX:CompileThreshold=500 "
	sum := `^` + s.find(s.run("-Xint").Stdout, `^sum .*`)[0] + `$`
	s.find(s.run(flags+"-XX:+UseZGC -Xmx32m").Stdout, sum)
	// So roomy a heap is never collected for its own sake.
	output := s.run(flags + "-XX:+UseSerialGC -Xms256m -Xmn200m -Xlog:gc").Stdout
	s.find(output, sum)
	s.find(output, `Pause Full \(CodeCache GC Threshold\)`)
}

func TestDumpsHaveTheFramesThatHaveNotThawed(t *testing.T) {
	s, path := loadVirtual(t, "Thawing"), filepath.Join(t.TempDir(), "heap.hprof")
	s.tool("gojmap", "-dump:live,file="+path, "PID")
	s.tool("gojstack", "PID")
	for _, name := range collectorNames() {
		output := s.run(ownMethods + " -Xmx32m -XX:+Use" + name + "GC").Stdout
		s.find(output, `at Thawing.outermost.*\n\s+- locked <\w+> \(a java.lang.StringBuilder\)$`)
		s.find(output, `^sum 125250$`)
		if count := strings.Count(output, "at Thawing.descend"); count != 501 {
			t.Errorf("%s: the thread dump has %d frames of the recursion", name, count)
		}
		dump, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Contains(dump, []byte("!only-in-a-frame")) {
			t.Errorf("%s: the heap dump lacks what the outermost frame holds", name)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
}

// The linker ignores a variable that does not exist, and then leaves its value out.
func TestAPanicInTheCompilerIsFatalInTests(t *testing.T) {
	binary, err := os.ReadFile(vmtest.Open(t).Command("govmd"))
	if err != nil {
		t.Fatal(err)
	}
	value := testbuild.StrictCompiler[strings.LastIndexByte(testbuild.StrictCompiler, '=')+1:]
	if !bytes.Contains(binary, []byte(value)) {
		t.Errorf("%s had no effect", testbuild.StrictCompiler)
	}
}
