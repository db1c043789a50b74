package leaks

import (
	"testing"

	"google.golang.org/protobuf/proto"

	"govm/internal/must"
	pb "govm/proto/govmv1"
	"govm/tools/dumps"
	"govm/tools/finding"
	"govm/tools/footprint"
)

func TestResidentMemoryAndDescriptors(t *testing.T) {
	onBoth(t, func(t *testing.T, vm string) {
		pid, _ := start(t, vm, "Holders cache direct files")
		report := gojmap(t, "-resident", pid, "-format=json")
		matches(t, report, `18[01] descriptors are open for the one file /dev/null`) // standard error may be one
		sizes := map[string]uint64{}
		for _, share := range decode[footprint.Report](report).Parts {
			if share.Resident != nil {
				sizes[share.Part] = *share.Resident
			}
		}
		const cached, direct = 9000 * 1000, 300 << 16
		if sizes["heap"] < cached || sizes["direct"]+sizes["c_heap"] < direct/2 || sizes["stacks"] == 0 ||
			sizes["metadata"] == 0 || sizes["mapped"] == 0 || vm != java && sizes["direct"] < direct {
			t.Errorf("the parts are %v", sizes)
		}

		source := must.Get(dumps.Open(dumpOf(t, pid, "")))
		defer source.Close()
		heap := must.Get(source.Heap(nil))
		numbers := make([]int, 200)
		for i := range numbers {
			numbers[i] = i
		}
		matches(t, DescriptorHolder(heap, numbers), `^the field Holders\$Service.files`)

		live := heap.LiveHistogram()
		later := proto.CloneOf(live) // another holder has gained arrays
		later.Rows = append(later.Rows, &pb.Histogram_Row{ClassName: "[B", Instances: 1000, Bytes: 1 << 20})
		for dead, want := range map[uint64]Verdict{0: Unbounded, 500: Steady} {
			all := proto.CloneOf(later)
			garbage := &pb.Histogram_Row{ClassName: "Holders$Order", Instances: dead, Bytes: 24 * dead}
			all.Rows = append(all.Rows, garbage)
			r := must.Get(Analyze(heap, Evidence{Histograms: []*pb.Histogram{live, later}, Uncollected: all}, nil))
			cache, _ := r.find(&Suspect{Finding: finding.Finding{Kind: kindStatic}, Holder: "Holders.CACHE"})
			if cache.Verdict != want || r.DirectBytes < direct {
				t.Errorf("%d dead entries: %q; %d direct bytes", dead, cache.Verdict, r.DirectBytes)
			}
		}
	})
}
