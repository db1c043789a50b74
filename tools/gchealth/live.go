package gchealth

import (
	"cmp"
	"math"
	"slices"

	"govm/tools/gclog"
	"govm/tools/page"
)

type point = page.Point

// series is bytes over time.
type series []point

func (s series) last() float64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1].Y
}

// peak is the highest value between two times.
func (s series) peak(from, to float64) (highest float64) {
	for _, p := range s {
		if from <= p.X && p.X <= to {
			highest = max(highest, p.Y)
		}
	}
	return highest
}

func (s series) median() float64 {
	return slices.SortedFunc(slices.Values(s), func(a, b point) int { return cmp.Compare(a.Y, b.Y) })[len(s)/2].Y
}

func (s series) span() float64 { return s[len(s)-1].X - s[0].X }

// slope is that of the line of least squares.
func (s series) slope() float64 {
	var meanX, meanY, both, square float64
	for _, p := range s {
		meanX, meanY = meanX+p.X/float64(len(s)), meanY+p.Y/float64(len(s))
	}
	for _, p := range s {
		both, square = both+(p.X-meanX)*(p.Y-meanY), square+(p.X-meanX)*(p.X-meanX)
	}
	return both / square
}

// floors returns the lowest point in each quarter of the time that has one.
func (s series) floors() (floors series) {
	previous := -1
	for _, p := range s {
		if quarter := min(int(4*(p.X-s[0].X)/s.span()), 3); quarter != previous {
			floors, previous = append(floors, p), quarter
		} else if p.Y < floors.last() {
			floors[len(floors)-1] = p
		}
	}
	return floors
}

// climb returns the series if it climbs, or else its second half if that does, since a fault may set in late.
// least gives the smallest rise that counts, from where it starts.
func (s series) climb(least func(start float64) float64) series {
	if len(s) == 0 {
		return nil
	} else if s.climbs(least(s[0].Y)) {
		return s
	}
	half := slices.IndexFunc(s, func(p point) bool { return p.X >= s[0].X+s.span()/2 })
	newHigh := !slices.ContainsFunc(s[:half], func(p point) bool { return p.Y >= s.last() })
	if late := s[half:]; len(late) >= 8 && newHigh && late.climbs(2*least(late[0].Y)) {
		return late
	}
	return nil
}

// climbs tells whether a series rose by some bytes, and kept rising throughout: warming up levels off,
// and noise falls back.
func (s series) climbs(least float64) bool {
	if len(s) < 3 || s.span() < 2 {
		return false
	}
	floors := s.floors()
	pace := (floors.last() - floors[0].Y) / floors.span()
	for i := 1; i < len(floors); i++ {
		if floors[i].Y-floors[i-1].Y < pace*(floors[i].X-floors[i-1].X)/3 {
			return false
		}
	}
	return len(floors) >= 3 && floors.last()-floors[0].Y >= least && s.last() > floors.last()-least/2
}

func collectsOld(e gclog.Event) bool { return e.Kind == gclog.Full || e.Kind == gclog.Cycle }

// measureLive takes the live set from the collections of the whole heap. A young collection cannot tell it,
// except in hindsight: if the next old one finds hardly any garbage, what the young ones left was alive.
func (r *Report) measureLive() {
	events, since := r.history.Events, 0
	for i, e := range events {
		if !collectsOld(e) {
			continue
		}
		var young series
		for _, earlier := range events[since:i] {
			isNew := len(r.live) == 0 || earlier.Time > r.live[len(r.live)-1].X
			if earlier.Kind == gclog.Young && earlier.Heap.Known && isNew {
				young = append(young, point{X: earlier.Time, Y: float64(earlier.Heap.After)})
			}
		}
		since = i
		live, known := r.liveAt(events[i:])
		if !known {
			continue
		}
		if len(young) > 1 && !r.history.Concurrent() && young.last()-live <= (young.last()-young[0].Y)/4 {
			for _, p := range young {
				r.live = append(r.live, point{X: p.X, Y: min(p.Y, live)})
			}
		}
		r.live = append(r.live, point{X: e.Time, Y: live})
	}
	if len(r.live) == 0 {
		if len(events) > 0 {
			r.history.Note("The old generation was not collected, so the live set is unknown and a leak cannot show. " +
				"A few gojcmd PID GC.run, some time apart, would tell.")
		}
		return
	}
	r.LiveFirstBytes, r.LiveLastBytes = new(int64(r.live[0].Y)), new(int64(r.live.last()))
	if r.Seconds != nil && r.live.span() > 0 {
		r.LiveTrend = new(math.Round(r.live.slope()) + 0)
	}
}

// liveAt is the live set at the first event. A cycle's is the lowest that the heap gets before the next.
func (r *Report) liveAt(events []gclog.Event) (bytes float64, known bool) {
	if e := events[0]; e.Live > 0 {
		return float64(e.Live), true
	} else if e.Kind == gclog.Full {
		return float64(e.Heap.After), e.Heap.Known
	}
	next := 1 + slices.IndexFunc(events[1:], collectsOld)
	if next == 0 {
		const sweepTakes = 10 // pauses
		next = len(events)
		if next < sweepTakes && !r.history.Concurrent() {
			return 0, false
		}
	}
	bytes = math.Inf(1)
	for _, e := range events[:next] {
		// Other pauses of CMS and G1 leave Eden as it is.
		if e.Heap.Known && (r.history.Concurrent() || e.Kind == gclog.Young || e.Kind == gclog.Mixed) {
			bytes, known = min(bytes, float64(e.Heap.After)), true
		}
	}
	// A cycle that a full collection cut short freed nothing.
	if known && next < len(events) && events[next].Kind == gclog.Full && events[next].Heap.Known {
		bytes = min(bytes, float64(events[next].Heap.After))
	}
	return bytes, known
}
