package view

import (
	pb "govm/proto/govmv1"
	"govm/tools/output"
)

type class struct {
	Class     string  `json:"class"`
	Module    *string `json:"module"`
	Instances uint64  `json:"instances"`
	Bytes     uint64  `json:"bytes"`
}

// Histogram has a row for each class.
func Histogram(histogram *pb.Histogram) Part {
	rows := make([]class, len(histogram.Rows))
	for i, row := range histogram.Rows {
		rows[i] = class{row.ClassName, output.Optional(row.Module), row.Instances, row.Bytes}
	}
	return List("classes", rows)
}

type area struct {
	Area string `json:"area"`
	// PartOf is a space's generation.
	PartOf   *string `json:"part_of"`
	Used     uint64  `json:"used_bytes"`
	Capacity uint64  `json:"capacity_bytes"`
	Max      *uint64 `json:"max_bytes"`
}

// Heap has a row for each generation, its spaces, and metaspace.
func Heap(heap *pb.HeapSummary) Part {
	var rows []area
	add := func(name, parent string, a *pb.HeapSummary_Area) {
		if a != nil {
			rows = append(rows, area{name, output.Optional(parent), a.Used, a.Capacity, output.Optional(a.Max)})
		}
	}
	for _, generation := range heap.Generations {
		add(generation.Name, "", generation)
		for _, space := range generation.Spaces {
			add(space.Name, generation.Name, space)
		}
	}
	add("metaspace", "", heap.Metaspace)
	add("class space", "metaspace", heap.ClassSpace)
	return List("areas", rows)
}
