package policy

import (
	"time"

	"govm/gc"
)

// Adaptive is Parallel's sizing policy. It serves three goals in order: the pause goal, throughput, and footprint.
type Adaptive struct {
	// PauseGoal is zero if there is none. CostGoal is the share of the time that collections may take.
	PauseGoal time.Duration
	CostGoal  float64

	young, full cost
	survived    Average
	ages        gc.Ages
}

// cost follows one kind of collection.
type cost struct {
	pause, share Average
	lastEnd      time.Duration
}

func (c *cost) add(pause, now time.Duration) {
	c.pause.Add(float64(pause))
	c.share.Add(float64(pause) / float64(max(now-c.lastEnd, pause, 1)))
	c.lastEnd = now
}

// NoteYoung takes in a young collection that ends now, counted from the start of the program, and the bytes that
// were in the survivor space after it or would have been with more space.
func (a *Adaptive) NoteYoung(pause, now time.Duration, survived uintptr) {
	a.young.add(pause, now)
	a.survived.Add(float64(survived))
}

// NoteFull takes in a full collection that ends now.
func (a *Adaptive) NoteFull(pause, now time.Duration) { a.full.add(pause, now) }

// costs returns the shares of time that each kind of collection takes. A kind that has not run for long fades.
func (a *Adaptive) costs() (young, full float64) {
	now := max(a.young.lastEnd, a.full.lastEnd)
	current := func(c *cost) float64 { return min(c.share.Mean, c.pause.Mean/float64(max(now-c.lastEnd, 1))) }
	return current(&a.young), current(&a.full)
}

// Cost returns the share of the time that collections take.
func (a *Adaptive) Cost() float64 {
	young, full := a.costs()
	return min(young+full, 1)
}

// Survivor returns the size that a survivor space should have.
func (a *Adaptive) Survivor() uintptr { return uintptr(a.survived.Padded()) }

// Threshold returns the next tenuring threshold, given the survivors' ages. It falls fast when they do not fit or
// when hardly any die, slowly when young collections are the dearer kind, and rises when full ones are.
func (a *Adaptive) Threshold(t *gc.Tenuring, overflowed bool) int {
	const tolerance, lasting = 1.1, 0.9
	var before, after uintptr
	for age := 1; age < min(t.Threshold, len(t.Ages)-1); age++ {
		before, after = before+a.ages[age], after+t.Ages[age+1]
	}
	a.ages = t.Ages
	lowest := min(1, t.Threshold)
	switch young, full := a.costs(); {
	case overflowed || before != 0 && float64(after) > lasting*float64(before) && young > full:
		return max(t.Threshold/3, lowest)
	case a.young.pause.count < 2:
		return t.Threshold
	case young > full*tolerance:
		return max(t.Threshold-1, lowest)
	case full > young*tolerance:
		return min(t.Threshold+1, t.MaxThreshold)
	default:
		return t.Threshold
	}
}

// Eden returns the size that Eden should have.
func (a *Adaptive) Eden(current uintptr) uintptr {
	young, _ := a.costs()
	return a.resize(current, &a.young, young)
}

// OldHeadroom returns how much free space the old generation should have after a full collection.
func (a *Adaptive) OldHeadroom(current uintptr) uintptr {
	_, full := a.costs()
	return a.resize(current, &a.full, full)
}

// resize grows a space, up to twofold, by its share in the cost. It shrinks it fast for the pause goal, and slowly
// for footprint.
func (a *Adaptive) resize(current uintptr, kind *cost, share float64) uintptr {
	const footprintStep = 0.95
	factor := footprintStep
	if pause := kind.pause.Mean + kind.pause.Deviation; a.PauseGoal != 0 && pause > float64(a.PauseGoal) {
		factor = max(float64(a.PauseGoal)/pause, 0.7)
	} else if total := a.Cost(); total > a.CostGoal {
		factor = 1 + min(share/total, total/a.CostGoal-1)
		if a.PauseGoal != 0 {
			factor = min(factor, float64(a.PauseGoal)/pause)
		}
	}
	return uintptr(float64(current) * factor)
}

// Overhead is the GC overhead limit.
type Overhead struct {
	// TimePercent and FreePercent are GCTimeLimit and GCHeapFreeLimit.
	TimePercent, FreePercent int
	futileRuns               int
}

// futileRunLimit is how many futile full collections in a row exceed the limit.
const futileRunLimit = 5

// Exceeded takes in a full collection that an allocation caused, with the free space that it left. It reports whether
// the program is getting nowhere, and goes on doing so until Reset.
func (o *Overhead) Exceeded(cost float64, free, capacity uintptr) bool {
	o.futileRuns++
	if cost*100 <= float64(o.TimePercent) || free*100 >= capacity*uintptr(o.FreePercent) {
		o.futileRuns = 0
	}
	return o.futileRuns >= futileRunLimit
}

// Reset gives the program a new chance, once it has had its error.
func (o *Overhead) Reset() { o.futileRuns = 0 }
