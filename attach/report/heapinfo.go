package report

import (
	"bytes"
	"fmt"

	pb "govm/proto/govmv1"
)

// HeapInfo renders GC.heap_info, in the form that HotSpot uses for the same collector.
func HeapInfo(heap *pb.HeapSummary) []byte { return heapInfo(heap, false) }

// HeapInfo8 is HeapInfo as JDK 8's GC log has it.
func HeapInfo8(heap *pb.HeapSummary) []byte { return heapInfo(heap, true) }

func heapInfo(heap *pb.HeapSummary, jdk8 bool) []byte {
	var b bytes.Buffer
	switch heap.Collector {
	case pb.HeapSummary_G1:
		writeRegions(&b, heap, jdk8)
	case pb.HeapSummary_Z:
		whole := wholeHeap(heap)
		fmt.Fprintf(&b, " ZHeap           used %dM, capacity %dM, max capacity %dM\n",
			whole.Used>>20, whole.Capacity>>20, whole.Max>>20)
	default:
		for _, generation := range heap.Generations {
			writeGeneration(&b, generation, heap.Collector == pb.HeapSummary_PARALLEL)
		}
	}
	writeMetadata(&b, " Metaspace      ", heap.Metaspace, jdk8)
	writeMetadata(&b, "  class space   ", heap.ClassSpace, jdk8)
	return b.Bytes()
}

func writeGeneration(b *bytes.Buffer, g *pb.HeapSummary_Area, parallel bool) {
	head, row := " %-20s", "  %4s space %dK, %3d%% used [0x%016x, 0x%016x, 0x%016x)\n"
	if parallel {
		head, row = " %-15s", "  %4s space %dK, %d%% used [0x%016x,0x%016x,0x%016x)\n"
	}
	end := g.Address + g.Capacity
	for _, space := range g.Spaces {
		end = max(end, space.Address+space.Capacity)
	}
	fmt.Fprintf(b, head+" total %dK, used %dK [0x%016x, 0x%016x, 0x%016x)\n",
		g.Name, g.Capacity>>10, g.Used>>10, g.Address, end, g.Address+g.Max)
	for _, s := range g.Spaces {
		name := s.Name
		if name == "to" {
			name = "to  "
		}
		fmt.Fprintf(b, row, name, s.Capacity>>10, int(percent(s)), s.Address, s.Address+s.Used, s.Address+s.Capacity)
	}
}

func writeRegions(b *bytes.Buffer, heap *pb.HeapSummary, jdk8 bool) {
	whole, size := wholeHeap(heap), max(heap.RegionSize, 1)
	var young, survivors uint64
	for _, generation := range heap.Generations {
		for _, space := range generation.Spaces {
			regions := (space.Used + size - 1) / size
			switch space.Name {
			case "eden":
				young += regions
			case "from", "to":
				young, survivors = young+regions, survivors+regions
			}
		}
	}
	fmt.Fprintf(b, " garbage-first heap   total %dK, used %dK [0x%016x, ",
		whole.Capacity>>10, whole.Used>>10, whole.Address)
	if jdk8 {
		fmt.Fprintf(b, "0x%016x, ", whole.Address+whole.Capacity)
	}
	fmt.Fprintf(b, "0x%016x)\n", whole.Address+whole.Max)
	fmt.Fprintf(b, "  region size %dK, %d young (%dK), %d survivors (%dK)\n",
		size>>10, young, young*size>>10, survivors, survivors*size>>10)
}

// wholeHeap adds up generations that share one reservation.
func wholeHeap(heap *pb.HeapSummary) *pb.HeapSummary_Area {
	whole := &pb.HeapSummary_Area{}
	for _, g := range heap.Generations {
		whole.Used, whole.Capacity = whole.Used+g.Used, whole.Capacity+g.Capacity
		whole.Max, whole.Address = max(whole.Max, g.Max), g.Address
	}
	return whole
}

func writeMetadata(b *bytes.Buffer, title string, area *pb.HeapSummary_Area, jdk8 bool) {
	if area == nil {
		return
	}
	fmt.Fprintf(b, "%s used %dK, ", title, area.Used>>10)
	if jdk8 {
		fmt.Fprintf(b, "capacity %dK, ", area.Capacity>>10)
	}
	fmt.Fprintf(b, "committed %dK, reserved %dK\n", area.Capacity>>10, area.Max>>10)
}

func percent(area *pb.HeapSummary_Area) float64 {
	if area.Capacity == 0 {
		return 0
	}
	return float64(area.Used) * 100 / float64(area.Capacity)
}
