package gclog

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"govm/gc"
	"govm/vmd/flags"
)

// classic writes JDK 8's format. Each entry is written whole when its event ends, so that a concurrent phase or
// the program's output never lands inside one.
type classic struct {
	heapText
	flags.Logging
	start time.Time

	mu    sync.Mutex
	out   io.Writer
	muted atomic.Bool

	// Only pauses touch these. young is the first half of a line that a full collection will end.
	young              gc.Pause
	collections, fulls int
}

func (c *classic) write(text string) {
	if c.muted.Load() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = io.WriteString(c.out, text) // a closed stream must not end the program
}

func (c *classic) stamp(t time.Time) string {
	var stamp string
	if c.PrintGCDateStamps {
		stamp = t.Format(dateLayout) + ": "
	}
	if c.PrintGCTimeStamps {
		stamp += fmt.Sprintf("%.3f: ", t.Sub(c.start).Seconds())
	}
	return stamp
}

func secs(d time.Duration) string { return fmt.Sprintf(", %.7f secs]", d.Seconds()) }

func times(s gc.Span) string {
	return fmt.Sprintf(" [Times: user=%.2f sys=%.2f, real=%.2f secs] \n",
		s.User.Seconds(), s.System.Seconds(), s.Duration.Seconds())
}

func change(before, after gc.Space) string {
	return fmt.Sprintf("%dK->%dK(%dK)", before.Used>>10, after.Used>>10, after.Capacity>>10)
}

func occupancy(s gc.Space) string { return fmt.Sprintf("%dK(%dK)", s.Used>>10, s.Capacity>>10) }

