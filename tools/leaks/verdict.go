package leaks

import (
	"fmt"
	"slices"
	"strings"

	"govm/tools/finding"
	"govm/tools/output"
)

// Verdict is what the evidence shows of a holding.
type Verdict string

// The first four make a finding, in the order of their weight.
const (
	// Grows is a leak: large, growing, and without a bound that protects the heap.
	Grows Verdict = "grows"
	// Exhausted is what filled a heap that was dumped at an OutOfMemoryError.
	Exhausted Verdict = "exhausted"
	// Stale is class loaders that are no longer meant to be there.
	Stale Verdict = "stale"
	// Unbounded takes most of the memory and has no sign of a bound, but was not seen to grow.
	Unbounded Verdict = "unbounded"

	// Bounded is a cache or a queue with a limit.
	Bounded Verdict = "bounded"
	// Steady has entries that are removed again, and was not seen to grow.
	Steady Verdict = "steady"
	// Fixed is an array, a single object or a collection that cannot grow.
	Fixed Verdict = "fixed"
	// Modest is too small to suspect without growth.
	Modest Verdict = "modest"
)

func (v Verdict) rank() int { return slices.Index([]Verdict{Unbounded, Stale, Exhausted, Grows}, v) }

// Without growth, holdings are suspects only if each has a tenth of the heap, and together they have half of it, and
// this many times the least size of a holding.
const leastUnbounded = 6

// judge gives a holding its verdict, and the evidence for it.
func (a *analysis) judge(s *Suspect, at *site) {
	limit, hasBound := a.boundOf(at)
	removes := a.removes(at)
	t := a.trendOf(s, removes || a.isQueue(at) && a.shedsGarbage(s))
	t.grows = t.grows && !(removes && a.wasLarger(at))
	t.grows = t.grows && !(t.byDumpsAlone && a.mayHaveGainedOnce(s, at, t.bytes))
	s.noteTrend(t)
	switch {
	case a.outOfMemory && s.Native == 0 && s.Retained >= a.Total()/leastShare:
		s.Verdict = Exhausted
		s.Note("The heap was dumped at an OutOfMemoryError.")
	case hasBound && limit.protects(s.size(), a.evidence.MaxHeap) && (limit.certain || !t.grows):
		s.Verdict = Bounded
		s.reason = fmt.Sprintf("It has a bound: %s.", limit)
	case t.grows && !hasBound && a.mayBeFilling(at, s.size()):
		s.Verdict = Bounded
		s.reason = "It is written like an LRU cache, so it is probably still filling; a dump does not show its limit."
	case t.grows:
		s.Verdict = Grows
	case removes || t.turnsOver:
		s.Verdict = Steady
		s.reason = "Entries are removed from it too."
	case !a.canGrow(at, s.size()) && a.Flaw == "": // an incomplete dump may lack the collection
		s.Verdict = Fixed
		s.reason = "It is no collection that can grow."
	default:
		s.Verdict = Unbounded
	}
	if s.reason != "" {
		s.Note("%s", s.reason)
	}
	if hasBound && limit.certain && s.Verdict.rank() >= 0 {
		s.Note("Its bound is too high to protect the heap: %s, at which it would take %s.",
			limit, output.Bytes(limit.factor()*float64(s.size())))
	}
}

func (s *Suspect) noteTrend(t trend) {
	if t.known {
		s.Growth = &t.bytes
	}
	s.grows = t.grows
	if t.grows {
		s.Title += ", and growing"
		s.Note("It grew by %s between the first look and the last.", output.Bytes(t.bytes))
	}
}

// Filling describes the holdings that grow, and are no finding since they have a bound.
func (r *Report) Filling() (lines []string) {
	for _, s := range r.Large {
		if s.grows {
			lines = append(lines, fmt.Sprintf("Not taken for a leak: %s. %s", s.Title, s.reason))
		}
	}
	return lines
}

// weighUnbounded leaves the verdict Unbounded only to the holdings that make up most of the heap.
func (a *analysis) weighUnbounded(holdings []Suspect) {
	isHeavy := func(s Suspect) bool { return s.Verdict == Unbounded && s.Retained >= a.Total()/leastShare }
	var sum uint64
	for _, s := range holdings {
		if isHeavy(s) || s.Verdict == Stale {
			sum += s.Retained
		}
	}
	for i, s := range holdings {
		if s.Verdict == Unbounded && (!isHeavy(s) || sum < max(a.Total()/2, leastUnbounded*a.least)) {
			holdings[i].Verdict = Modest
		}
	}
}

// confidenceOf doubts what is only large, unless it leaves the heap little room.
func (a *analysis) confidenceOf(s *Suspect) finding.Confidence {
	switch {
	case s.Verdict.rank() < 0:
		return ""
	case s.Verdict == Unbounded && (a.evidence.MaxHeap == 0 || s.size() < a.evidence.MaxHeap/2):
		return finding.Possible
	}
	return finding.Likely
}

// noteDoubt says what a finding without growth does not show.
func (s *Suspect) noteDoubt() {
	switch {
	case s.Verdict != Unbounded:
	case s.Growth == nil:
		s.Note("It has no sign of a bound. Whether it grows is not known, so it may be meant to be this large.")
	default:
		s.Note("It has no sign of a bound, but was not seen to grow all the time, so it may be meant to be this large.")
	}
}

func (a *analysis) dumpedAtOutOfMemory() bool {
	for _, stack := range a.Stacks() {
		if len(stack.Frames) > 0 && strings.HasPrefix(stack.Frames[0].Method, "java.lang.OutOfMemoryError.<init>") {
			return true
		}
	}
	return false
}

// Sample is an entry of a collection, as a short text.
type Sample struct {
	// Key is empty unless the collection is a map.
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (s Sample) String() string {
	if s.Key == "" {
		return s.Value
	}
	return fmt.Sprintf("%s = %s", s.Key, s.Value)
}

// sample describes a site's collection and its first entries.
func (a *analysis) sample(s *Suspect, at *site) {
	const samples = 3
	c, ok := a.Collection(at.store)
	if !ok {
		s.Samples = []Sample{{Value: a.DescribeNode(at.entry())}}
		return
	}
	s.Note("The path leads through a %s of size %s.", a.Name(at.store), output.Grouped(uint64(at.entries)))
	for e := range c.Entries() {
		sample := Sample{Value: a.DescribeNode(e.Value)}
		if c.IsMap {
			sample.Key = a.DescribeNode(e.Key)
		}
		s.Samples = append(s.Samples, sample)
		if len(s.Samples) == samples {
			break
		}
	}
}
