package gclog

import (
	"fmt"
	"strings"

	"govm/gc"
)

// dateLayout is the time stamp of both formats.
const dateLayout = "2006-01-02T15:04:05.000-0700"

// heapText describes one collector's heap in the words that both formats share.
type heapText struct {
	kind   gc.Kind
	names  gc.Description
	region uintptr
}

func percent(part, whole uintptr) uintptr { return part * 100 / max(whole, 1) }

func (h *heapText) regions(size uintptr) uintptr { return (size + h.region - 1) / h.region }

// summary returns the lines under "Heap". Addresses are distances from the heap's base.
func (h *heapText) summary(u *gc.Usage, meta gc.MetaspaceUsage, jdk8 bool) string {
	var b strings.Builder
	young, from, to := u.Young(), u.Survivors[u.From], u.Survivors[1-u.From]
	generation := func(name string, s gc.Space, committed, reserved uintptr, nameWidth int) {
		start := uintptr(s.Start)
		fmt.Fprintf(&b, " %-*s total %dK, used %dK [0x%016x, 0x%016x, 0x%016x)\n",
			nameWidth, name, s.Capacity>>10, s.Used>>10, start, start+committed, start+reserved)
	}
	nameWidth, spaceFormat, oldSpace := 20, "  %s space %dK, %3d%% used [0x%016x, 0x%016x, 0x%016x)\n", " the"
	if h.kind == gc.Parallel {
		nameWidth, spaceFormat, oldSpace = 15, "  %s space %dK, %d%% used [0x%016x,0x%016x,0x%016x)\n", "object"
	}
	space := func(name string, s gc.Space) {
		start := uintptr(s.Start)
		fmt.Fprintf(&b, spaceFormat, name, s.Capacity>>10, percent(s.Used, s.Capacity), start, start+s.Used, start+s.Capacity)
	}
	switch h.kind {
	case gc.Z:
		fmt.Fprintf(&b, " ZHeap           used %dM, capacity %dM, max capacity %dM\n",
			u.Heap.Used>>20, u.Heap.Capacity>>20, u.Heap.MaxCapacity>>20)
	case gc.G1:
		generation(h.names.Old.Summary, u.Heap, u.Heap.Capacity, u.Heap.MaxCapacity, nameWidth)
		survivors := h.regions(from.Used)
		all := h.regions(u.Eden.Used) + survivors
		fmt.Fprintf(&b, "  region size %dK, %d young (%dK), %d survivors (%dK)\n",
			h.region>>10, all, all*h.region>>10, survivors, survivors*h.region>>10)
	default:
		generation(h.names.Young.Summary, young, young.Capacity+to.Capacity, young.MaxCapacity+to.MaxCapacity, nameWidth)
		space("eden", u.Eden)
		space("from", from)
		space("to  ", to)
		generation(h.names.Old.Summary, u.Old, u.Old.Capacity, u.Old.MaxCapacity, nameWidth)
		if h.kind != gc.CMS { // free lists have no top
			space(oldSpace, u.Old)
		}
	}
	metaspace := func(name string, used, committed, reserved uintptr) {
		fmt.Fprintf(&b, " %-15s used %dK, ", name, used>>10)
		if jdk8 {
			fmt.Fprintf(&b, "capacity %dK, ", committed>>10)
		}
		fmt.Fprintf(&b, "committed %dK, reserved %dK\n", committed>>10, reserved>>10)
	}
	metaspace("Metaspace", meta.Used, meta.Committed, meta.Reserved)
	metaspace(" class space", meta.ClassUsed, meta.ClassCommitted, meta.ClassReserved)
	return b.String()
}

// ageTable lists the bytes of each age, with a running total. Parallel sets its threshold without one.
func (h *heapText) ageTable(t *gc.Tenuring) string {
	var b strings.Builder
	var total uintptr
	for age, bytes := range t.Ages {
		if total += bytes; bytes > 0 && h.kind != gc.Parallel {
			fmt.Fprintf(&b, "- age %3d: %10d bytes, %10d total\n", age, bytes, total)
		}
	}
	return b.String()
}

func desiredSurvivorSize(t *gc.Tenuring, maxLabel string) string {
	return fmt.Sprintf("Desired survivor size %d bytes, new threshold %d (%s %d)\n",
		t.DesiredSurvivorSize, t.Threshold, maxLabel, t.MaxThreshold)
}
