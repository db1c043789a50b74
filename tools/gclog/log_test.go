package gclog

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"govm/tools/input"
)

// samples are lines that the VMs wrote, and their events: time, kind, cause, pause in ms, and sizes in KB.
func samples() map[string]struct{ collector, log, want string } {
	return map[string]struct{ collector, log, want string }{
		"8 Serial": {"Serial", `
2027-01-01T01:57:45.881+0000: 2.357: [GC (Allocation Failure) 2027-01-01T01:57:45.881+0000: 2.357: [DefNew
Desired survivor size 393216 bytes, new threshold 1 (max 15)
- age   1:     786384 bytes,     786384 total
: 7423K->767K(7424K), 0.0016694 secs] 44330K->39884K(64768K), 0.0017387 secs] [Times: user=0.01 sys=0.00, real=0.00 secs]
5.361: [GC (Allocation Failure) 5.361: [DefNew: 7423K->7423K(7424K), 0.0000228 secs]5.361: [Tenured: 50508K->57343K(57344K), 0.3901292 secs] 57932K->57653K(64768K), [Metaspace: 3893K->3893K(1056768K)], 0.3902979 secs]
6.402: [Full GC (System.gc()) 6.402: [Tenured: 0K->486K(57344K), 0.0640559 secs] 2306K->486K(64768K), [Metaspace: 3879K->3879K(1056768K)], 0.0641939 secs]`, `
2.357 young Allocation Failure 1.739 heap 44330>39884/64768 old 36907>39117/57344 threshold 1/15
5.361 full Allocation Failure 390.298 heap 57932>57653/64768 old 50508>57343/57344 meta 3893>3893/1056768
6.402 full System.gc() 64.194 heap 2306>486/64768 old 0>486/57344 meta 3879>3879/1056768`},
		"8 Parallel": {"Parallel", `
4.015: [GC (Allocation Failure) --[PSYoungGen: 5632K->5632K(5632K)] 47948K->55348K(62976K), 0.0208490 secs]
5.069: [Full GC (Ergonomics) [PSYoungGen: 2560K->0K(5632K)] [ParOldGen: 51019K->52897K(57344K)] 53579K->52897K(62976K), [Metaspace: 3870K->3870K(1056768K)], 0.5720555 secs]`, `
4.015 young Allocation Failure 20.849 heap 47948>55348/62976 old 42316>49716/57344 failed
5.069 full Ergonomics 572.056 heap 53579>52897/62976 old 51019>52897/57344 meta 3870>3870/1056768`},
		"8 CMS": {"CMS", `
4.924: [GC (CMS Initial Mark) [1 CMS-initial-mark: 29441K(57344K)] 30210K(64768K), 0.0079107 secs]
4.930: [CMS-concurrent-mark: 0.001/0.001 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]
4.938: [GC (CMS Final Remark) [YG occupancy: 768 K (7424 K)]4.938: [Rescan (parallel) , 0.0171913 secs][1 CMS-remark: 29441K(57344K)] 30210K(64768K), 0.0260000 secs]
8.371: [GC (Allocation Failure) 8.371: [ParNew: 7424K->7424K(7424K), 0.0000258 secs]8.371: [CMS2027-01-01T01:57:46.935+0000: 8.393: [CMS-concurrent-abortable-preclean: 0.001/0.200 secs] [Times: user=0.00 sys=0.01, real=0.20 secs]
 (concurrent mode failure): 55808K->3490K(57344K), 0.0929770 secs] 63232K->3490K(64768K), [Metaspace: 3896K->3896K(1056768K)], 0.0931571 secs]`, `
4.924 phase CMS Initial Mark 7.911
4.938 cycle CMS Final Remark 26.000
8.371 full Allocation Failure 93.157 heap 63232>3490/64768 old 55808>3490/57344 meta 3896>3896/1056768 failed`},
		"8 G1": {"G1", `
5.133: [GC pause (G1 Evacuation Pause) (young) (initial-mark), 0.0421585 secs]
   [Parallel Time: 28.4 ms, GC Workers: 2]
      [GC Worker Start (ms): Min: 5133.1, Avg: 5133.2, Max: 5133.3, Diff: 0.2]
   [Eden: 7168.0K(7168.0K)->0.0B(7168.0K) Survivors: 1024.0K->1024.0K Heap: 33.5M(64.0M)->29696.0K(65536.0K)]
5.500: [GC concurrent-mark-end, 0.0147203 secs]
5.840: [GC remark 5.840: [Finalize Marking, 0.0001 secs], 0.0188217 secs]
5.870: [GC cleanup 37727K->11103K(65536K), 0.0002926 secs]
6.040: [GC pause (G1 Evacuation Pause) (mixed) 16384K->10752K(65536K), 0.0334222 secs]`, `
5.133 young G1 Evacuation Pause 42.159 heap 34304>29696/65536 old 26112>28672/65536
5.840 cycle  18.822
5.870 phase  0.293 heap 37727>11103/65536
6.040 mixed G1 Evacuation Pause 33.422 heap 16384>10752/65536`},
		"7 CMS, with no causes and a young collection inside the remark": {"CMS", `
1.000: [GC1.000: [ParNew1.004: [CMS-concurrent-sweep: 0.001/0.002 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]
: 800K->100K(900K), 0.0049 secs] 1800K->1200K(4000K) icms_dc=5 , 0.0050000 secs]
2.000: [GC [1 CMS-initial-mark: 1100K(3100K)] 1300K(4000K), 0.0010000 secs]
3.000: [GC[YG occupancy: 700 K (900 K)]{Heap before GC invocations=1 (full 1):
 par new generation   total 900K, used 700K [0x0000000640000000, 0x00000006a0000000, 0x00000006a0000000)
3.001: [GC Before GC:
Statistics for BinaryTreeDictionary:
------------------------------------
3.001: [ParNew
: 700K->50K(900K), 0.0020 secs] 1800K->1250K(4000K)After GC:
, 0.0021000 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]
3.004: [Rescan (parallel) , 0.001 secs][1 CMS-remark: 1200K(3100K)] 1250K(4000K), 0.0060000 secs]
4.000: [Full GC (System) 4.000: [Class Histogram:
   1:   20   480  [Ljava.lang.Object;
, 0.1 secs]4.100: [CMS: 1200K->900K(3100K), 0.1 secs] 1500K->900K(4000K), [CMS Perm : 9K->9K(99K)], 0.2000000 secs]`, `
1.000 young  5.000 heap 1800>1200/4000 old 1000>1100/3100
2.000 phase  1.000
3.000 young  heap 1800>1250/4000 old 1100>1200/3100
3.000 cycle  6.000
4.000 full System.gc() 200.000 heap 1500>900/4000 old 1200>900/3100`},
		"6 CMS, with no details": {"CMS", `
1.000: [ParNew 1800K->1200K(4000K), 0.0050000 secs]
2.000: [GC 1300K(4000K), 0.0010000 secs]
2.500: [GC 1900K->1300K(4000K), 0.0030000 secs]
3.000: [GC 3.000: [GC 1800K->1250K(4000K), 0.0021000 secs]
 1250K(4000K), 0.0060000 secs]`, `
1.000 young  5.000 heap 1800>1200/4000
2.000 phase  1.000
2.500 young  3.000 heap 1900>1300/4000
3.000 young  heap 1800>1250/4000
3.000 cycle  6.000`},
		"7 Parallel, with a line that ends after [GC": {"Parallel", `
0.212: #0: [GC
Desired survivor size 1048576 bytes, new threshold 7 (max 15)
 [PSYoungGen: 600K->100K(700K)] 600K->170K(3100K), 0.0063000 secs]`, `
0.212 young  6.300 heap 600>170/3100 old 0>70/2400 threshold 7/15`},
		"6 G1": {"G1", `
8.775: [GC pause (young)8.775: [GC concurrent-mark-end, 0.0101638 sec]
, 0.00800000 secs]
      [Update RS (ms):  0.0  0.0
       Avg:   0.0, Min:   0.0, Max:   0.0]
   [ 16M->12M(32M)]
9.000: [GC pause (partial) 18M->15M(32M)9.001: [GC concurrent-mark-start]
, 0.0030000 secs]`, `
8.775 young  8.000 heap 16384>12288/32768
9.000 mixed  3.000 heap 18432>15360/32768`},
		"8 Shenandoah": {"Shenandoah", `
3.118: [Pause Init Mark (process weakrefs), start]
3.120: [Pause Init Mark (process weakrefs), 1.482 ms]
3.161: [Concurrent marking 20M->22M(64M), 41.507 ms]
3.164: [Pause Final MarkTotal Garbage: 4M
 22M->21M(64M), 2.907 ms]
3.165: [Concurrent cleanup 21M->14M(64M), 0.058 ms]
3.200: [Concurrent cleanup 15M->4M(64M), 0.058 ms]
4.000: [Pause Degenerated GC (Mark) 60M->9M(64M), 30.000 ms]`, `
3.120 phase  1.482
3.164 phase  2.907 heap 22528>21504/65536
3.165 cycle  heap 21504>14336/65536
3.200 phase  heap 15360>4096/65536
4.000 full Mark 30.000 heap 61440>9216/65536 failed`},
		"CMS, with a young collection inside the remark and one before it": {"CMS", `
[0.003s] Using Concurrent Mark Sweep
[1.005s] GC(1) Pause Young (CMS Final Remark) 8M->2M(32M) 5.000ms
[1.008s] GC(0) Pause Remark 8M->2M(32M) 8.000ms
[2.005s] GC(3) Pause Young (CMS Final Remark) 8M->2M(32M) 5.000ms
[2.013s] GC(2) Pause Remark 2M->2M(32M) 8.000ms`, `
1.005 young CMS Final Remark heap 8192>2048/32768
1.008 cycle  8.000 heap 8192>2048/32768
2.005 young CMS Final Remark 5.000 heap 8192>2048/32768
2.013 cycle  8.000 heap 2048>2048/32768`},
		"9 G1": {"G1", `
[1798802244836ms][1500ms][442349894176ns] GC(4) Pause Initial Mark (Metadata GC Threshold) 8M->2M(32M) 5.000ms`, `
1.500 young Metadata GC Threshold 5.000 heap 8192>2048/32768`},
		"Serial, one collection within another": {"Serial", `
[3.077s][info][gc,heap     ] GC(3) DefNew: 7423K(7424K)->767K(7424K) Eden: 6656K(6656K)->0K(6656K) From: 767K(768K)->767K(768K)
[3.077s][info][gc,heap     ] GC(3) Tenured: 7545K(57344K)->9755K(57344K)
[3.077s][info][gc,metaspace] GC(3) Metaspace: 363K(512K)->363K(512K) NonClass: 336K(384K)->336K(384K) Class: 26K(128K)->26K(128K)
[3.078s][info][gc          ] GC(3) Pause Young (Allocation Failure) 14M->10M(63M) 41.427ms
[4.000s][info][gc,start    ] GC(4) Pause Young (Allocation Failure)
[4.030s][info][gc          ] GC(5) Pause Full (Allocation Failure) 62M->5M(63M) 30.000ms
[4.031s][info][gc          ] GC(4) Pause Young (Allocation Failure) 62M->5M(63M) 31.000ms`, `
3.078 young Allocation Failure 41.427 heap 14336>10240/64512 old 7545>9755/57344 meta 363>363/512
4.030 full Allocation Failure 31.000 heap 63488>5120/64512`},
		"G1": {"G1", `
[2027-01-01T01:57:45.881+0000][2259ms][71][gc,age] GC(3) Desired survivor size 524288 bytes, new threshold 2 (max threshold 15)
[2027-01-01T01:57:45.881+0000][2259ms][71][gc,heap] GC(3) Eden regions: 7->0(7)
[2027-01-01T01:57:45.881+0000][2259ms][71][gc,heap] GC(3) Old regions: 6->8
[2027-01-01T01:57:45.881+0000][2259ms][71][gc] GC(3) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Allocation) 49M->33M(64M) 49.295ms
[2027-01-01T01:57:45.891+0000][2269ms][71][gc] GC(4) Pause Remark 9M->9M(37M) 4.053ms
[2027-01-01T01:57:45.901+0000][2279ms][71][gc] GC(4) Concurrent Mark Cycle 46.016ms
[2027-01-01T01:57:45.911+0000][2289ms][71][gc] GC(7) Pause Young (Mixed) (G1 Evacuation Pause) 11M->8M(37M) 26.044ms`, `
2.259 young G1 Evacuation Pause 49.295 heap 50176>33792/65536 old 24576>32768/0 threshold 2/15 failed
2.269 cycle  4.053 heap 9216>9216/37888
2.289 mixed G1 Evacuation Pause 26.044 heap 11264>8192/37888`},
		"Z": {"Z", `
[3.637s][info][gc,phases   ] GC(3) Pause Mark Start 0.022ms
[3.890s][info][gc,heap     ] GC(3) Max Capacity: 64M(100%)
[3.890s][info][gc,heap     ] GC(3)      Live:         -                 3M (6%)            3M (6%)            3M (6%)             -                  -
[3.890s][info][gc,heap     ] GC(3) Allocated:         -                10M (16%)          14M (22%)          14M (22%)            -                  -
[3.890s][info][gc          ] GC(3) Garbage Collection (Allocation Rate) 22M(34%)->20M(31%)
[4.000s][info][gc,phases   ] GC(4) y: Pause Mark End 0.029ms
[4.100s][info][gc          ] GC(4) Minor Collection (High Usage) 36M(56%)->10M(16%) 0.017s`, `
3.637 phase  0.022
3.890 cycle Allocation Rate heap 22528>20480/65536 live 3072 allocated 14336
4.000 phase  0.029
4.100 young High Usage heap 36864>10240/0`},
		"Shenandoah": {"Shenandoah", `
[3.400s][info][gc          ] Trigger: Explicit GC request (System.gc())
[3.498s][info][gc          ] GC(3) Pause Init Mark (unload classes) 0.092ms
[3.600s][info][gc          ] GC(3) Concurrent cleanup 22M->9M(64M) 4.798ms
[3.700s][info][gc          ] GC(3) Concurrent cleanup 10M->4M(64M) 0.100ms`, `
3.498 phase  0.092
3.600 cycle System.gc() heap 22528>9216/65536
3.700 phase  heap 10240>4096/65536`},
	}
}

