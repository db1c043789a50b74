package trace

import (
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// stripeSize is how much heap a worker claims at a time when it looks for dirty cards.
const stripeSize = 256 << 10

// Evacuation describes one copying collection.
type Evacuation struct {
	// Survivor receives the objects younger than Threshold while it has space, and Old the others,
	// whose starts are recorded.
	Survivor, Old space.Allocator
	Threshold     int
	// BufferSize is how much a worker takes from either at a time.
	BufferSize uintptr
	// Carded are the spans outside the collected zones whose dirty cards are roots. Each starts at a card's start.
	// Their cards are cleaned, and dirtied again where a slot names a Remembered zone.
	Carded []heap.Span
	// FillsCarded says that Old allocates inside those spans. All their cards are then scanned before the first
	// copy, so that no worker walks what another is filling.
	FillsCarded bool
	// HeadStart is how many bytes the first worker copies before it calls the others. Alone it needs no atomic
	// operation, and a short pause never waits for a helper that has lost its processor.
	HeadStart uintptr
	Soft      SoftPolicy
}

// HeadStart returns the head start for an evacuation that has so many dirty cards to scan.
func HeadStart(dirtyCards int) uintptr {
	const fewCards, headStart = 2 << 10, 2 << 20 // each takes a millisecond at most
	if dirtyCards < fewCards {
		return headStart
	}
	return 0
}

// BufferSize returns the size of buffers that lets the workers share a survivor space with little waste.
func BufferSize(survivorCapacity uintptr, workers int) uintptr {
	const smallest, largest, perWorker = 1 << 10, 64 << 10, 32
	return min(max(survivorCapacity/uintptr(workers*perWorker)&^7, smallest), largest)
}

// Evacuated is the outcome of an evacuation.
type Evacuated struct {
	// Ages are those of the objects that went to Survivor, and Found those that all objects had before.
	Ages, Found gc.Ages
	// RootTime is how long the strong and the weak roots took.
	RootTime time.Duration
	// Promoted bytes went to Old. Retained bytes found no space, and stay where they were.
	Promoted, Retained uintptr
	References         gc.ReferenceCounts
	// Alone says that one worker did it all.
	Alone bool
}

// Evacuator copies the live objects out of the Collected zones while the world is stopped.
//
// A copied object's mark word holds its new address; workers race for an object with
// a compare-and-swap there. An object for which there is no space is forwarded to itself, so the trace always
// finishes and leaves every reachable slot right.
type Evacuator struct {
	weakness
	// Zones is the caller's to set, before a run and as its allocators open new regions.
	Zones *space.Zones

	plan     Evacuation
	gang     *work.Gang
	queues   work.Queues
	copiers  []*copier
	copyRoot gc.RootVisitor
	// rootsDone turns later runs of the gang into plain drains.
	rootsDone bool
	rootTime  time.Duration

	stripes                work.Stack // pairs of start and end
	nextStripe, doneStripe atomic.Int64
}

// NewEvacuator returns an evacuator that runs on the gang.
func NewEvacuator(host gc.Host, gang *work.Gang) *Evacuator {
	e := &Evacuator{Zones: space.NewZones(), gang: gang}
	e.init(host, e)
	for range gang.Size() {
		c := &copier{discovery: &e.discovery, gang: gang}
		c.memory, c.zones = heap.Base(), e.Zones
		e.queues.Add(&c.Queue)
		e.copiers, e.scanners = append(e.copiers, c), append(e.scanners, &c.scanner)
	}
	e.copyRoot = func(slot *heap.Ref) { *slot = e.keep(*slot) }
	return e
}

// Evacuate copies what the roots and cards reach, and processes references and weak roots. If any object was
// retained, the caller must call RestoreMarks before it reads a mark word.
func (e *Evacuator) Evacuate(plan Evacuation) Evacuated {
	e.plan = plan
	e.discovery = discovery{enabled: true, soft: plan.Soft}
	e.rootsDone = false
	for _, c := range e.copiers {
		c.shared = e.gang.Size() > 1
		c.begin(&e.plan)
	}
	if first := e.copiers[0]; first.shared && plan.HeadStart > 0 {
		first.shared, first.headStart = false, plan.HeadStart
	}
	e.cutStripes()
	e.Drain()
	result := Evacuated{References: e.ProcessReferences()}
	result.Alone = !e.copiers[0].shared
	started := time.Now()
	e.Publish(false)
	result.RootTime = e.rootTime + time.Since(started)
	for _, c := range e.copiers {
		c.finish(&result)
	}
	e.queues.Reset()
	return result
}

func (e *Evacuator) cutStripes() {
	e.stripes.Reset()
	for _, span := range e.plan.Carded {
		for at := span.Start; at < span.End; at += stripeSize {
			e.stripes.Push(work.Task(at))
			e.stripes.Push(work.Task(min(at+stripeSize, span.End)))
		}
	}
	e.nextStripe.Store(0)
	e.doneStripe.Store(0)
}

// Drain runs the gang until no task is left.
func (e *Evacuator) Drain() bool {
	e.queues.Begin()
	if e.copiers[0].shared {
		e.gang.Run(e)
	} else {
		e.gang.RunAlone(e)
	}
	return true
}

// Work is one worker's share.
func (e *Evacuator) Work(worker int) {
	c := e.copiers[worker]
	e.queues.Join(worker)
	if e.plan.FillsCarded {
		e.scanStripes(c)
	}
	if worker == 0 && !e.rootsDone {
		started := time.Now()
		c.immortalRoots()
		StrongRoots(e.host, true, e.copyRoot)
		e.rootsDone, e.rootTime = true, time.Since(started)
	}
	e.scanStripes(c)
	for len(c.Tasks) != 0 || c.Refill() {
		c.forwardBatch()
	}
}

func (e *Evacuator) scanStripes(c *copier) {
	stripes := e.stripes.Tasks
	for end := e.nextStripe.Add(2); end <= int64(len(stripes)); end = e.nextStripe.Add(2) {
		c.pushCards(heap.Span{Start: heap.Addr(stripes[end-2]), End: heap.Addr(stripes[end-1])}, true)
		e.doneStripe.Add(2)
		for !e.plan.FillsCarded && len(c.Tasks) >= batchSize { // while the slots are in the cache
			c.forwardBatch()
		}
	}
	for wait := work.Backoff(0); e.plan.FillsCarded && e.doneStripe.Load() < int64(len(stripes)); {
		wait.Pause()
	}
}

// Survivor returns where r now is, or null if it is in a collected zone and was not reached.
func (e *Evacuator) Survivor(r heap.Ref) heap.Ref {
	if e.Zones.Of(r)&space.Collected == 0 {
		return r
	}
	if mark := *r.Mark(); mark&heap.MarkForwarded != 0 {
		return forwardee(mark)
	}
	return 0
}

func (e *Evacuator) keep(r heap.Ref) heap.Ref {
	if survivor := e.Survivor(r); survivor != 0 || r == 0 {
		return survivor
	}
	return e.copiers[0].forward(r)
}

func (e *Evacuator) load(slot heap.Addr) heap.Ref { return *e.copiers[0].slot(slot) }

func (e *Evacuator) store(slot heap.Addr, r heap.Ref) {
	if c := e.copiers[0]; c.store(slot, r) {
		c.remember(slot, r)
	}
}

// TakeTracked shows visit the slots that the last run found to name objects in Tracked zones.
func (e *Evacuator) TakeTracked(visit func(slots []work.Task)) {
	for _, c := range e.copiers {
		visit(c.tracked.Tasks)
		c.tracked.Reset()
	}
}

// RestoreMarks gives the retained objects their mark words back, and shows each to visit, unless that is nil.
// The other objects of the collected zones are dead, though they can still be walked.
func (e *Evacuator) RestoreMarks(visit func(heap.Ref)) {
	for _, c := range e.copiers {
		for pair := c.retained.Tasks; len(pair) != 0; pair = pair[2:] {
			*heap.Ref(pair[0]).Mark() = uint64(pair[1])
			if visit != nil {
				visit(heap.Ref(pair[0]))
			}
		}
		c.retained.Reset()
	}
}

// Close frees the work lists.
func (e *Evacuator) Close() {
	e.weakness.Close()
	e.stripes.Free()
	for _, c := range e.copiers {
		c.retained.Free()
		c.tracked.Free()
	}
}
