package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pb "govm/proto/govmv1"
)

// heapLine is the words of a line of GC.heap_info.
type heapLine []string

// beside returns the size that stands at a distance from a word, or 0.
func (l heapLine) beside(word string, distance int) uint64 {
	i := slices.Index(l, word)
	if i < 0 || i+distance < 0 || i+distance >= len(l) {
		return 0
	}
	return ParseSize(l[i+distance])
}

func (l heapLine) after(word string) uint64 { return l.beside(word, 1) }

func (l heapLine) addresses() (all []uint64) {
	for _, word := range l {
		if address, err := strconv.ParseUint(word, 0, 64); err == nil && strings.HasPrefix(word, "0x") {
			all = append(all, address)
		}
	}
	return all
}

// ParseHeapInfo reads GC.heap_info. Sizes that the text has only in kilobytes or megabytes are rounded.
func ParseHeapInfo(text string) (*pb.HeapSummary, error) {
	heap := &pb.HeapSummary{}
	for line := range Lines(text) {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" ,[]()", r) })
		if len(words) > 2 {
			readHeapLine(heap, words)
		}
	}
	if heap.Generations == nil {
		return nil, fmt.Errorf("not a known description of a heap: %s", Excerpt(text))
	}
	return heap, nil
}

func readHeapLine(heap *pb.HeapSummary, l heapLine) {
	metadata := &pb.HeapSummary_Area{Used: l.after("used"), Capacity: l.after("committed"), Max: l.after("reserved")}
	switch last := len(heap.Generations) - 1; {
	case l[0] == "Metaspace":
		heap.Metaspace = metadata
	case l[0] == "class":
		heap.ClassSpace = metadata
	case l[0] == "ZHeap":
		heap.Collector = pb.HeapSummary_Z
		heap.Generations = append(heap.Generations, &pb.HeapSummary_Area{
			Name: l[0], Used: l.after("used"), Capacity: l.after("capacity"), Max: l.beside("max", 2),
		})
	case l[1] == "max":
		heap.Collector = pb.HeapSummary_SHENANDOAH
		heap.Generations = append(heap.Generations, &pb.HeapSummary_Area{
			Name: "Shenandoah Heap", Used: l.beside("used", -1), Capacity: l.beside("committed", -1),
			Max: l.beside("max", -1),
		})
	case l[0] == "-" && heap.Collector == pb.HeapSummary_SHENANDOAH && len(l.addresses()) == 2: // its reserved region
		heap.Generations[last].Address = l.addresses()[0]
	case slices.Contains(l, "total") && slices.Contains(l, "used"):
		readGeneration(heap, l)
	case l[0] == "region" && last >= 0:
		whole := heap.Generations[last]
		young, survivors := l.after("young"), l.after("survivors")
		heap.RegionSize = l.after("size")
		// The text counts whole regions, of which the newest is only partly used.
		eden := min(young-min(survivors, young), whole.Used-min(survivors, whole.Used))
		whole.Spaces = []*pb.HeapSummary_Area{
			{Name: "eden", Used: eden, Capacity: young - min(survivors, young)},
			{Name: "from", Used: survivors, Capacity: survivors},
		}
	case l[1] == "space" && last >= 0:
		if a := l.addresses(); len(a) >= 3 {
			space := &pb.HeapSummary_Area{Name: l[0], Address: a[0], Used: a[1] - a[0], Capacity: a[len(a)-1] - a[0]}
			heap.Generations[last].Spaces = append(heap.Generations[last].Spaces, space)
		}
	}
}

func readGeneration(heap *pb.HeapSummary, l heapLine) {
	g := &pb.HeapSummary_Area{
		Name: strings.Join(l[:slices.Index(l, "total")], " "),
		Used: l.after("used"), Capacity: cmp.Or(l.after("committed"), l.after("total")),
	}
	if a := l.addresses(); len(a) > 0 {
		g.Address, g.Max = a[0], a[len(a)-1]-a[0]
	}
	heap.Generations = append(heap.Generations, g)
	switch g.Name {
	case "tenured generation", "Tenured":
		heap.Collector = pb.HeapSummary_SERIAL
	case "PSYoungGen":
		heap.Collector = pb.HeapSummary_PARALLEL
	case "concurrent mark-sweep generation":
		heap.Collector = pb.HeapSummary_CMS
	case "garbage-first heap":
		heap.Collector = pb.HeapSummary_G1
	}
}
