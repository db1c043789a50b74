package service_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"govm/internal/must"
	"govm/internal/need"
	"govm/runtime/classfile"
)

const markers = 200_000

func (s *subject) dumpFile(option string) string {
	path := filepath.Join(s.t.TempDir(), "heap dump.hprof")
	s.tool("gojmap", "-dump:"+option+",file="+path, s.pid)
	return path
}

// settle collects until no cleaner or reference handler has anything left to do, and returns the histogram.
func (s *subject) settle() (counts map[string]int) {
	s.eventually("the heap is steady", func() bool {
		before := counts
		counts = s.histogram("-histo:live")
		return cmp.Equal(before, counts)
	})
	return counts
}

func TestHeapUnderEachCollector(t *testing.T) {
	t.Parallel()
	for collector, summary := range map[string]string{
		"Serial": "def new generation", "Parallel": "PSYoungGen", "ConcMarkSweep": "par new generation",
		"G1": "garbage-first heap", "Z": "ZHeap",
	} {
		t.Run(collector, func(t *testing.T) {
			t.Parallel()
			s := start(t, "govmd", "-XX:+Use"+collector+"GC", "Subject")
			expect(t, s.jcmd("GC.heap_info"), "^ "+summary+` .*used [1-9]`, `^ Metaspace +used [1-9]`)
			histogram := s.settle()
			d := readDump(must.Get(os.ReadFile(s.dumpFile("live"))))
			if diff := cmp.Diff(histogram, d.counts(nil)); diff != "" {
				t.Errorf("instances (-histogram +dump):\n%s", diff)
			}
			reachable := d.reachable()
			if lost := d.counts(func(id uint64) bool { return !reachable[id] }); len(lost) != 0 {
				t.Errorf("no root leads to %v", lost)
			}
			checkValues(t, d)

			s.order("c")
			for range 3 {
				if garbage := s.histogram("-histo:live")["Subject$Garbage"]; garbage > 2 {
					t.Errorf("%d dead objects count as live", garbage)
				}
			}
			checkValues(t, readDump(must.Get(os.ReadFile(s.dumpFile("all")))))
			s.order("-")
		})
	}
}

// Z's driver lets a thread that has stalled allocate before the next cycle, which a held thread cannot do.
func TestLiveHistogramWhileThreadsStall(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", "-XX:+UseZGC", "-Xmx56m", "Subject")
	s.order("s")
	for range 10 {
		if got := s.histogram("-histo:live")["Subject$Marker"]; got != markers {
			t.Fatalf("%d markers, want %d", got, markers)
		}
	}
	s.order("-")
}

func checkValues(t *testing.T, d *dump) {
	t.Helper()
	statics := d.class("Subject").statics
	elements, previous := d.objects[statics["markers"]].data, uint64(0)
	for i := range uint64(markers) {
		id := elements.next(8)
		if i%1000 == 0 {
			want := map[string]uint64{
				"wide": 1 << 40, "small": 0xFE, "index": i, "letter": '€',
				"half": math.Float64bits(float64(i) / 2), "previous": previous,
			}
			if diff := cmp.Diff(want, d.fields(id)); diff != "" {
				t.Fatalf("marker %d:\n%s", i, diff)
			}
		}
		previous = id
	}
	longs := d.objects[statics["longs"]].data
	for i := range int64(300_001) {
		if got := int64(longs.next(8)); got != -i {
			t.Fatalf("longs[%d] is %d", i, got)
		}
	}
	if d.fields(statics["weak"])["referent"] != statics["markers"] {
		t.Error("the weak reference has lost its referent")
	}
	if !slices.ContainsFunc(d.locals, func(l local) bool {
		return d.className(l.object) == "Subject$OnStack" && d.stacks[l.thread][l.depth] == "holdClass"
	}) {
		t.Error("the local variable is no root of its frame")
	}
}

func TestVisualVMReadsDump(t *testing.T) {
	t.Parallel()
	library := need.VisualVMHeapLibrary(t)
	s := start(t, "govmd", "Subject")
	histogram := s.settle()
	found := s.tool("java", "-XX:TieredStopAtLevel=1", "-cp", library,
		"testdata/visualvm/Read.java", s.dumpFile("live"))

	want, got := map[string]int{}, map[string]int{}
	for name, count := range histogram {
		name = strings.ReplaceAll(name, "/", "+")
		if name[0] == '[' {
			name = classfile.JavaType(name)
		}
		want[name] = count
	}
	for line := range strings.Lines(found) {
		if words := strings.Fields(line); words[0] == "class" {
			got["java.lang.Class"]++ // HPROF has a class's mirror as the class, not as an instance
			if count := must.Get(strconv.Atoi(words[2])); count != 0 {
				got[words[1]] += count
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("instances (-histogram +VisualVM):\n%s", diff)
	}
	dumped, running := strings.Count(found, "\nthread ["), strings.Count(s.tool("gojstack", s.pid), "Thread.State")
	if dumped != running {
		t.Errorf("%d threads, want %d", dumped, running)
	}
	expect(t, found, `^thread \[java.lang.Thread.sleep\w*\(Native Method\), (java.lang.Thread.sleep\S+, )*`+
		`Subject.forever\(Subject.java:\d+\), Subject.holdClass`,
		`^local Subject\$OnStack in holdClass$`, `^property Subject$`)
}

func TestDumpOnOutOfMemory(t *testing.T) {
	t.Parallel()
	s, folder := start(t, "govmd", "Subject"), t.TempDir()
	for _, setting := range []string{"+HeapDumpOnOutOfMemoryError", "HeapDumpPath=" + folder, "HeapDumpGzipLevel=1"} {
		s.tool("gojinfo", "-flag", setting, s.pid)
	}
	path := fmt.Sprintf("%s/java_pid%s.hprof.gz", folder, s.pid)
	expect(t, s.order("o"), `\Ajava.lang.OutOfMemoryError: Java heap space\nDumping heap to `+path+` \.\.\.\n`+
		`Heap dump file created \[\d+ bytes`)
	file := must.Get(os.Open(path))
	defer file.Close()
	d := readDump(must.Get(io.ReadAll(must.Get(gzip.NewReader(file)))))
	checkValues(t, d)
	if diff := cmp.Diff([]string{"<init>", "obey", "main"}, d.stacks[1]); diff != "" {
		t.Errorf("the failing thread's stack:\n%s", diff)
	}
	expect(t, s.order("o"), `\Adone\n`)
}

func TestExitOnOutOfMemory(t *testing.T) {
	t.Parallel()
	s := start(t, "govmd", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=missing/x.hprof",
		"-XX:+ExitOnOutOfMemoryError", "Subject")
	must.Get(io.WriteString(s.input, "o"))
	output := s.readUntil("Terminating due to java.lang.OutOfMemoryError: Java heap space")
	expect(t, output, "^Unable to create missing/x.hprof: No such file")
	if status := s.end(); status != 3 {
		t.Errorf("exit status %d, want 3", status)
	}
	s.expectFiles(0)
}
