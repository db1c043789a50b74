package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	pb "govm/proto/govmv1"
)

// Heap renders what jmap -heap printed in JDK 8, less the lines about its debugger.
func Heap(heap *pb.HeapSummary, flags []*pb.Flag, vmVersion string) []byte {
	values := make(map[string]string, len(flags))
	for _, flag := range flags {
		values[flag.Name] = flag.Value
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "JVM version is %s\n\n", vmVersion)
	if values["UseTLAB"] == "true" {
		b.WriteString("using thread-local object allocation.\n")
	}
	fmt.Fprintf(&b, "%s\n\nHeap Configuration:\n", collectorTitle(heap.Collector, values["ParallelGCThreads"]))
	for name := range strings.FieldsSeq(`
			MinHeapFreeRatio MaxHeapFreeRatio MaxHeapSize NewSize MaxNewSize OldSize NewRatio SurvivorRatio
			MetaspaceSize CompressedClassSpaceSize MaxMetaspaceSize G1HeapRegionSize`) {
		value, exists := values[name]
		if size, err := strconv.ParseUint(value, 10, 64); err == nil && strings.HasSuffix(name, "Size") {
			value = megabytes(size)
		}
		if exists {
			fmt.Fprintf(&b, "   %-24s = %s\n", name, value)
		}
	}
	b.WriteString("\nHeap Usage:\n")
	if heap.Collector == pb.HeapSummary_G1 {
		writeG1Usage(&b, heap)
		return b.Bytes()
	}
	for i, generation := range heap.Generations {
		young, parallel := i == 0 && len(heap.Generations) > 1, heap.Collector == pb.HeapSummary_PARALLEL
		switch {
		case young && parallel:
			b.WriteString("PS Young Generation\n")
		case young:
			writeUsage(&b, "New Generation (Eden + 1 Survivor Space):", generation, 0)
		case parallel:
			writeUsage(&b, "PS Old Generation", generation, 0)
		case heap.Collector == pb.HeapSummary_SERIAL:
			writeUsage(&b, "tenured generation:", generation, 0)
		default:
			writeUsage(&b, generation.Name+":", generation, 0)
		}
		for _, space := range generation.Spaces {
			if young && space.Name != "" {
				writeUsage(&b, strings.ToUpper(space.Name[:1])+space.Name[1:]+" Space:", space, 0)
			}
		}
	}
	return b.Bytes()
}

func collectorTitle(collector pb.HeapSummary_Collector, threads string) string {
	with := ""
	if threads != "" {
		with = " with " + threads + " thread(s)"
	}
	switch collector {
	case pb.HeapSummary_SERIAL:
		return "Mark Sweep Compact GC"
	case pb.HeapSummary_PARALLEL:
		return "Parallel GC" + with
	case pb.HeapSummary_CMS:
		return "Concurrent Mark-Sweep GC"
	case pb.HeapSummary_G1:
		return "Garbage-First (G1) GC" + with
	case pb.HeapSummary_Z:
		return "ZGC" + with
	case pb.HeapSummary_SHENANDOAH:
		return "Shenandoah GC" + with
	default:
		return "Unknown GC"
	}
}

func writeG1Usage(b *bytes.Buffer, heap *pb.HeapSummary) {
	whole := wholeHeap(heap)
	writeUsage(b, "G1 Heap:", &pb.HeapSummary_Area{Used: whole.Used, Capacity: whole.Max}, heap.RegionSize)
	eden, survivor := &pb.HeapSummary_Area{}, &pb.HeapSummary_Area{}
	for _, generation := range heap.Generations {
		for _, space := range generation.Spaces {
			switch space.Name {
			case "eden":
				eden = space
			case "from", "to":
				survivor.Used, survivor.Capacity = survivor.Used+space.Used, survivor.Capacity+space.Capacity
			}
		}
	}
	writeUsage(b, "G1 Young Generation:\nEden Space:", eden, heap.RegionSize)
	writeUsage(b, "Survivor Space:", survivor, heap.RegionSize)
	writeUsage(b, "G1 Old Generation:", &pb.HeapSummary_Area{
		Used:     whole.Used - min(eden.Used+survivor.Used, whole.Used),
		Capacity: whole.Capacity - min(eden.Capacity+survivor.Capacity, whole.Capacity),
	}, heap.RegionSize)
}

func writeUsage(b *bytes.Buffer, title string, area *pb.HeapSummary_Area, regionSize uint64) {
	fmt.Fprintln(b, title)
	if regionSize > 0 {
		fmt.Fprintf(b, "   regions  = %d\n", area.Capacity/regionSize)
	}
	fmt.Fprintf(b, "   capacity = %s\n   used     = %s\n   free     = %s\n   %s%% used\n", megabytes(area.Capacity),
		megabytes(area.Used), megabytes(area.Capacity-min(area.Used, area.Capacity)), javaDouble(percent(area)))
}

func megabytes(size uint64) string {
	if size >= 1<<63 { // no limit
		return fmt.Sprintf("%d MB", size>>20)
	}
	return fmt.Sprintf("%d (%sMB)", size, javaDouble(float64(size)/(1<<20)))
}

func javaDouble(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
