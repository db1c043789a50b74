package recorder

import (
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// buffer holds the events that are in no chunk yet.
type buffer struct {
	// full are the oldest first, and open is being filled.
	full     []*chunk.Segment
	open     *chunk.Segment
	segments uint64
	// fullSize is that of the full segments in bytes, and limit the most that it may be.
	fullSize, limit int
	segmentSize     int
	// toDisk is set while there is a chunk, and so while dropping a segment loses data.
	toDisk bool
	lost   int64
}

const smallestSegment = 4 << 10

func (b *buffer) current() *chunk.Segment {
	if b.open == nil {
		b.segments++
		b.open = &chunk.Segment{Number: b.segments, Start: thread.Now()}
	}
	return b.open
}

func (b *buffer) seal() {
	if b.open != nil {
		b.full = append(b.full, b.open)
		b.fullSize += b.open.Size()
		b.open = nil
	}
}

func (b *buffer) takeFull() []*chunk.Segment {
	taken := b.full
	b.full, b.fullSize = nil, 0
	return taken
}

func (b *buffer) discard() {
	b.seal()
	b.takeFull()
}

// isBehind reports whether events come faster than they are written.
func (b *buffer) isBehind() bool { return b.toDisk && b.fullSize > b.limit/2 }

// dropOldest keeps to the limit, but for one segment of any size.
func (b *buffer) dropOldest() (dropped int) {
	for b.fullSize > b.limit && len(b.full) > 1 {
		dropped += b.full[0].Size()
		b.fullSize -= b.full[0].Size()
		b.full[0] = nil
		b.full = b.full[1:]
	}
	return dropped
}

// added is for the holder of the lock, after each event.
func (r *Recorder) added() {
	b := &r.buffer
	if b.open.Size() < max(smallestSegment, min(b.segmentSize, b.limit/4)) {
		return
	}
	b.seal()
	dropped := b.dropOldest()
	if b.toDisk {
		r.noteLoss(int64(dropped))
		go r.spill()
	}
}

// noteLoss is for the holder of the lock.
func (r *Recorder) noteLoss(bytes int64) {
	r.buffer.lost += bytes
	if bytes > 0 && r.wants(schema.DataLoss) {
		r.buffer.current().Add(r.begin(schema.DataLoss, thread.Now()).Long(bytes).Long(r.buffer.lost))
	}
}
