package recorder

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"govm/internal/must"
	"govm/runtime/classfile"
	"govm/runtime/classfile/classtest"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/vmd/recorder/chunk"
)

func TestEveryNativeIsThere(t *testing.T) {
	const name = "jdk/jfr/internal/JVM"
	table, methods := make(env.Natives), make(env.Methods)
	New(Daemon{}).Register(table)
	table[name](methods)
	file := must.Get(classfile.Parse(must.Get(classtest.Image().Find("jdk.jfr", name+".class")), classfile.Options{}))
	for _, m := range file.Methods {
		_, found := methods[env.Signature{Name: m.Name, Descriptor: m.Descriptor}]
		isUnreachable := m.Name == "addStringConstant" // package loader turns its only caller off
		if m.Flags.Has(classfile.Native) && found == isUnreachable {
			t.Errorf("%s%s: found is %t", m.Name, m.Descriptor, found)
		}
	}
}

func TestThrottleKeepsTheRateAndTheWeight(t *testing.T) {
	const rate, seconds, size = 150, 200, 64
	for _, perSecond := range []int64{1000, 10_000} {
		th := throttle{interval: finestInterval}
		var kept, weight float64
		for i := range perSecond * seconds {
			a := event.Allocation{Size: size, Interval: finestInterval}
			if w := th.weigh(a, rate, i*int64(time.Second)/perSecond); w > 0 {
				kept++
				weight += float64(w)
			}
		}
		if got := kept / seconds; got < rate*0.7 || got > rate*1.1 {
			t.Errorf("of %d samples a second, %.0f are kept", perSecond, got)
		}
		if share := weight / float64(perSecond*seconds*finestInterval); math.Abs(share-1) > 0.08 {
			t.Errorf("at %d samples a second, the weights are %.2f of the bytes", perSecond, share)
		}
	}
}

func TestMemoryKeepsTheLatestEvents(t *testing.T) {
	r := New(Daemon{})
	r.buffer.limit, r.buffer.segmentSize = 64<<10, 8<<10
	for range 10_000 {
		r.commit(new(chunk.Record).Text(strings.Repeat("x", 100)))
	}
	b := &r.buffer
	if b.fullSize > b.limit || b.fullSize < b.limit*3/4 || b.full[len(b.full)-1].Number+1 < b.segments || b.lost != 0 {
		t.Errorf("%d bytes in %d segments are kept, and %d lost", b.fullSize, len(b.full), b.lost)
	}
}

func TestSplitOptions(t *testing.T) {
	got := splitOptions(`repository="a, b",,stackdepth='1"'`, ',')
	if want := []string{"repository=a, b", `stackdepth=1"`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzSplitOptions(f *testing.F) {
	f.Add(`a="b c" d='`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, option := range splitOptions(text, ' ') {
			if option == "" || !strings.ContainsAny(text, `"'`) && strings.Contains(option, " ") {
				t.Errorf("%q has the option %q", text, option)
			}
		}
	})
}
