package gclog

import (
	"fmt"

	"govm/gc"
)

func (c *classic) g1Pause(p *gc.Pause) string {
	before := scaled(p.Before.Heap.Used, 0)
	heap := " " + before + "->" + scaled(p.After.Heap.Used, 0) + "(" + scaled(p.After.Heap.Capacity, 0) + ")"
	var entry, details string
	switch p.Kind {
	case gc.PauseYoung:
		kind := "young"
		if p.Young == gc.YoungMixed {
			kind = "mixed"
		}
		entry = c.stamp(p.Start) + "[GC pause (" + classicCause(p.Cause) + ") (" + kind + ")" +
			when(p.Young == gc.YoungConcurrentStart, " (initial-mark)") + c.tenuring(p)
		if c.PrintGCDetails {
			entry += when(p.PromotionFailed, " (to-space exhausted)")
		} else {
			entry += when(p.PromotionFailed, "--") + heap
		}
		for _, step := range p.Steps {
			details += fmt.Sprintf("   [%s: %.1f ms]\n", step.Name, step.Duration.Seconds()*1000)
		}
		details += g1Sizes(p) + "\n"
	case gc.PauseFull:
		entry, details = c.opening(p.Start, true, p.Cause)+heap, g1Sizes(p)+metaspaceChange(p)+"\n"
	case gc.PauseRemark:
		entry = c.stamp(p.Start) + "[GC remark"
		for _, step := range p.Steps {
			entry += when(c.PrintGCDetails, " ["+step.Name+secs(step.Duration))
		}
	default:
		entry = c.stamp(p.Start) + "[GC cleanup" + heap
	}
	return entry + secs(p.Duration) + "\n" + when(c.PrintGCDetails, details+times(p.Span))
}

func g1Sizes(p *gc.Pause) string {
	b, a := &p.Before, &p.After
	both := func(s gc.Space) string { return scaled(s.Used, 1) + "(" + scaled(s.Capacity, 1) + ")" }
	return fmt.Sprintf("   [Eden: %s->%s Survivors: %s->%s Heap: %s->%s]", both(b.Eden), both(a.Eden),
		scaled(b.Survivors[b.From].Used, 1), scaled(a.Survivors[a.From].Used, 1), both(b.Heap), both(a.Heap))
}

// scaled picks the largest unit that leaves three digits.
func scaled(size uintptr, decimals int) string {
	value, unit := float64(size), 0
	for ; value >= 100*1024 && unit < 3; unit++ {
		value /= 1024
	}
	return fmt.Sprintf("%.*f%c", decimals, value, "BKMG"[unit])
}