func read(log string) (*History, error) {
	return Read(input.Single(input.New("log", io.NopCloser(strings.NewReader(log)))))
}

func describe(h *History) (text string) {
	for _, e := range h.Events {
		text += fmt.Sprintf("\n%.3f %s %s", e.Time, [...]string{"phase", "young", "mixed", "cycle", "full"}[e.Kind], e.Cause)
		when := func(holds bool, format string, args ...any) {
			if holds {
				text += fmt.Sprintf(" "+format, args...)
			}
		}
		when(e.Paused, "%.3f", e.Pause*1000+1e-7)
		for i, c := range [...]Change{e.Heap, e.Old, e.Metaspace} {
			when(c.Known, "%s %d>%d/%d", [...]string{"heap", "old", "meta"}[i], c.Before>>10, c.After>>10, c.Capacity>>10)
		}
		if e.MaxThreshold != nil {
			when(true, "threshold %d/%d", e.Threshold, *e.MaxThreshold)
		}
		when(e.Live > 0, "live %d allocated %d", e.Live>>10, e.Allocated>>10)
		when(e.Failed, "failed")
	}
	return text
}

func TestEveryCollector(t *testing.T) {
	for name, sample := range samples() {
		h, err := read(sample.log)
		if err != nil || h.Collector != sample.collector || h.Notes != nil {
			t.Fatalf("%s: %+v, %v", name, h, err)
		}
		if diff := cmp.Diff(sample.want, describe(h)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLogsAsPeopleKeepThem(t *testing.T) {
	decimal := regexp.MustCompile(`(\d)\.(\d+[^+\d])`)
	output := rapid.SampledFrom([]string{"", "[INFO] 12K->3K done]", "[main] started [", "Using cache", "\tat A.run(A.java:1)", "GC(x) Pause", "[GC (manual) skipped]", "[1 of 3]"})
	for name, sample := range samples() {
		rapid.Check(t, func(t *rapid.T) {
			log := rapid.SampledFrom([]string{"", "\ufeff", "4K(7424K), 0.0016 secs] 44K->39K(64768K), 0.0017 secs]", "ion Failure) 14M->10M(63M) 41.427ms"}).Draw(t, "start")
			comma, end := rapid.Bool().Draw(t, "comma"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
			stamp := rapid.SampledFrom([]string{"", "app_1  | "}).Draw(t, "stamp")
			for line := range strings.SplitSeq(sample.log, "\n") {
				if comma {
					line = decimal.ReplaceAllString(line, "$1,$2")
				}
				log += stamp + line + end + output.Draw(t, "output") + end
			}
			if h, err := read(log); err != nil || describe(h) != sample.want {
				t.Fatalf("%s: %v\n%s\n%s", name, err, log, describe(h))
			}
		})
	}
}

func TestWhatALogLacksIsSaid(t *testing.T) {
	const young = "[GC (Allocation Failure)  6563K->6400K(39936K), 0.0051046 secs]\n"
	for log, want := range map[string]struct {
		events int
		note   string
	}{
		young + young: {2, "no time stamps"},
		"9.000: " + young + "9.500: [GC (Allocation Failure) [DefNew: 63": {1, "truncated"},
		"9.000: " + young + "0.500: " + young + "0.700: " + young:         {2, "has 2 runs"},
	} {
		if h, err := read(log); err != nil || len(h.Events) != want.events || !strings.Contains(fmt.Sprint(h.Notes), want.note) {
			t.Errorf("%s: %+v, %v", log, h, err)
		}
	}
	if _, err := read("[0.016s][info][gc] Using Serial\n"); err == nil || !strings.Contains(err.Error(), "no collection") {
		t.Error(err)
	}
}

// endless repeats a text.
type endless string

func (e endless) Read(b []byte) (int, error) { return copy(b, e), nil }

func TestAnEndlessLogIsRefused(t *testing.T) {
	log := endless("[1.000s] GC(7) Pause Young (Allocation Failure) 60M->3M(63M) 1.000ms\n")
	if _, err := readUpTo(1000, input.Single(input.New("log", io.NopCloser(log)))); err == nil || !strings.Contains(err.Error(), "more than 1000 collections") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples() {
		f.Add(sample.log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		h, err := read(log)
		if err != nil {
			return
		}
		last := h.Start
		for _, e := range h.Events {
			if e.Time < last || e.Time > h.End || math.IsNaN(e.Pause) || min(e.Heap.Before, e.Heap.After, e.Old.After, e.Young.After) < 0 {
				t.Fatalf("%+v in %v to %v", e, h.Start, h.End)
			}
			last = e.Time
		}
	})
}
