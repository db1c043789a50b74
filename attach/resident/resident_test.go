package resident

import (
	"maps"
	"strings"
	"testing"

	"govm/internal/must"
)

const smaps = `f0000000-f8000000 rw-p 00000000 00:00 0
Rss:  4096 kB
VmFlags: rd wr
7f0000000000-7f0003ff0000 rw-p 00000000 00:00 0
Rss:   900 kB
7f0003ff0000-7f0004000000 ---p 00000000 00:00 0
7f0004000000-7f0004100000 rw-p 00000000 00:00 0
Rss:   100 kB
7f0010000000-7f0010004000 ---p 00000000 00:00 0
7f0010004000-7f0010100000 rw-p 00000000 00:00 0
Rss:    80 kB
7f0020000000-7f0020100000 rwxp 00000000 00:00 0
Rss:    64 kB
7f0030000000-7f0030100000 r--s 00000000 fe:00 7    /data/my index
Rss:    32 kB
Pss:    16 kB
7f0040000000-7f0040100000 rw-s 00000000 00:01 9    /memfd:java_heap (deleted)
Rss:    30 kB
Pss:    10 kB
7f0050000000-7f0050100000 rw-p 00000000 00:00 0
Rss:     8 kB
`

func example() Usage {
	usage := Split(smaps, Layout{Ranges: []Range{{Heap, 0xf0000000, 0xf4000000}}, Stacks: []uint64{0x7f00500ffff0}})
	usage.Claim(Metadata, Size{1 << 20, 48 << 10})
	return usage
}

func TestSplit(t *testing.T) {
	got := map[Part]uint64{}
	for part, size := range example() {
		got[part] = size.Resident >> 10
	}
	want := map[Part]uint64{Heap: 2048 + 10, Metadata: 48, Code: 64, Stacks: 80 + 8, Mapped: 32, CHeap: 3000}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTextIsReadBack(t *testing.T) {
	usage := example()
	if got := must.Get(Parse(string(must.Get(usage.Text("kb", nil))))); !maps.Equal(got, usage) {
		t.Errorf("got %v, want %v", got, usage)
	}
	usage.Claim(Metadata, Size{Resident: 2 << 20})
	if text := string(must.Get(usage.Text("MB", example()))); !strings.Contains(text, "committed=2MB +2MB)") {
		t.Errorf("no change in:\n%s", text)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(smaps)
	f.Add(string(must.Get(example().Text("KB", nil))))
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Parse(text)
		layout := Layout{Ranges: []Range{{Heap, 0xf0000000, 0xf4000000}}}
		if with, without := Split(text, layout).Total(), Split(text, Layout{}).Total(); with != without {
			t.Errorf("a range changed the total from %v to %v", without, with)
		}
	})
}
