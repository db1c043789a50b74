package gclog

import (
	"fmt"

	"govm/gc"
)

// Z's log has two forms. That of JDK 17 knows no generations, and so calls every cycle a Garbage Collection.

// prefix is like "GC(3) ", or "GC(3) y: " in a part of a cycle.
func (u *unified) prefix(id int, part gc.Part) string {
	return fmt.Sprintf("GC(%d) ", id) + when(part != "" && u.config.ZGenerational, string(part)+": ")
}

func (u *unified) zCycleTitle(c *gc.Cycle) string {
	kind := "Major"
	switch {
	case !u.config.ZGenerational:
		kind = "Garbage"
	case c.Part == gc.PartMinor:
		kind = "Minor"
	}
	return fmt.Sprintf("GC(%d) %s Collection (%s)", c.ID, kind, c.Cause)
}

// share is like "14M(11%)", with the gap before the parenthesis.
func share(size uintptr, gap string, c *gc.Cycle) string {
	return fmt.Sprintf("%dM%s(%d%%)", size>>20, gap, percent(size, c.After.Heap.MaxCapacity))
}

func (u *unified) zOutcome(c *gc.Cycle) string {
	return share(c.Before.Heap.Used, "", c) + "->" + share(c.After.Heap.Used, "", c) +
		when(u.config.ZGenerational, fmt.Sprintf(" %.3fs", c.Duration.Seconds()))
}

func (u *unified) zCycleStarted(c *gc.Cycle) {
	tags := tagsStart
	if u.config.ZGenerational {
		tags = tagsGC
	}
	u.printf(tags, info, "%s", u.zCycleTitle(c))
	if c.Part == gc.PartMinor && !u.config.ZGenerational { // or what it leaves would pass for the live set
		u.printf(tagsGC, info, "GC(%d) Minor cycle", c.ID)
	}
}

func (u *unified) zCycleEnded(c *gc.Cycle) {
	m := c.MetaspaceAfter
	u.printf(tagsMetaspace, info, "%sMetaspace: %dM used, %dM committed, %dM reserved",
		u.prefix(c.ID, c.Part), m.Used>>20, m.Committed>>20, m.Reserved>>20)
	u.printf(tagsGC, info, "%s %s", u.zCycleTitle(c), u.zOutcome(c))
}

func generationOf(part *gc.Cycle) string {
	if part.Part == gc.PartOld {
		return "Old Generation"
	}
	return "Young Generation"
}

func (u *unified) partStarted(part *gc.Cycle) {
	if u.config.ZGenerational {
		u.printf(tagsPhases, info, "%s%s", u.prefix(part.ID, part.Part), generationOf(part))
	}
}

func (u *unified) partEnded(part *gc.Cycle) {
	if !u.config.ZGenerational {
		return
	}
	prefix := u.prefix(part.ID, part.Part)
	u.printf(tagsHeap, info, "%sMax Capacity: %s", prefix, share(part.After.Heap.MaxCapacity, "", part))
	if part.Part != gc.PartYoung { // the old part counts those survivors again
		u.printf(tagsHeap, info, "%s     Live: %s", prefix, share(part.Live, " ", part))
	}
	u.printf(tagsHeap, info, "%sAllocated: %s", prefix, share(part.Allocated, " ", part))
	u.printf(tagsPhases, info, "%s%s %s", prefix, generationOf(part), u.zOutcome(part))
}
