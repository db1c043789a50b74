package env

import (
	"math/rand/v2"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/event"
)

// Allocation is sampled at random points in the stream of bytes that a thread allocates, so that no pattern of a
// program falls into step with it. The end of the thread's buffer is drawn in to the next point, so the fast paths
// need no test of their own. A thread joins in when it next needs a buffer.

// allocationPoint is a thread's next point: at that count of allocated bytes, drawn for the interval.
type allocationPoint struct {
	at       uint64
	interval int64
}

func (p *allocationPoint) draw(from uint64, interval int64) {
	p.at, p.interval = from+uint64(rand.ExpFloat64()*float64(interval)), interval
}

// sampleAllocation is for an object that has taken the slow path.
func sampleAllocation(t *Thread, object heap.Ref, c *class.Class, size uintptr, interval int64) {
	point, end := &t.nextSample, t.Allocated()
	if start := end - uint64(size); point.interval != interval || point.at < start { // sampling has changed since
		point.draw(start, interval)
	}
	if point.at < end {
		t.VM.Events.AllocationSampled.Publish(event.Allocation{
			Thread: t.Base(), Object: object, Class: c, Size: int64(size), Interval: interval,
		})
		point.draw(end, interval)
	}
	t.Withhold(uintptr(point.at - end))
}
