package space

import "govm/gc/heap"

// ZoneSize is the step in which Zones describes the heap.
const ZoneSize = 1 << zoneShift

const zoneShift = 16

// Zone is a set of flags that tells a trace what to do about the objects at an address. A trace ignores references
// into a zone without flags, which is where null and immortal objects are.
type Zone uint8

// The flags of a zone.
const (
	// Collected objects are the ones that the trace copies, marks or moves.
	Collected Zone = 1 << iota
	// Remembered objects must be found by later evacuations: a slot that names one leaves its card dirty,
	Remembered
	// unless the slot itself is Young.
	Young
	// Tracked objects have remembered sets: an evacuation reports each slot that names one and is not Young.
	// No reference to one counts as weak there.
	Tracked
)

// Zones maps every value that a slot can hold to a Zone. One look-up, without a branch,
// serves contiguous generations and scattered regions alike.
type Zones [1 << (32 + 3 - zoneShift)]Zone

// NewZones returns a map without flags.
func NewZones() *Zones { return &heap.Table[Zones](1)[0] }

// Of returns the zone of an object.
func (z *Zones) Of(r heap.Ref) Zone { return z[r>>(zoneShift-3)] }

// Set gives a zone to every step that the span touches.
func (z *Zones) Set(span heap.Span, zone Zone) {
	steps := z[span.Start>>zoneShift : (span.End+ZoneSize-1)>>zoneShift]
	for i := range steps {
		steps[i] = zone
	}
}
