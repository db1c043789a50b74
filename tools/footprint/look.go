// Package footprint judges what a JVM takes of its machine without a look at its objects: resident memory against the
// container's limit, descriptors, and a heap that keeps filling.
package footprint

import (
	"context"
	"errors"
	"os"
	"strconv"

	"govm/attach/discover"
	"govm/attach/resident"
	"govm/internal/limits"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/vitals"
)

// Look is a process at one moment. Any part may be missing.
type Look struct {
	Memory  resident.Usage
	MaxHeap uint64
	// Limit is the container's, or 0. Charged is what all its processes take of that, without the file cache.
	Limit, Charged uint64

	Descriptors     []discover.Descriptor
	DescriptorLimit int
}

var errRemote = errors.New("only a VM on this machine shows that")

// ReadDescriptors asks the VM nothing.
func (l *Look) ReadDescriptors(process *discover.Process) (err error) {
	if process.Host != "" {
		return errRemote
	}
	l.DescriptorLimit = process.DescriptorLimit()
	l.Descriptors, err = process.Descriptors()
	return err
}

// ReadMemory needs no flag in the VM, and no collection.
func (l *Look) ReadMemory(ctx context.Context, jvm connect.JVM) error {
	if jvm.Process.Host != "" {
		return errRemote
	}
	l.Charged, l.Limit = limits.CgroupsOf(os.DirFS("/"), strconv.Itoa(jvm.PID)).MemoryUse()
	heap, err := jvm.Heap(ctx)
	if err != nil {
		return err
	}
	l.MaxHeap = 0
	for _, generation := range heap.Generations {
		l.MaxHeap += generation.Max
	}
	if jvm.Process.Kind == discover.Govmd {
		text, err := jvm.Answer(ctx, "VM.native_memory summary")
		if err == nil {
			l.Memory, err = resident.Parse(text)
		}
		return err
	}
	smaps, err := jvm.Process.MemoryMap()
	if err == nil {
		l.Memory = splitHotSpot(smaps, heap, metaspaceOf(jvm.Process, heap))
	}
	return err
}

// metaspaceOf falls back on the counter, which is as of the last collection: JDK 25 has no metaspace in GC.heap_info.
func metaspaceOf(process *discover.Process, heap *pb.HeapSummary) resident.Size {
	if area := heap.Metaspace; area != nil {
		return resident.Size{Reserved: area.Max, Resident: area.Capacity}
	}
	sample, _ := process.Counters()
	for _, space := range vitals.Of(sample).NonHeap {
		if space.Name == "metaspace" {
			return resident.Size{Reserved: uint64(space.Max), Resident: uint64(space.Committed)}
		}
	}
	return resident.Size{}
}

func splitHotSpot(smaps string, heap *pb.HeapSummary, metaspace resident.Size) resident.Usage {
	var layout resident.Layout
	for _, g := range heap.Generations {
		if g.Address != 0 {
			place := resident.Range{Part: resident.Heap, Start: g.Address, End: g.Address + g.Max}
			layout.Ranges = append(layout.Ranges, place)
		}
	}
	usage := resident.Split(smaps, layout)
	usage.Claim(resident.Metadata, metaspace)
	return usage
}
