// Package gchealth measures a history of collections, and names what is wrong with it.
package gchealth

import (
	"math"
	"slices"

	"govm/tools/finding"
	"govm/tools/gclog"
	"govm/tools/output"
)

// Figures are what a history comes to. One that it cannot show is nil.
type Figures struct {
	Source            string   `json:"source"`
	Collector         *string  `json:"collector"`
	Seconds           *float64 `json:"seconds"`
	YoungCollections  int      `json:"young_collections"`
	ConcurrentCycles  int      `json:"concurrent_cycles"`
	FullCollections   int      `json:"full_collections"`
	AllocationRate    *float64 `json:"allocated_bytes_per_second"`
	PromotionRate     *float64 `json:"promoted_bytes_per_second"`
	Pauses            int      `json:"pauses"`
	PauseP50          *float64 `json:"pause_p50_ms"`
	PauseP90          *float64 `json:"pause_p90_ms"`
	PauseP99          *float64 `json:"pause_p99_ms"`
	PauseMax          *float64 `json:"pause_max_ms"`
	PauseTotal        *float64 `json:"pause_total_ms"`
	PausedPercent     *float64 `json:"paused_percent"`
	HeapCapacityBytes *int64   `json:"heap_capacity_bytes"`
	LiveFirstBytes    *int64   `json:"live_first_bytes"`
	LiveLastBytes     *int64   `json:"live_last_bytes"`
	LiveTrend         *float64 `json:"live_bytes_per_second"`
}

// Report is the answer to whether a collector is healthy.
type Report struct {
	Figures
	Notes    []string          `json:"notes"`
	Findings []finding.Finding `json:"findings"`

	history *gclog.History
	// allocated and promoted are running totals, in bytes.
	allocated, promoted series
	live, metaspace     series
	capacity            int64
	// showsOld tells that young collections give the old generation's size.
	showsOld bool
}

// Examine measures a history. The source is its pid or file.
func Examine(source string, h *gclog.History) *Report {
	r := &Report{Figures: Figures{Source: source}, history: h}
	if h.Collector != "" {
		r.Collector = &h.Collector
	}
	if span := h.End - h.Start; !h.Untimed && span > 0 {
		r.Seconds = new(output.Round(span, 3))
	}
	r.count()
	r.measurePauses()
	r.measureFlow()
	r.measureLive()
	r.Findings, r.Notes = r.diagnose(), output.List(h.Notes)
	return r
}

func (r *Report) perSecond(amount float64) float64 { return amount / (r.history.End - r.history.Start) }

func (r *Report) count() {
	for _, e := range r.history.Events {
		switch e.Kind {
		case gclog.Young, gclog.Mixed:
			r.YoungCollections++
		case gclog.Cycle:
			r.ConcurrentCycles++
		case gclog.Full:
			r.FullCollections++
		}
		r.capacity = max(r.capacity, e.Heap.Capacity)
		r.showsOld = r.showsOld || e.Kind == gclog.Young && e.Old.Known
		if e.Metaspace.After > 0 {
			r.metaspace = append(r.metaspace, point{X: e.Time, Y: float64(e.Metaspace.After)})
		}
	}
	if r.capacity > 0 {
		r.HeapCapacityBytes = &r.capacity
	}
	if len(r.history.Events) == 0 {
		r.history.Note("No collection ran. Watch for longer, or read the VM's GC log.")
	}
}

func (r *Report) measurePauses() {
	var pauses []float64
	total := 0.0
	for _, e := range r.history.Events {
		if e.Paused {
			pauses, total = append(pauses, e.Pause), total+e.Pause
		}
	}
	r.Pauses = len(pauses)
	if r.Pauses == 0 && len(r.history.Events) > 0 {
		r.history.Note("The pauses do not show; a log written with -Xlog:gc* has them.")
		return
	}
	r.PauseTotal = new(output.Round(1000*total, 3))
	if r.Seconds != nil {
		r.PausedPercent = new(output.Round(min(100*r.perSecond(total), 100), 2))
	}
	if r.Pauses > 0 {
		slices.Sort(pauses)
		rank := func(percent int) *float64 { return new(output.Round(1000*pauses[(r.Pauses*percent+99)/100-1], 3)) }
		r.PauseP50 = rank(50)
		r.PauseP90 = rank(90)
		r.PauseP99 = rank(99)
		r.PauseMax = rank(100)
	}
}

// measureFlow sums what was allocated and promoted.
func (r *Report) measureFlow() {
	h := r.history
	var allocated, promoted float64
	var last gclog.Event
	for _, e := range h.Events {
		if !e.Heap.Known {
			continue
		}
		if e.Time > h.Start { // else it is the first of a log that begins in mid-run
			allocated += float64(allocatedBetween(last, e) + e.Allocated)
			if !h.NoAllocation {
				r.allocated = append(r.allocated, point{X: e.Time, Y: allocated})
			}
			if e.Kind == gclog.Young && !h.Concurrent() {
				promoted += float64(r.promotedBy(last, e))
				r.promoted = append(r.promoted, point{X: e.Time, Y: max(promoted, 0)})
			}
		}
		last = e
	}
	rate := func(total series) *float64 {
		if r.Seconds == nil || len(total) == 0 {
			return nil
		}
		return new(math.Round(r.perSecond(total.last())))
	}
	r.AllocationRate, r.PromotionRate = rate(r.allocated), rate(r.promoted)
	hasCapacity := func(e gclog.Event) bool { return e.Heap.Capacity > 0 }
	if h.Collector == "Z" && !h.NoAllocation && !slices.ContainsFunc(h.Events, hasCapacity) {
		h.Note("The allocation rate leaves out what was allocated during the cycles; -Xlog:gc* has that.")
	}
}

// allocatedBetween prefers the young generation's figures, because a sweep may have emptied the old one meanwhile.
func allocatedBetween(last, e gclog.Event) int64 {
	grown := e.Heap.Before - last.Heap.After
	if last.Young.Known && e.Young.Known && e.Old.Before < last.Old.After {
		grown = e.Young.Before - last.Young.After
	}
	return max(grown, 0)
}

func (r *Report) promotedBy(last, e gclog.Event) int64 {
	if e.Old.Known {
		return max(e.Old.After-e.Old.Before, 0)
	}
	if r.showsOld { // this one was cut short, by a full collection or by the file's start
		return 0
	}
	r.history.Note("Promotion is estimated from the heap's growth; -Xlog:gc* or -XX:+PrintGCDetails gives it exactly.")
	// Survivors come and go, and cancel out. A deep fall is the old generation's being collected.
	grown := e.Heap.After - last.Heap.After
	if (last.Kind == gclog.Young || last.Kind == gclog.Mixed) && last.Heap.Known && grown > -last.Heap.After/4 {
		return grown
	}
	return 0
}
