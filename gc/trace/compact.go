package trace

import (
	"math/bits"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
	"govm/gc/space"
	"govm/gc/work"
)

// Area is a space or a region as a compaction sees it. It starts at a multiple of space.ZoneSize.
type Area struct {
	// Objects is the used part, and Limit the end of the memory that objects from later areas may fill.
	Objects heap.Span
	Limit   heap.Addr
	// Pinned objects stay where they are, and nothing moves in.
	Pinned bool

	// Top and Live are results: the new end of the used part, and how many of the area's own bytes were marked.
	Top  heap.Addr
	Live uintptr
}

// chunk is the objects that start in one space.ChunkSize of heap. They move together.
type chunk struct {
	objects     heap.Span
	destination heap.Span
	// pending is set until the objects have left, so that others may be moved onto them.
	pending atomic.Bool
}

// Compactor slides the marked objects of a list of areas towards the start of the list, keeping their order.
//
// An object's new address is that of its block plus the marked words before it in the block, so planning reads
// only the bitmap, and mark words stay as they are. One pass over the objects then does the rest: a worker claims
// the next chunk, adjusts its slots, waits until the place where it goes is vacant, and moves it while it is still
// in the cache.
type Compactor struct {
	host     gc.Host
	gang     *work.Gang
	bitmap   *space.Bitmap
	moving   *space.Zones
	blocks   []heap.Ref
	chunks   []chunk
	order    work.Stack // of indexes into chunks
	next     atomic.Int64
	scanners []*scanner
	moveRoot gc.RootVisitor
}

// NewCompactor returns a compactor that runs on the gang.
func NewCompactor(host gc.Host, gang *work.Gang, bitmap *space.Bitmap) *Compactor {
	c := &Compactor{
		host: host, gang: gang, bitmap: bitmap, moving: space.NewZones(),
		blocks: heap.ParallelTable[heap.Ref](space.BlockSize),
		chunks: heap.Table[chunk](uintptr(heap.End) / space.ChunkSize),
	}
	for range gang.Size() {
		c.scanners = append(c.scanners, &scanner{memory: heap.Base(), zones: c.moving})
	}
	c.moveRoot = func(slot *heap.Ref) {
		if c.moving.Of(*slot) != 0 {
			*slot = c.forward(*slot)
		}
	}
	return c
}

// Compact moves the objects, adjusts all roots and slots, records the new starts of objects and clears the bitmap.
// It leaves the cards alone. The world must be stopped, and the dead weak roots cleared.
func (c *Compactor) Compact(areas []Area) {
	c.plan(areas)
	StrongRoots(c.host, true, c.moveRoot)
	c.host.WeakRoots(c.moveRoot)
	c.scanners[0].immortalRoots()
	c.adjust(c.scanners[0])
	c.next.Store(0)
	c.gang.Run(c)
	c.order.Reset()
	for i := range areas {
		c.bitmap.Clear(areas[i].Objects)
		c.moving.Set(areas[i].Objects, 0)
	}
}

func (c *Compactor) forward(r heap.Ref) heap.Ref { return c.blocks[r>>6] + c.bitmap.MarkedBefore(r) }

func (c *Compactor) plan(areas []Area) {
	target := 0
	for i := range areas {
		area := &areas[i]
		area.Top, area.Live = area.Objects.Start, 0
		for at := area.Objects.Start; at < area.Objects.End; at += space.ChunkSize {
			next := at + space.ChunkSize
			objects := heap.Span{
				Start: max(at, c.bitmap.Straddler(at).End),
				End:   max(next, c.bitmap.Straddler(next).End),
			}
			if objects.Start >= next {
				continue
			}
			live := heap.Addr(c.bitmap.MarkedBytes(heap.Span{Start: objects.Start, End: next})) + objects.End - next
			if live == 0 {
				continue
			}
			area.Live += uintptr(live)
			if area.Pinned {
				area.Top = area.Objects.End
				c.schedule(objects, heap.Span{})
				continue
			}
			for target < i && (areas[target].Pinned || areas[target].Top+live > areas[target].Limit) {
				target++
			}
			areas[target].Top += live
			c.schedule(objects, heap.Span{Start: areas[target].Top - live, End: areas[target].Top})
		}
	}
}

