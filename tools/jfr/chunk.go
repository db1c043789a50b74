package jfr

import (
	"slices"
	"time"
)

// The two kinds of record that are no events.
const (
	metadataID   = 0
	checkpointID = 1
)

// Chunk is a part of a recording that stands alone, with its own types and constants.
type Chunk struct {
	header
	// data is the whole chunk with its header, or as much as the file has.
	data  []byte
	types map[int64]*Type
	// checkpoints has the places of the sound records of constants, in rising order.
	checkpoints []int
	damaged     bool
	// Continues says that the VM which wrote the chunk before wrote this one too. A key that both have then means the
	// same in both.
	Continues bool
}

// Start is when the chunk began.
func (c *Chunk) Start() time.Time { return time.Unix(0, c.StartNanos) }

// End is when it ended, or was last written to.
func (c *Chunk) End() time.Time { return time.Unix(0, c.StartNanos+c.DurationNanos) }

// Duration converts a span of the recorder's ticks.
func (c *Chunk) Duration(ticks int64) time.Duration {
	return time.Duration(float64(ticks) * (1e9 / float64(c.TicksPerSecond)))
}

// Offset is how long after the chunk's start a time stamp is.
func (c *Chunk) Offset(ticks int64) time.Duration { return c.Duration(ticks - c.StartTicks) }

// Type returns the type of a name, or nil.
func (c *Chunk) Type(name string) *Type {
	for _, t := range c.types {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// On asks for the events of a type, which come in the order of the file, not of time.
func (c *Chunk) On(typeName string, handle func(event Value)) {
	if t := c.Type(typeName); t != nil {
		t.handle = handle
	}
}

func (c *Chunk) constant(t *Type, key int64) Value {
	if t == nil {
		return Value{}
	}
	at, found := t.pool.Get(key)
	if !found {
		return Value{}
	}
	return Value{c, t, c.data[at:]}
}

// record returns the type and the body of the record at a place, and the place of the next, which is 0 if
// there is no whole record.
func (c *Chunk) record(at int64) (typeID int64, body []byte, next int64) {
	if at < headerSize || at >= int64(len(c.data)) {
		return 0, nil, 0
	}
	d := decoder{data: c.data[at:]}
	size := d.long()
	typeID = d.long()
	if d.failed || size < int64(d.at) || size > int64(len(d.data)) {
		return 0, nil, 0
	}
	return typeID, d.data[d.at:size], at + size
}

// search lists the records of a type by a walk from the start, for a chunk whose header does not lead to them.
func (c *Chunk) search(wanted int64) (places []int64) {
	for at := int64(headerSize); ; {
		typeID, _, next := c.record(at)
		if next == 0 {
			return places
		}
		if typeID == wanted {
			places = append(places, at)
		}
		at = next
	}
}

// loadTypes falls back on those of the chunk before, if this one has lost its own.
func (c *Chunk) loadTypes(known *catalogue) {
	try := func(at int64) bool {
		typeID, body, next := c.record(at)
		return next != 0 && typeID == metadataID && known.load(body)
	}
	if !try(c.MetadataAt) {
		c.damaged = true
		for _, at := range slices.Backward(c.search(metadataID)) {
			if try(at) {
				break
			}
		}
	}
	c.types = known.types
	for _, t := range c.types {
		t.pool.Clear()
		t.handle = nil
	}
}

// loadConstants follows the checkpoints from the last, each of which names the one before it.
func (c *Chunk) loadConstants() {
	defer func() { slices.Sort(c.checkpoints) }()
	at := c.CheckpointAt
	for {
		delta, sound := c.readCheckpoint(at)
		if sound && delta == 0 {
			return
		}
		if !sound || delta > 0 {
			break
		}
		at += delta
	}
	c.damaged = true
	for _, at := range slices.Backward(c.search(checkpointID)) {
		c.readCheckpoint(at)
	}
}

// readCheckpoint notes where the constants are, and returns the distance to the checkpoint before.
func (c *Chunk) readCheckpoint(at int64) (delta int64, sound bool) {
	typeID, body, next := c.record(at)
	if next == 0 || typeID != checkpointID {
		return 0, false
	}
	d := decoder{data: c.data[:next], at: int(next) - len(body)}
	d.long() // the time
	d.long() // the duration
	delta = d.long()
	d.byte() // the purpose
	for pools := d.count(); pools > 0 && !d.failed; pools-- {
		t := c.types[d.long()]
		if t == nil {
			return 0, false
		}
		for count := d.count(); count > 0 && !d.failed; count-- {
			key := d.long()
			start := d.at
			d.skip(t, 0)
			if !d.failed {
				t.pool.Set(key, uint32(start))
			}
		}
	}
	if !d.failed {
		c.checkpoints = append(c.checkpoints, int(at))
	}
	return delta, !d.failed
}

// deliver hands each event to its type's handler. After a record that makes no sense, it goes on at the next
// checkpoint, the nearest place at which a record is known to start.
func (c *Chunk) deliver() {
	var t *Type
	for at := int64(headerSize); at < int64(len(c.data)); {
		typeID, body, next := c.record(at)
		if t == nil || t.ID != typeID {
			t = c.types[typeID]
		}
		switch {
		case next != 0 && (typeID == metadataID || typeID == checkpointID):
		case next == 0 || t == nil:
			c.damaged = true
			i, _ := slices.BinarySearch(c.checkpoints, int(at)+1)
			if i == len(c.checkpoints) {
				return
			}
			next = int64(c.checkpoints[i])
		case t.handle != nil:
			t.handle(Value{c, t, body})
		}
		at = next
	}
}
