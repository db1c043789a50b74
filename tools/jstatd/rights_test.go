package jstatd

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatCommandsNeed(t *testing.T) {
	for needed, lines := range map[right][]string{
		reading: {
			"help GC.run", "Thread.print ", "Thread.print -l=true  -e", "GC.class_histogram -all=true",
			"VM.flags -all", "VM.native_memory summary",
		},
		collecting: {
			"GC.run", "GC.class_histogram", "GC.class_histogram -all=false", "GC.class_histogram -all -all=false",
		},
		properties:    {"VM.system_properties", "VM.command_line", "VM.info", "PerfCounter.print"},
		flags:         {"VM.set_flag HeapDumpPath /tmp"},
		loadingAgents: {"JVMTI.agent_load x", "help\nJVMTI.agent_load x", " JVMTI.agent_'load'\tx"},
		everything: {
			"", "help\nGC.run", "VM.version\rGC.run", "GC.heap_dump x",
			"VM.native_memory baseline", "Thread.print -file=x", "JFR.start",
		},
	} {
		for _, line := range lines {
			if got := rightFor(line); got != needed {
				t.Errorf("%q needs %q, want %q", line, got, needed)
			}
		}
	}
}

func TestNoRightLoadsAgents(t *testing.T) {
	if _, err := parseRights(string(loadingAgents)); err == nil || (rights{everything}).has(loadingAgents) {
		t.Error("a client can be allowed to load agents")
	}
}

func FuzzRightFor(f *testing.F) {
	f.Add("GC.class_histogram -all=true")
	f.Add("Thread.print -l\nGC.run")
	f.Fuzz(func(t *testing.T, line string) {
		if rightFor(line) != reading {
			return
		}
		words := strings.Fields(line)
		hasPath := slices.ContainsFunc(words, func(w string) bool { return strings.ContainsAny(w, `/"'`) })
		if strings.ContainsAny(line, "\n\r\x00") || words[0] != "help" && hasPath {
			t.Errorf("%q passes as harmless", line)
		}
	})
}
