package vmd

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/vmd/vmtest"
)

// The JDK has no ParNew or CMS, so they must match its Serial in all but their names.
func TestBeansOfTheCollectorsThatJavaLacks(t *testing.T) {
	t.Parallel()
	w := vmtest.Open(t)
	programs, err := w.Load("testdata/programs/library")
	if err != nil {
		t.Fatal(err)
	}
	p := programs[slices.IndexFunc(programs, func(p vmtest.Program) bool { return p.Name == "MemoryBeans" })]
	lines := func(vm string, rename *strings.Replacer, flags ...string) []string {
		result, err := w.Run(t.Context(), p, vm, flags...)
		if err != nil || result.Status != 0 {
			t.Fatal(flags, err, result.Stderr)
		}
		// Other names sort in another order.
		sorted := strings.Split(rename.Replace(result.Stdout), "\n")
		for i, line := range sorted {
			words := regexp.MustCompile(`[\w-]+`).FindAllString(line, -1)
			sorted[i] = strings.Join(slices.Sorted(slices.Values(words)), " ")
		}
		return slices.Sorted(slices.Values(sorted))
	}
	p.Flags = slices.DeleteFunc(p.Flags, func(flag string) bool { return flag == "-XX:+UseSerialGC" })
	young := []string{"Copy", "ParNew", "Eden Space", "Par Eden Space", "Survivor Space", "Par Survivor Space"}
	for flag, names := range map[string][]string{
		"-XX:+UseParNewGC": young,
		"-XX:+UseConcMarkSweepGC": append([]string{
			"MarkSweepCompact", "ConcurrentMarkSweep", "Tenured Gen", "CMS Old Gen",
		}, young...),
	} {
		want := lines(w.JDKTool("java"), strings.NewReplacer(names...), "-XX:+UseSerialGC")
		if diff := cmp.Diff(want, lines(w.Command("govmd"), strings.NewReplacer(), flag)); diff != "" {
			t.Errorf("%s (-java +govmd):\n%s", flag, diff)
		}
	}
}