func metaspaceChange(p *gc.Pause) string {
	return fmt.Sprintf(", [Metaspace: %dK->%dK(%dK)]",
		p.MetaspaceBefore.Used>>10, p.MetaspaceAfter.Used>>10, p.MetaspaceAfter.Reserved>>10)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func classicCause(cause gc.Cause) string {
	switch cause {
	case gc.MetadataLastDitch:
		return "Last ditch collection"
	case gc.G1CompactionPause:
		return string(gc.AllocationFailure)
	default:
		return string(cause)
	}
}

// opening starts an entry.
func (c *classic) opening(start time.Time, full bool, cause gc.Cause) string {
	return c.stamp(start) + "[" + when(full, "Full ") + "GC (" + classicCause(cause) + ") "
}

func (c *classic) pauseEnded(p *gc.Pause) {
	var entry string
	switch {
	case !c.PrintGC:
		entry = c.tenuring(p)
	case c.kind == gc.G1:
		entry = c.g1Pause(p)
	case p.Kind == gc.PauseInitialMark || p.Kind == gc.PauseRemark:
		entry = c.cmsPause(p)
	case !c.PrintGCDetails:
		entry = c.opening(p.Start, p.Kind == gc.PauseFull, p.Cause) + when(p.PromotionFailed, "--") + c.tenuring(p) +
			" " + change(p.Before.Heap, p.After.Heap) + secs(p.Duration) + "\n"
	case c.kind == gc.Parallel:
		entry = c.parallelPause(p)
	case p.FullFollows:
		c.young = *p
		return
	default:
		entry = c.generationalPause(p)
	}
	if c.PrintHeapAtGC && (p.Kind == gc.PauseYoung || p.Kind == gc.PauseFull) {
		entry = c.withHeap(entry, p)
	}
	c.young.FullFollows = false
	c.write(entry)
}

func (c *classic) withHeap(entry string, p *gc.Pause) string {
	first := p
	if c.young.FullFollows {
		first = &c.young
	}
	summaryBefore := c.summary(&first.Before, first.MetaspaceBefore, true)
	before := fmt.Sprintf("{Heap before GC invocations=%d (full %d):\n%s", c.collections, c.fulls, summaryBefore)
	c.collections++
	if p.Kind == gc.PauseFull {
		c.fulls++
	}
	summaryAfter := c.summary(&p.After, p.MetaspaceAfter, true)
	return fmt.Sprintf("%s%sHeap after GC invocations=%d (full %d):\n%s}\n",
		before, entry, c.collections, c.fulls, summaryAfter)
}

func (c *classic) tenuring(p *gc.Pause) string {
	if !c.PrintTenuringDistribution || p.Kind != gc.PauseYoung || p.PromotionFailed {
		return ""
	}
	return "\n" + desiredSurvivorSize(&p.Tenuring, "max") + c.ageTable(&p.Tenuring)
}

// generationalPause is the detailed line of Serial, ParNew and CMS, which has a bracket for each generation.
func (c *classic) generationalPause(p *gc.Pause) string {
	if p.Kind == gc.PauseYoung {
		heapChange := change(p.Before.Heap, p.After.Heap)
		return c.opening(p.Start, false, p.Cause) + c.youngPart(p) + " " + heapChange + secs(p.Duration) + times(p.Span)
	}
	whole := p.Span
	before := p.Before.Heap
	young := ""
	switch {
	case c.young.FullFollows:
		whole = gc.Span{
			Start: c.young.Start, Duration: p.Start.Add(p.Duration).Sub(c.young.Start),
			User: c.young.User + p.User, System: c.young.System + p.System,
		}
		before, young = c.young.Before.Heap, c.youngPart(&c.young)
	case p.Escalated: // the promotion guarantee left the young generation as it was
		unchanged := gc.Change{Before: p.Before, After: p.Before}
		young = c.youngPart(&gc.Pause{Span: gc.Span{Start: p.Start}, Change: unchanged})
	}
	return c.opening(whole.Start, young == "", p.Cause) + young + c.stamp(p.Start) + "[" + c.names.Old.Log +
		when(p.ConcurrentModeFailure, " (concurrent mode failure)") +
		when(p.ConcurrentModeInterrupted, " (concurrent mode interrupted)") +
		": " + change(p.Before.Old, p.After.Old) + secs(p.Duration) +
		" " + change(before, p.After.Heap) + metaspaceChange(p) + secs(whole.Duration) + times(whole)
}

func (c *classic) youngPart(p *gc.Pause) string {
	failure := when(p.PromotionFailed, " (promotion failed)"+when(c.kind == gc.Serial, " "))
	return c.stamp(p.Start) + "[" + c.names.Young.Log + failure +
		c.tenuring(p) + ": " + change(p.Before.Young(), p.After.Young()) + secs(p.Duration)
}

func (c *classic) parallelPause(p *gc.Pause) string {
	full := p.Kind == gc.PauseFull
	return c.opening(p.Start, full, p.Cause) + when(p.PromotionFailed, "--") + c.tenuring(p) +
		"[" + c.names.Young.Log + ": " + change(p.Before.Young(), p.After.Young()) + "] " +
		when(full, "["+c.names.Old.Log+": "+change(p.Before.Old, p.After.Old)+"] ") +
		change(p.Before.Heap, p.After.Heap) + when(full, metaspaceChange(p)) + secs(p.Duration) + times(p.Span)
}

func (c *classic) cmsPause(p *gc.Pause) string {
	cause := gc.CMSInitialMark
	label := "initial-mark"
	steps := ""
	if p.Kind == gc.PauseRemark {
		young := p.Before.Young()
		cause, label = gc.CMSFinalRemark, "remark"
		steps = fmt.Sprintf("[YG occupancy: %d K (%d K)]", young.Used>>10, young.Capacity>>10)
		for _, step := range p.Steps {
			steps += "[" + step.Name + when(strings.HasSuffix(step.Name, "parallel)"), " ") + secs(step.Duration)
		}
	}
	details := steps + "[1 CMS-" + label + ": " + occupancy(p.After.Old) + "]"
	entry := c.opening(p.Start, false, cause) + when(c.PrintGCDetails, details) +
		" " + occupancy(p.After.Heap) + secs(p.Duration)
	if c.PrintGCDetails {
		return entry + times(p.Span)
	}
	return entry + "\n"
}

// phaseName is like "concurrent-abortable-preclean".
func phaseName(kind gc.PhaseKind) string {
	switch kind {
	case gc.PhaseScanRootRegions:
		return "concurrent-root-region-scan"
	case gc.PhaseCleanup:
		return "concurrent-cleanup"
	default:
		return "concurrent-" + strings.ReplaceAll(strings.ToLower(string(kind)), " ", "-")
	}
}

func (c *classic) phaseStarted(p *gc.Phase) {
	switch {
	case c.kind == gc.G1 && c.PrintGC:
		c.write(c.stamp(p.Start) + "[GC " + phaseName(p.Kind) + "-start]\n")
	case c.PrintGCDetails:
		c.write(c.stamp(p.Start) + "[CMS-" + phaseName(p.Kind) + "-start]\n")
	}
}

func (c *classic) phaseEnded(p *gc.Phase) {
	stamp, name := c.stamp(p.Start.Add(p.Duration)), phaseName(p.Kind)
	switch {
	case c.kind == gc.G1 && c.PrintGC && p.Aborted:
		c.write(stamp + "[GC " + name + "-abort]\n")
	case c.kind == gc.G1 && c.PrintGC:
		c.write(stamp + "[GC " + name + "-end" + secs(p.Duration) + "\n")
	case c.PrintGCDetails:
		entry := fmt.Sprintf("%s[CMS-%s: %.3f/%.3f secs]%s",
			stamp, name, p.Active.Seconds(), p.Duration.Seconds(), times(p.Span))
		c.write(entry)
	}
}
