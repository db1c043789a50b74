package doctor

import (
	"context"
	"maps"
	"slices"
	"time"

	"govm/attach"
	"govm/attach/resident"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/dumps"
	"govm/tools/finding"
	"govm/tools/footprint"
	"govm/tools/leaks"
	"govm/tools/objects"
	"govm/tools/vitals"
	"govm/tools/waits"
)

// memoryEvidence is what is known of the process's memory and of the heap's content.
type memoryEvidence struct {
	// Looks and Histograms have the oldest first. The histograms are of the live objects.
	Looks      []footprint.Look
	Histograms []*pb.Histogram
	// Uncollected counts the garbage too, at the end of the watch.
	Uncollected *pb.Histogram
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
	var look footprint.Look
	// The descriptors come first, since a collection closes the forgotten ones.
	if err := look.ReadDescriptors(w.jvm.Process); err != nil && !w.hasEnded() {
		w.note("No descriptors: %v.", err)
	}
	if now == lastLook && (w.heap || w.wantsCensus()) {
		w.ask(ctx, request{what: "class histograms", stops: true, patience: heapPatience, run: w.takeCensus})
	}
	if w.heap {
		w.ask(ctx, request{what: "class histograms", stops: true, patience: heapPatience, run: w.takeHistogram})
	}
	w.ask(ctx, request{what: "split of the resident memory", run: look.ReadMemory})
	w.Memory.Looks = append(w.Memory.Looks, look)
	if w.heap && (now == lastLook || now == firstLook && w.hasSmallHeap()) {
		isTaken := w.ask(ctx, request{what: "heap dump", stops: true, patience: heapPatience, run: w.takeHeapDump})
		w.Partial = w.Partial || !isTaken && now == lastLook
	}
}

// glanceAtHeap comes between the looks, at uneven distances, so that a batch that is filled and flushed in time with
// them does not seem to grow.
func (w *watch) glanceAtHeap(ctx context.Context) {
	if w.hasSmallHeap() {
		w.ask(ctx, request{what: "class histograms", stops: true, patience: heapPatience, run: w.takeHistogram})
	}
}

// hasSmallHeap allows more collections, and a second dump. That shows each holder's own growth, where histograms show
// only that of classes.
func (w *watch) hasSmallHeap() bool {
	const mostBytes, mostObjects = 128 << 20, 2_000_000
	if len(w.Memory.Histograms) == 0 {
		return false
	}
	var bytes, objects uint64
	for _, row := range w.Memory.Histograms[0].Rows {
		bytes, objects = bytes+row.Bytes, objects+row.Instances
	}
	return bytes <= mostBytes && objects <= mostObjects
}

// wantsCensus allows a walk of the heap without -heap, if the heap is in danger and the walk is short.
func (w *watch) wantsCensus() bool {
	const largestWalked = 512 << 20
	_, isSuspect := w.heapRise()
	return isSuspect && w.Last.Heap.Used <= largestWalked
}

// heapRise suspects a steep rise, unless the old generation has been collected: then it may well be a sawtooth.
func (e *Evidence) heapRise() (rise *footprint.Rise, isSuspect bool) {
	if e.Collections == nil || e.Last == nil {
		return nil, false
	}
	rise = footprint.RiseOf(e.Collections, e.Last.Heap.Max)
	collectsOld := func(c vitals.Collector) bool { return c.Kind != "young" && c.Count > 0 }
	return rise, rise != nil && rise.IsSteep() && !slices.ContainsFunc(e.Last.Collectors, collectsOld)
}

func (w *watch) takeCensus(ctx context.Context, jvm connect.JVM) (err error) {
	w.Memory.Uncollected, err = jvm.Histogram(ctx, attach.HistogramOptions{})
	return err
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
	r.dropInducedFindings()
	heap := r.analyzeHeap()
	if e := r.evidence; heap != nil && e.Threads != nil && e.Watched > 0 { // else they may be of different times
		e.Threads.Objects = waits.Of(heap)
	}
	r.examineDescriptors(heap)
	if r.heap == nil {
		r.examineRise()
	} else {
		r.checked("Heap: what holds it and what grows; class loaders, direct buffers and zlib streams")
		r.Findings = append(r.Findings, r.heap.Plain()...)
		r.evidence.Notes = append(r.evidence.Notes, r.heap.Filling()...)
	}
	r.examineResident()
}

// dropInducedFindings removes what the tool's own full collections bring about: they promote all that is alive, and
// may shrink the young generation.
func (r *Report) dropInducedFindings() {
	isInduced := func(f finding.Finding) bool { return f.Kind == "early_promotion" }
	if r.evidence.Watched > 0 && len(r.evidence.Memory.Histograms) > 0 && slices.ContainsFunc(r.Findings, isInduced) {
		r.Findings = slices.DeleteFunc(r.Findings, isInduced)
		r.evidence.note("Short-lived objects were promoted, which -heap itself can cause: judge that without it.")
	}
}