// schedule notes where a chunk's objects go. Pinned ones have no destination.
func (c *Compactor) schedule(objects, destination heap.Span) {
	index := objects.Start / space.ChunkSize
	c.order.Push(work.Task(index))
	chunk := &c.chunks[index]
	chunk.objects, chunk.destination = objects, destination
	if destination.Start == 0 {
		return
	}
	if destination != objects {
		chunk.pending.Store(true)
		c.moving.Set(heap.Span{Start: objects.Start, End: objects.Start + 1}, space.Collected)
	}
	to := destination.Start.Ref() - c.bitmap.MarkedBefore(objects.Start.Ref())
	for block := objects.Start / space.BlockSize; block*space.BlockSize < (index+1)*space.ChunkSize; block++ {
		c.blocks[block] = to
		to += heap.Ref(bits.OnesCount64(*c.bitmap.Word((block * space.BlockSize).Ref())))
	}
}

// Work is one worker's share.
func (c *Compactor) Work(worker int) {
	for i := c.next.Add(1); i <= int64(len(c.order.Tasks)); i = c.next.Add(1) {
		chunk := &c.chunks[c.order.Tasks[i-1]]
		c.adjustChunk(c.scanners[worker], chunk)
		if chunk.pending.Load() {
			c.awaitDestination(chunk)
			c.move(chunk)
			chunk.pending.Store(false)
		}
	}
}

func (c *Compactor) adjustChunk(s *scanner, chunk *chunk) {
	to := chunk.destination.Start
	for rest := chunk.objects; ; {
		run := c.bitmap.NextRun(rest)
		if run.Start == run.End {
			break
		}
		if chunk.destination.Start == 0 {
			to = run.Start
		}
		// A long array is taken in windows, which keeps the list of slots short.
		for first, at := run.Start, run.Start; at < run.End; at += space.ChunkSize {
			window := heap.Span{Start: at, End: min(at+space.ChunkSize, run.End)}
			first = s.pushObjects(first, window, to+first-run.Start)
			if len(s.Tasks) >= arrayStep {
				c.adjust(s)
			}
		}
		to, rest.Start = to+heap.Addr(run.Size()), run.End
	}
	c.adjust(s)
}

func (c *Compactor) adjust(s *scanner) {
	for _, task := range s.Tasks {
		slot := s.slot(heap.Addr(task))
		*slot = c.forward(*slot)
	}
	s.Tasks = s.Tasks[:0]
}

// awaitDestination waits for the chunks whose objects lie where this one's go. They come earlier in the order, so other
// workers have claimed them.
func (c *Compactor) awaitDestination(own *chunk) {
	to := own.destination
	for at := heap.AlignDown(to.Start, space.ChunkSize); at < to.End; at += space.ChunkSize {
		for _, start := range [...]heap.Addr{c.bitmap.Straddler(at).Start, at} {
			other := &c.chunks[start/space.ChunkSize]
			if other == own || other.objects.Start >= to.End || other.objects.End <= to.Start {
				continue
			}
			for wait := work.Backoff(0); other.pending.Load(); {
				wait.Pause()
			}
		}
	}
}

func (c *Compactor) move(chunk *chunk) {
	rest := chunk.objects
	for to := chunk.destination.Start; to < chunk.destination.End; {
		run := c.bitmap.NextRun(rest)
		if to != run.Start {
			copy(to.Bytes(run.Size()), run.Start.Bytes(run.Size()))
		}
		to, rest.Start = to+heap.Addr(run.Size()), run.End
	}
}

// Close frees the work lists.
func (c *Compactor) Close() {
	c.order.Free()
	for _, s := range c.scanners {
		s.free()
	}
}
