package doctor

import (
	"context"
	"time"

	"govm/attach"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/dumps"
	"govm/tools/leaks"
)

// memoryEvidence is what is known of the heap's content.
type memoryEvidence struct {
	// Histograms are of the live objects, oldest first.
	Histograms []*pb.Histogram
	// Dumps have the oldest first. They stay open until the evidence is closed.
	Dumps []*dumps.Source
}

// moment is a place in the watch.
type moment int

const (
	firstLook moment = iota
	middleLook
	lastLook
)

// heapPatience allows for a large heap.
const heapPatience = time.Hour

// lookAtMemory is called before the watch, in its middle, and after it but before any profile, whose recorder would
// add to the heap.
func (w *watch) lookAtMemory(ctx context.Context, now moment) {
	if !w.heap {
		return
	}
	w.ask(ctx, request{what: "class histograms", stops: true, patience: heapPatience, run: w.takeHistogram})
	if now == lastLook {
		w.ask(ctx, request{what: "heap dump", stops: true, patience: heapPatience, run: w.takeHeapDump})
	}
}

func (w *watch) takeHistogram(ctx context.Context, jvm connect.JVM) error {
	histogram, err := jvm.Histogram(ctx, attach.HistogramOptions{Live: true})
	if err == nil {
		w.Memory.Histograms = append(w.Memory.Histograms, histogram)
	}
	return err
}

func (w *watch) takeHeapDump(ctx context.Context, jvm connect.JVM) error {
	dump, err := dumps.Take(ctx, jvm, nil)
	if err == nil {
		w.Memory.Dumps = append(w.Memory.Dumps, dump)
	}
	return err
}

// examineMemory adds the findings on memory, and what was checked.
func (r *Report) examineMemory() {
	memory := r.evidence.Memory
	if len(memory.Dumps) == 0 {
		return
	}
	known := leaks.Evidence{Histograms: memory.Histograms}
	if r.evidence.Last != nil {
		known.MaxHeap = uint64(r.evidence.Last.Heap.Max)
	}
	heap, err := memory.Dumps[len(memory.Dumps)-1].Heap(nil)
	if err == nil {
		r.heap, err = leaks.Analyze(heap, known, nil)
	}
	if err != nil {
		r.evidence.note("The heap dump was not analysed: %v.", err)
		return
	}
	r.checked("Heap: what holds it, and what grows")
	for _, suspect := range r.heap.Findings {
		r.Findings = append(r.Findings, suspect.Finding)
	}
}
