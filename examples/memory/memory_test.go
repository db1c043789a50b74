// Package memory holds Java programs that each show one allocation rule or failure.
package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/internal/need"
	"govm/vmd/vmtest"
)

// run returns what a program prints, with the GC log among it.
func run(t *testing.T, command, flags string) string {
	t.Helper()
	return runOn(t, vmtest.Open(t).Command("govmd"), command, flags)
}

func runOn(t *testing.T, vm, command, flags string) string {
	t.Helper()
	w, words := vmtest.Open(t), strings.Fields(command)
	programs, err := w.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	p := programs[slices.IndexFunc(programs, func(p vmtest.Program) bool { return p.Name == words[0] })]
	p.Args = words[1:]
	result, err := w.Run(t.Context(), p, vm, strings.Fields("-XX:+PrintGCDetails "+flags)...)
	if err != nil || result.Status != 0 {
		t.Fatal(err, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// story reduces the output after "start" to the program's steps, the kinds of collection and the new thresholds.
func story(output string) []string {
	_, output, _ = strings.Cut(output, "start\n")
	telling := regexp.MustCompile(`(?m)^.*: eden .*|DefNew|ParNew|promotion failed|Tenured|new threshold \d+`)
	return telling.FindAllString(output, -1)
}

func TestAllocationRules(t *testing.T) {
	const ages = "-XX:+PrintTenuringDistribution"
	for collector, young := range map[string]string{"Serial": "DefNew", "ParNew": "ParNew"} {
		for _, c := range []struct {
			command, flags string
			want           []string
		}{
			{"EdenFirst", "", []string{
				"two of 12 MB: eden 24 MB, survivor 0 MB, old 0 MB", young,
				"one more of 10 MB: eden 10 MB, survivor 0 MB, old 24 MB",
			}},
			{"LargeObjects", "", []string{
				"4 MB: eden 4 MB, survivor 0 MB, old 0 MB", "6 MB: eden 4 MB, survivor 0 MB, old 6 MB",
			}},
			{"Ageing", ages, []string{
				young, "new threshold 2", "collected: eden 0 MB, survivor 1 MB, old 0 MB",
				young, "new threshold 2", "collected: eden 0 MB, survivor 1 MB, old 0 MB",
				young, "new threshold 2", "collected: eden 0 MB, survivor 0 MB, old 1 MB",
			}},
			{"DynamicAge", ages, []string{
				young, "new threshold 1", "collected: eden 0 MB, survivor 3 MB, old 0 MB",
				young, "new threshold 15", "collected: eden 0 MB, survivor 0 MB, old 3 MB",
			}},
			{"Guarantee", "", []string{
				"before: eden 0 MB, survivor 0 MB, old 48 MB", young, "after: eden 0 MB, survivor 0 MB, old 48 MB",
			}},
			{"Guarantee live", "", []string{
				"before: eden 20 MB, survivor 0 MB, old 48 MB", young, "promotion failed",
				"Tenured", "after: eden 0 MB, survivor 0 MB, old 20 MB",
			}},
			{"Guarantee", "-XX:-HandlePromotionFailure", []string{
				"before: eden 0 MB, survivor 0 MB, old 48 MB", young,
				"Tenured", "after: eden 0 MB, survivor 0 MB, old 0 MB",
			}},
		} {
			t.Run(collector+"/"+c.command+c.flags, func(t *testing.T) {
				t.Parallel()
				output := run(t, c.command, "-XX:+Use"+collector+"GC "+c.flags)
				if diff := cmp.Diff(c.want, story(output)); diff != "" {
					t.Errorf("(-want +got):\n%s\n%s", diff, output)
				}
			})
		}
	}
}

func TestEachOutOfMemoryError(t *testing.T) {
	for _, c := range []struct{ kind, collector, flags, logged, message string }{
		{"heap", "Serial", "", "Full GC (Allocation Failure)", "Java heap space"},
		{"heap", "ParNew", "", "Full GC (Allocation Failure)", "Java heap space"},
		{"heap", "Parallel", "", "Full GC (Allocation Failure)", "Java heap space"},
		{"heap", "ConcMarkSweep", "", "Full GC (Allocation Failure)", "Java heap space"},
		{"heap", "G1", "", "Full GC (Allocation Failure)", "Java heap space"},
		{"heap", "Z", "", "Allocation Stall (main)", "Java heap space"},
		{"overhead", "Parallel", "-XX:GCTimeLimit=10 -XX:GCHeapFreeLimit=20",
			"Full GC (Ergonomics)", "GC overhead limit exceeded"},
		{"array", "Serial", "", "", "Requested array size exceeds VM limit"},
		{"metaspace", "Serial", "", "Full GC (Metadata GC Threshold)", "Metaspace"},
		{"direct", "Serial", "", "Full GC (System.gc())", "Cannot reserve 1048576 bytes of direct buffer memory"},
	} {
		t.Run(c.kind+"/"+c.collector, func(t *testing.T) {
			t.Parallel()
			output := run(t, "OutOfMemory "+c.kind, "-XX:+Use"+c.collector+"GC "+c.flags)
			log, _, thrown := strings.Cut(output, "java.lang.OutOfMemoryError: "+c.message)
			if !thrown || !strings.Contains(log, c.logged) {
				t.Errorf("want %q and then %q in:\n%s", c.logged, c.message, output)
			}
		})
	}
}

func TestOutOfThreads(t *testing.T) {
	need.Program(t, "prlimit", "util-linux")
	limited := filepath.Join(t.TempDir(), "limited")
	script := fmt.Sprintf("#!/bin/sh\nexec prlimit --as=20000000000 '%s' \"$@\"\n", vmtest.Open(t).Command("govmd"))
	if err := os.WriteFile(limited, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	output := runOn(t, limited, "OutOfMemory threads", "-XX:+UseSerialGC")
	if !strings.Contains(output, "OutOfMemoryError: unable to create native thread") {
		t.Error(output)
	}
}