// analyzeHeap is nil without a dump that can be read.
func (r *Report) analyzeHeap() *objects.Heap {
	memory := r.evidence.Memory
	if len(memory.Dumps) == 0 {
		return nil
	}
	known := leaks.Evidence{Histograms: memory.Histograms, Uncollected: memory.Uncollected}
	if r.evidence.Last != nil {
		known.MaxHeap = uint64(r.evidence.Last.Heap.Max)
	}
	if len(memory.Dumps) > 1 {
		known.Earlier = r.analyzeEarlier(memory.Dumps[0])
	}
	heap, err := memory.Dumps[len(memory.Dumps)-1].Heap(nil)
	if err == nil {
		r.heap, err = leaks.Analyze(heap, known, nil)
	}
	if err != nil {
		r.heap, r.evidence.Partial = nil, true
		r.evidence.note("The heap dump was not analysed: %v.", err)
		return nil
	}
	if r.heap.Incomplete != nil {
		r.evidence.note("%s", r.heap.Caveat())
	}
	return heap
}

func (r *Report) analyzeEarlier(dump *dumps.Source) (earlier *leaks.Report) {
	heap, err := dump.Heap(nil)
	if err == nil {
		earlier, err = leaks.Analyze(heap, leaks.Evidence{Baseline: true}, nil)
	}
	if err != nil || earlier.Incomplete != nil { // all that it lacks would seem to be growth
		r.evidence.note("The earlier heap dump, %s, could not be read in full, and was left out.", dump.Name())
		return nil
	}
	return earlier
}

func (r *Report) examineDescriptors(heap *objects.Heap) {
	looks := r.evidence.Memory.Looks
	if len(looks) == 0 || looks[len(looks)-1].Descriptors == nil {
		return
	}
	var holderOf func([]int) string
	if heap != nil {
		holderOf = func(numbers []int) string { return leaks.DescriptorHolder(heap, numbers) }
	}
	last := looks[len(looks)-1]
	r.checked("Descriptors: %d of %d are open", len(last.Descriptors), last.DescriptorLimit)
	r.Findings = append(r.Findings, footprint.DescriptorFindings(looks, holderOf)...)
}

// outgoingConnections counts those that were not accepted on a port of the process. It is nil without descriptors.
func (m *memoryEvidence) outgoingConnections() *int {
	if len(m.Looks) == 0 || m.Looks[len(m.Looks)-1].Descriptors == nil {
		return nil
	}
	listens, byPort := map[uint16]bool{}, map[uint16]int{}
	for _, descriptor := range m.Looks[len(m.Looks)-1].Descriptors {
		if c := descriptor.Connection; c != nil {
			listens[c.Local.Port()] = listens[c.Local.Port()] || c.Listens
			byPort[c.Local.Port()]++
		}
	}
	outgoing := 0
	for port, count := range byPort {
		if !listens[port] {
			outgoing += count
		}
	}
	return &outgoing
}

// examineRise says what can be said of the heap without a dump.
func (r *Report) examineRise() {
	e := r.evidence
	isLeak := func(f finding.Finding) bool { return f.Kind == "leak" }
	switch rise, isSuspect := e.heapRise(); {
	case slices.ContainsFunc(r.Findings, isLeak) || e.Watched == 0 || len(e.Memory.Histograms) > 0:
	case isSuspect:
		r.Findings = append(r.Findings, rise.Finding(e.Memory.Uncollected))
	case rise != nil:
		e.note("%s Only a full collection tells a leak from garbage: run gojdoctor -heap.", rise)
	default:
		e.note("A slow leak in the heap, or one of class loaders, shows only with -heap.")
	}
}

func (r *Report) examineResident() {
	looks := slices.DeleteFunc(slices.Clone(r.evidence.Memory.Looks), func(l footprint.Look) bool {
		return l.Memory == nil
	})
	if len(looks) == 0 {
		return
	}
	last := looks[len(looks)-1]
	var owned *footprint.Owned
	if r.heap != nil {
		owned = &footprint.Owned{Size: r.heap.DirectBytes + r.heap.ZlibBytes, Growth: r.heap.NativeGrowth()}
		if _, isApart := last.Memory[resident.Direct]; !isApart { // HotSpot tells it only through the dump
			direct := resident.Size{Reserved: r.heap.DirectBytes, Resident: r.heap.DirectBytes}
			last.Memory = maps.Clone(last.Memory)
			last.Memory.Claim(resident.Direct, direct)
		}
	}
	r.Memory = last.Report()
	r.checked("Resident memory: %s", last.Summary())
	r.Findings = append(r.Findings, footprint.MemoryFindings(looks, owned)...)
}
