// Package heapinfo puts a collector's sizes into the API's model, from which both GC.heap_info and the
// GC log print them.
package heapinfo

import (
	"govm/gc"
	pb "govm/proto/govmv1"
)

func area(name string, s gc.Space, spaces ...*pb.HeapSummary_Area) *pb.HeapSummary_Area {
	return &pb.HeapSummary_Area{
		Name: name, Used: uint64(s.Used), Capacity: uint64(s.Capacity), Max: uint64(s.MaxCapacity),
		Address: uint64(s.Start), Spaces: spaces,
	}
}

// Summary describes the heap of a resolved configuration. Addresses are distances from the heap's base.
func Summary(config *gc.Config, u gc.Usage, meta gc.MetaspaceUsage) *pb.HeapSummary {
	names, to := config.Describe(), u.Survivors[1-u.From]
	young := area(names.Young.Summary, u.Young(),
		area("eden", u.Eden), area("from", u.Survivors[u.From]), area("to", to))
	young.Max += uint64(to.MaxCapacity)
	old := area(names.Old.Summary, u.Old, area("the", u.Old))
	summary := &pb.HeapSummary{
		Collector: pb.HeapSummary_SERIAL, Generations: []*pb.HeapSummary_Area{young, old},
		Metaspace: area("", gc.Space{Used: meta.Used, Capacity: meta.Committed, MaxCapacity: meta.Reserved}),
		ClassSpace: area("", gc.Space{
			Used: meta.ClassUsed, Capacity: meta.ClassCommitted, MaxCapacity: meta.ClassReserved,
		}),
	}
	switch config.Collector {
	case gc.Parallel:
		summary.Collector, old.Spaces[0].Name = pb.HeapSummary_PARALLEL, "object"
	case gc.CMS: // free lists have no top
		summary.Collector, old.Spaces = pb.HeapSummary_CMS, nil
	case gc.G1: // the generations share one reservation
		summary.Collector, summary.RegionSize = pb.HeapSummary_G1, uint64(config.G1HeapRegionSize)
		young.Max = min(young.Max, uint64(u.Heap.MaxCapacity))
		old.Address = uint64(u.Heap.Start)
		old.Max = uint64(u.Heap.MaxCapacity)
		old.Capacity = uint64(u.Heap.Capacity) - young.Capacity
	case gc.Z:
		summary.Collector = pb.HeapSummary_Z
		summary.Generations = []*pb.HeapSummary_Area{area(names.Old.Summary, u.Heap)}
	default:
	}
	return summary
}
