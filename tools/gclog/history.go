// Package gclog builds the history of a VM's collections, from a GC log or from its counters.
package gclog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Kind is what an event did.
type Kind int

const (
	// Phase is a step of a concurrent cycle, other than the one that counts as the Cycle.
	Phase Kind = iota
	Young
	// Mixed is G1's young collection with some old regions.
	Mixed
	// Cycle is one concurrent marking of the whole heap. Its garbage may be freed later.
	Cycle
	Full
)

// Change is an area's use in bytes around an event. A capacity of 0 is unknown.
type Change struct {
	Before, After, Capacity int64
	Known                   bool
}

// Event is a pause, or the end of a concurrent collection.
type Event struct {
	// Time and Pause are in seconds.
	Time, Pause float64
	Kind        Kind
	Cause       string
	Paused      bool
	// Failed tells that the collector ran out of room: a failed promotion or evacuation, or a cycle that lost the race.
	Failed bool
	// Threshold is the tenuring threshold that the event set. It is known if MaxThreshold is not nil.
	Threshold    int
	MaxThreshold *int

	Heap, Young, Old, Metaspace Change
	// Allocated is what the program allocated beside the collector, and so does not show in Heap.
	Allocated int64
	// Live is what marking found, if the collector tells.
	Live int64
}

// History is one run of a VM, or a part of it.
type History struct {
	// Collector is Serial, ParNew, Parallel, CMS, G1, Z, Shenandoah, or "" if nothing shows which.
	Collector string
	// Start and End are in seconds. Without time stamps, they and the events' times only count events.
	Start, End float64
	Untimed    bool
	// NoAllocation tells that the events do not show how much was allocated.
	NoAllocation bool
	Events       []Event
	// Stalls counts the times that a thread had to wait for Z to free memory.
	Stalls int
	// Unread counts the entries of a log that look like collections, but could not be read.
	Unread int
	// Safepoints is empty unless the source tells how long they took to reach.
	Safepoints Safepoints
	// Throttling is nil unless a running VM with a quota of CPU time was watched.
	Throttling *Throttling
	Notes      []string
}

// Concurrent tells whether the collector frees memory while the program runs, rather than in pauses.
func (h *History) Concurrent() bool { return h.Collector == "Z" || h.Collector == "Shenandoah" }

// Note adds a remark on what the history can show, once.
func (h *History) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(h.Notes, note) {
		h.Notes = append(h.Notes, note)
	}
}

// complete works out the generation that a log leaves out.
func (e *Event) complete() {
	rest := func(part Change) Change {
		return Change{
			Before:   max(e.Heap.Before-part.Before, 0),
			After:    max(e.Heap.After-part.After, 0),
			Capacity: max(e.Heap.Capacity-part.Capacity, 0),
			Known:    true,
		}
	}
	switch {
	case !e.Heap.Known:
	case e.Young.Known && !e.Old.Known:
		e.Old = rest(e.Young)
	case e.Old.Known && !e.Young.Known:
		e.Young = rest(e.Old)
	}
}

// number takes a decimal comma too: a VM writes its log in its own locale.
func number(text string) float64 {
	n, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // a pattern has matched it
	return n
}

// size reads "42350.4K".
func size(text string) int64 {
	if text == "" {
		return 0
	}
	return int64(number(text[:len(text)-1]) * float64(int64(1)<<(10*strings.IndexByte("BKMGT", text[len(text)-1]))))
}

// parenthesised lists the outermost "(...)" of a text. A cause may have its own: "(System.gc())".
func parenthesised(text string) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch {
		case text[i] == '(':
			if depth == 0 {
				start = i + 1
			}
			depth++
		case text[i] == ')' && depth > 0:
			depth--
			if depth == 0 {
				parts = append(parts, text[start:i])
			}
		}
	}
	return parts
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func hasAnyPrefix(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

// collectorOf knows a collector by the words that only its logs and counters have.
func collectorOf(text string) string {
	switch {
	case containsAny(text, "Shenandoah", "Pause Init Mark", "Pause Final ", "Pause Degenerated", "Concurrent cleanup"):
		return "Shenandoah"
	case containsAny(text, "Z Garbage", "ZGC", "Z concurrent", "Collection (", "Pause Mark ", "Pause Relocate "):
		return "Z"
	case containsAny(text, "G1", "GC pause", "GC remark", "GC cleanup", "Pause Initial Mark (", "Pause Cleanup"),
		containsAny(text, "Pause Mixed", "(Normal)", "(Concurrent Start)", "Mixed)"):
		return "G1"
	case containsAny(text, "CMS", "Concurrent Mark Sweep", "ConcMarkSweep", "Pause Initial Mark"):
		return "CMS"
	case containsAny(text, "PSYoungGen", "PSScavenge", "Using Parallel",
		"Parallel young", "+UseParallel", "(Ergonomics)"):
		return "Parallel"
	case containsAny(text, "DefNew", "Using Serial", "Serial young", "+UseSerialGC"):
		return "Serial"
	case containsAny(text, "ParNew", "PCopy"):
		return parNew
	case strings.Contains(text, "Copy"):
		return "Serial"
	}
	return ""
}

// parNew stands until CMS shows, which has the same young collections.
const parNew = "ParNew"

func (h *History) recognise(text string) {
	if h.Collector == "" || h.Collector == parNew {
		if name := collectorOf(text); name != "" {
			h.Collector = name
		}
	}
}
