package flags

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"govm/gc"
	"govm/internal/limits"
	pb "govm/proto/govmv1"
)

func resolved(settings string) (*Set, error) {
	s := NewSet()
	for setting := range strings.FieldsSeq(settings) {
		if _, err := s.Parse(setting, pb.Flag_COMMAND_LINE); err != nil {
			return nil, err
		}
	}
	return s, s.Resolve(limits.Cgroups{})
}

func mustResolve(t *testing.T, settings string) *Set {
	t.Helper()
	s, err := resolved(settings)
	if err != nil {
		t.Fatalf("%s: %v", settings, err)
	}
	return s
}

func describe(s *Set, name string) string {
	for _, setting := range s.Settings() {
		if setting.Name == name {
			return fmt.Sprintf("%s %s", setting.Value, setting.Origin)
		}
	}
	return "missing"
}

func TestValuesAndOrigins(t *testing.T) {
	for _, c := range []struct{ settings, name, want string }{
		{"", "UseTLAB", "true DEFAULT"},
		{"", "NewRatio", "2 DEFAULT"},
		{"-UseTLAB +UseTLAB -UseTLAB", "UseTLAB", "false COMMAND_LINE"},
		{"MaxHeapSize=0x40M", "MaxHeapSize", "67108864 COMMAND_LINE"},
		{"MaxRAM=4g", "MaxHeapSize", "1073741824 ERGONOMIC"},
		{"MaxRAM=4g MaxRAMPercentage=50", "MaxHeapSize", "2147483648 ERGONOMIC"},
		{"MaxRAM=4g MaxRAMFraction=8", "MaxHeapSize", "536870912 ERGONOMIC"},
		{"MaxPermSize=64m", "MaxMetaspaceSize", "67108864 COMMAND_LINE"},
		{"ActiveProcessorCount=1", "UseSerialGC", "true ERGONOMIC"},
		{"ActiveProcessorCount=1 +AlwaysActAsServerClassMachine", "UseG1GC", "true ERGONOMIC"},
		{"ActiveProcessorCount=8 +NeverActAsServerClassMachine", "UseSerialGC", "true ERGONOMIC"},
		{"+UseParallelOldGC", "UseParallelGC", "true ERGONOMIC"},
		{"+UseConcMarkSweepGC", "UseParNewGC", "true ERGONOMIC"},
		{"+UseConcMarkSweepGC +UseParNewGC", "MaxTenuringThreshold", "6 DEFAULT"},
		{"+UseG1GC ActiveProcessorCount=16", "ParallelGCThreads", "13 DEFAULT"},
		{"-UseCompressedOops", "UseCompressedOops", "true DEFAULT"},
		{"MaxRAM=4g DefaultMaxRAMFraction=8", "MaxHeapSize", "536870912 ERGONOMIC"},
		{"MaxRAM=4g ErgoHeapSizeLimit=64m", "MaxHeapSize", "67108864 ERGONOMIC"},
		{"MaxHeapSize=1g ErgoHeapSizeLimit=64m", "MaxHeapSize", "1073741824 COMMAND_LINE"},
		{"MaxRAM=4g +AggressiveHeap", "InitialHeapSize", "2147483648 ERGONOMIC"},
		{"+WritePerfMap -DumpPerfMapAtExit", "WritePerfMap", "true COMMAND_LINE"},
		{"+ExplicitGCInvokesConcurrentAndUnloadsClasses", "ExplicitGCInvokesConcurrent", "true COMMAND_LINE"},
		{"MaxRAM=4095m SoftMaxHeapSize=2g", "SoftMaxHeapSize", "1073741824 COMMAND_LINE"},
		{"MaxRAM=4g SoftMaxHeapSize=2g ZCollectionIntervalMajor=-1.0", "SoftMaxHeapSize", "1073741824 COMMAND_LINE"},
		{"HeapDumpPath=a=b", "HeapDumpPath", "a=b COMMAND_LINE"},
	} {
		if got := describe(mustResolve(t, c.settings), c.name); got != c.want {
			t.Errorf("%q: %s is %q, want %q", c.settings, c.name, got, c.want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for settings, want := range map[string]string{
		"+Nonsense":                          "Unrecognized VM option 'Nonsense'",
		"UseAVS=2":                           "Unrecognized VM option 'UseAVS=2'",
		"+bool":                              "Unrecognized",
		"+":                                  "Unrecognized",
		"+UseSuper":                          "Unrecognized",
		"UseSSE=two":                         "want a whole number",
		"+UseSSE":                            "Unexpected +/- setting",
		"UseLoopPredicate=1":                 "Missing +/- setting",
		"MarkStackSize=-1":                   "want a size",
		"UseTLAB":                            "Missing +/- setting",
		"+NewRatio":                          "Unexpected +/- setting",
		"+UseTLAB=1":                         "takes no value",
		"NewRatio":                           "needs a value",
		"NewRatio=-1":                        "zero or more",
		"MaxHeapSize=12q":                    "want a size",
		"MaxHeapSize=99999999999t":           "too large",
		"MaxHeapSize=0":                      "Too small maximum heap",
		"MaxRAMPercentage=NaN":               "want a number",
		"MaxRAMFraction=0":                   "at least 1",
		"ThreadStackSize=1":                  "at least 136k",
		"TargetSurvivorRatio=101":            "outside the allowed range",
		"+UseG1GC +UseZGC":                   "Multiple garbage collectors",
		"+UseSerialGC +UseParNewGC":          "Multiple garbage collectors",
		"InitialHeapSize=2g MaxHeapSize=64m": "Initial heap size set to a larger value",
	} {
		if _, err := resolved(settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for setting, want := range map[string]string{
		"+UseCompressedOops": "",
		"-UseCompressedOops": "ignored, as govmd's object layout is fixed",
		"PermSize=8m":        "there is no permanent generation, so this sets MetaspaceSize",
	} {
		if got, err := NewSet().Parse(setting, pb.Flag_COMMAND_LINE); got.Text != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", setting, got.Text, err, want)
		}
	}
}

func TestManage(t *testing.T) {
	s := mustResolve(t, "+UseSerialGC")
	var tuned gc.Manageable
	s.OnChange = func(v *Values) { tuned = v.Manageable }
	for _, c := range [][3]string{
		{"MaxHeapFreeRatio", "90", "<nil>"},
		{"MinHeapFreeRatio", "95", "MinHeapFreeRatio (95) must be less than or equal to MaxHeapFreeRatio (90)"},
		{"HeapDumpOnOutOfMemoryError", "1", "<nil>"},
		{"MaxHeapSize", "1g", "flag 'MaxHeapSize' cannot be changed"},
		{"Nonsense", "1", "flag Nonsense does not exist"},
	} {
		if got := fmt.Sprint(s.Manage(c[0], c[1], pb.Flag_ATTACH)); got != c[2] {
			t.Errorf("%s=%s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
	dumping := describe(s, "HeapDumpOnOutOfMemoryError")
	if tuned.MinHeapFreeRatio != 40 || tuned.MaxHeapFreeRatio != 90 || dumping != "true ATTACH" {
		t.Errorf("tuned to %+v, with HeapDumpOnOutOfMemoryError %s", tuned, describe(s, "HeapDumpOnOutOfMemoryError"))
	}
}

// A field that no row names could never be set, and a row under another field's name would set the wrong one.
func TestEachFieldHasItsRow(t *testing.T) {
	s := NewSet()
	rowOf := map[string]string{"StressInterval": "GCStressInterval", "Verify": "VerifyHeap"}
	derived := map[string]bool{"Collector": true, "CPUs": true, "PhysicalMemory": true, "AddressLimit": true}
	derived["UncommitDelayGiven"] = true
	values := reflect.ValueOf(&s.Values).Elem()
	for _, field := range reflect.VisibleFields(values.Type()) {
		if field.Anonymous || !field.IsExported() || derived[field.Name] {
			continue
		}
		name := field.Name
		if other, ok := rowOf[name]; ok {
			name = other
		}
		row := find(s.table(), name)
		if row == nil || reflect.ValueOf(row.field).Pointer() != values.FieldByIndex(field.Index).Addr().Pointer() {
			t.Errorf("no row is bound to %s", field.Name)
		}
	}
}

func TestDefaultsFollowTheCgroup(t *testing.T) {
	groups := limits.FindCgroups(fstest.MapFS{
		"proc/self/cgroup":         {Data: []byte("0::/\n")},
		"sys/fs/cgroup/memory.max": {Data: []byte("536870912\n")},
		"sys/fs/cgroup/cpu.max":    {Data: []byte("100000 100000\n")},
	})
	for _, follow := range []bool{true, false} {
		s := NewSet()
		s.UseContainerSupport = follow
		if err := s.Resolve(groups); err != nil || (s.MaxHeapSize == 128<<20 && s.CPUs == 1) != follow {
			t.Errorf("UseContainerSupport=%t: %v, with a heap of %d and %d processors",
				follow, err, s.MaxHeapSize, s.CPUs)
		}
	}
}

func TestSizesKeepTheirValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.IntRange(0, 4).Draw(t, "unit")
		n := rapid.Uint64Max(Unlimited>>(10*unit)).Draw(t, "n")
		text := fmt.Sprint(n) + []string{"", "k", "M", "g", "T"}[unit]
		if got, err := ParseSize(text); err != nil || uint64(got) != n<<(10*unit) {
			t.Fatalf("%s: got %d, %v", text, got, err)
		}
	})
}

func FuzzSettings(f *testing.F) {
	f.Add("+UseG1GC MaxHeapSize=64m NewRatio=3 UseSSE=2 hashCode=2 MaxRAMPercentage=12.5 HeapDumpPath=x")
	f.Fuzz(func(t *testing.T, settings string) {
		if s, err := resolved(settings); err == nil && s.InitialHeapSize > s.MaxHeapSize {
			t.Errorf("the heap starts at %d, above its limit of %d", s.InitialHeapSize, s.MaxHeapSize)
		}
	})
}

func BenchmarkStartUp(b *testing.B) {
	for b.Loop() {
		s := NewSet()
		if _, err := s.Parse("MaxHeapSize=64m", pb.Flag_COMMAND_LINE); err != nil {
			b.Fatal(err)
		}
		if err := s.Resolve(limits.FindCgroups(os.DirFS("/"))); err != nil {
			b.Fatal(err)
		}
	}
}
