package gclog

import (
	"cmp"
	"fmt"
	"strings"
)

// Log writes the pauses as -Xlog:gc does, for other readers.
func (h *History) Log() string {
	var b strings.Builder
	kinds := [...]string{
		Phase: "Pause Cleanup", Young: "Pause Young", Mixed: "Pause Young (Mixed)",
		Cycle: "Pause Remark", Full: "Pause Full",
	}
	if h.Collector != "" {
		long := map[string]string{"CMS": "Concurrent Mark Sweep", "Z": "The Z Garbage Collector"}
		fmt.Fprintf(&b, "[%.3fs][info][gc] Using %s\n", h.Start, cmp.Or(long[h.Collector], h.Collector))
	}
	for id, e := range h.Events {
		if !e.Paused {
			continue
		}
		fmt.Fprintf(&b, "[%.3fs][info][gc] GC(%d) %s", e.Time, id, kinds[e.Kind])
		if e.Cause != "" && e.Kind != Phase && e.Kind != Cycle {
			fmt.Fprintf(&b, " (%s)", e.Cause)
		}
		if e.Heap.Known {
			fmt.Fprintf(&b, " %dM->%dM(%dM)", e.Heap.Before>>20, e.Heap.After>>20, e.Heap.Capacity>>20)
		}
		fmt.Fprintf(&b, " %.3fms\n", 1000*e.Pause)
	}
	return b.String()
}
