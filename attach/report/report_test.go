package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"pgregory.net/rapid"

	"govm/attach/fakevm"
	pb "govm/proto/govmv1"
)

// readsBack also tries the text as an editor on Windows would save it.
func readsBack[M any](t rapid.TB, want M, text []byte, parse func(string) (M, error)) {
	t.Helper()
	for _, form := range []string{string(text), "\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n")} {
		got, err := parse(form)
		if diff := cmp.Diff(want, got, protocmp.Transform()); err != nil || diff != "" {
			t.Fatalf("%v\n%s\n%s", err, diff, text)
		}
	}
}

func className(t *rapid.T) string {
	return rapid.StringMatching(`\[?[a-zA-Zé$]{1,8}(\.[A-Z$]{1,5}){0,2}(/0x00ff)?`).Draw(t, "class")
}

func module(t *rapid.T) string {
	return rapid.SampledFrom([]string{"", "app", "java.base@17.0.1"}).Draw(t, "module")
}

func TestHistogramsReadBack(t *testing.T) {
	row := rapid.Custom(func(t *rapid.T) *pb.Histogram_Row {
		return &pb.Histogram_Row{
			ClassName: className(t),
			Module:    module(t),
			Instances: rapid.Uint64Max(1<<50).Draw(t, "n"),
			Bytes:     rapid.Uint64Max(1<<55).Draw(t, "bytes"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		histogram := &pb.Histogram{Rows: rapid.SliceOf(row).Draw(t, "rows")}
		readsBack(t, histogram, Histogram(histogram), ParseHistogram)
	})
}

func TestAHistogramWithLostRowsIsAnError(t *testing.T) {
	for _, text := range []string{"", "   1: 1 16  A\n", "   1: 1 16  A\nTotal 2 32\n"} {
		if got, err := ParseHistogram(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func TestPropertiesReadBack(t *testing.T) {
	entry := rapid.Custom(func(t *rapid.T) *pb.Properties_Entry {
		return &pb.Properties_Entry{Key: rapid.String().Draw(t, "key"), Value: rapid.String().Draw(t, "value")}
	})
	rapid.Check(t, func(t *rapid.T) {
		properties := &pb.Properties{Date: "today", Entries: rapid.SliceOf(entry).Draw(t, "entries")}
		readsBack(t, properties, Properties(properties), ParseProperties)
	})
}

func TestFlagsReadBack(t *testing.T) {
	flag := rapid.Custom(func(t *rapid.T) *pb.Flag {
		return &pb.Flag{
			Name: rapid.StringMatching(`[A-Z]\w{0,50}`).Draw(t, "name"),
			Type: "ccstr", Manageable: rapid.Bool().Draw(t, "manageable"),
			Value:  rapid.StringMatching(`([!-~]([ -~]{0,40}[!-~])?)?`).Draw(t, "value"),
			Origin: pb.Flag_Origin(rapid.IntRange(1, 7).Draw(t, "origin")),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		flags := rapid.SliceOfN(flag, 1, 5).Draw(t, "flags")
		readsBack(t, flags, FlagTable(flags), ParseFlagTable)
	})
}

func TestDeadlocks(t *testing.T) {
	thread := func(id int64, kind pb.Lock_Kind, wanted uint64, owner int64, held ...uint64) *pb.Thread {
		locks := []*pb.Lock{{Kind: kind, Object: &pb.Object{Address: wanted}, OwnerId: owner}}
		for _, address := range held {
			locks = append(locks, &pb.Lock{Kind: pb.Lock_LOCKED, Object: &pb.Object{Address: address}})
		}
		return &pb.Thread{Id: id, Frames: []*pb.Frame{{Locks: locks}}}
	}
	const enter, wait, park = pb.Lock_WAITING_TO_LOCK, pb.Lock_WAITING_ON, pb.Lock_PARKING
	for name, test := range map[string]struct {
		threads []*pb.Thread
		want    []int64
	}{
		"a victim is not in the cycle": {
			[]*pb.Thread{thread(1, enter, 10, 0), thread(2, enter, 11, 0, 10), thread(3, enter, 10, 0, 11)},
			[]int64{2, 3},
		},
		"monitor and synchronizer": {
			[]*pb.Thread{thread(1, enter, 10, 0), thread(2, park, 11, 1, 10)},
			[]int64{1, 2},
		},
		"wait releases the monitor": {[]*pb.Thread{thread(1, enter, 10, 0, 11), thread(2, wait, 10, 0, 10)}, nil},
		"a notified thread needs it": {
			[]*pb.Thread{thread(1, enter, 11, 0, 10), thread(2, pb.Lock_WAITING_TO_RELOCK, 10, 0, 10, 11)},
			[]int64{1, 2},
		},
		"parking needs no monitor": {[]*pb.Thread{thread(1, park, 10, 0, 10)}, nil},
	} {
		var got []int64
		for _, deadlock := range FindDeadlocks(test.threads) {
			got = append(got, deadlock.ThreadIds...)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}

func FuzzParsers(f *testing.F) {
	vm, err := fakevm.New()
	if err != nil {
		f.Fatal(err)
	}
	histogram, _ := vm.Histogram(true)
	heap, _ := vm.Heap()
	properties, _ := vm.Properties()
	for _, seed := range [][]byte{
		Histogram(histogram), HeapInfo(heap), Properties(properties), FlagTable(vm.Flags()), []byte("-XX:+A"),
	} {
		f.Add(string(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		rendersIfParsed(t, text, ParseHistogram, Histogram)
		rendersIfParsed(t, text, ParseHeapInfo, func(heap *pb.HeapSummary) []byte {
			return append(HeapInfo(heap), Heap(heap, nil, "")...)
		})
		rendersIfParsed(t, text, ParseProperties, Properties)
		rendersIfParsed(t, text, ParseClassLoaders, ClassLoaders)
		rendersIfParsed(t, text, ParseFlagTable, FlagTable)
		rendersIfParsed(t, text, ParseFlag, func(flag *pb.Flag) []byte { return []byte(Flag(flag)) })
	})
}

func rendersIfParsed[M any](t *testing.T, text string, parse func(string) (M, error), render func(M) []byte) {
	if message, err := parse(text); err == nil && len(render(message)) == 0 {
		t.Errorf("no text for %v", message)
	}
}
