package gclog

import (
	"cmp"
	"math"
	"slices"
)

// clock is what the times of a segment's events are.
type clock int

const (
	noClock clock = iota
	uptimeClock
	dateClock
)

// segment is a stretch of one file in which one VM's time runs on. A run is one or more of them.
type segment struct {
	History
	clock clock
	// boot is the date at which the VM started, or 0 if the log does not have both clocks.
	boot float64
	// fromStart tells that the segment has the run's first collection, and afterHeader that it seems to.
	fromStart, afterHeader bool
	// firstID and lastID number the events of a unified log, and are -1 for others.
	firstID, lastID int
	// file and position count the files and all their segments, the oldest first.
	file, position int
	// files is how many files the segment has been joined from.
	files int
}

func (s *segment) first() float64 { return s.Events[0].Time }
func (s *segment) last() float64  { return s.Events[len(s.Events)-1].Time }

// timeOf reads a stamp by the segment's clock.
func (s *segment) timeOf(at stamp) (seconds float64, known bool) {
	switch {
	case s.clock == dateClock:
		return at.date, at.hasDate
	case s.clock == uptimeClock && !at.hasUptime && at.hasDate && s.boot != 0:
		return max(at.date-s.boot, 0), true
	}
	return at.uptime, at.hasUptime && s.clock == uptimeClock
}

// endsBefore tells whether an event belongs to another run, or to a part that is out of order.
func (s *segment) endsBefore(at stamp) bool {
	if len(s.Events) == 0 {
		return false
	}
	seconds, known := s.timeOf(at)
	switch {
	case s.clock == noClock: // the stamp of a first line may have been cut off
		return len(s.Events) > 1 && (at.hasUptime || at.hasDate)
	case !known:
		return false
	case s.clock == dateClock: // which may be set back a little
		return seconds < s.first()-1
	}
	return seconds < s.last()-min(1, s.last()/2)
}

func (s *segment) append(e Event, at stamp) {
	if s.clock == noClock && at.hasUptime {
		s.clock = uptimeClock
	} else if s.clock == noClock && at.hasDate {
		s.clock = dateClock
	}
	if at.hasUptime && at.hasDate {
		s.boot = at.date - at.uptime
	}
	seconds, known := s.timeOf(at)
	switch {
	case s.clock == noClock:
		seconds = float64(len(s.Events))
	case s.Untimed: // the first line, which has lost its stamp
		s.Events[0].Time = seconds
	case !known:
		seconds = s.last()
	}
	s.Untimed, e.Time = s.clock == noClock, seconds
	s.Events = append(s.Events, e)
}

// isFollowedBy tells whether another segment goes on where this one ends.
func (s *segment) isFollowedBy(next *segment) bool {
	const drift, idsAtOnce = 60, 16
	sameCollector := s.Collector == next.Collector || !isNamed(s.Collector) || !isNamed(next.Collector)
	switch {
	case next.fromStart || next.afterHeader || s.clock != next.clock || !sameCollector:
		return false
	case s.clock != noClock && next.first() < s.last():
		return false
	case s.lastID >= 0 && next.firstID >= 0:
		return max(next.firstID-s.lastID, s.lastID-next.firstID) <= idsAtOnce
	case s.boot != 0 && next.boot != 0:
		return math.Abs(s.boot-next.boot) <= drift
	}
	return s.file != next.file || s.clock == dateClock
}

func isNamed(collector string) bool { return collector != "" && collector != parNew }

func (s *segment) join(next *segment) {
	if !isNamed(s.Collector) {
		s.Collector = cmp.Or(next.Collector, s.Collector)
	}
	for _, e := range next.Events {
		if s.Untimed {
			e.Time = float64(len(s.Events))
		}
		s.Events = append(s.Events, e)
	}
	for _, note := range next.Notes {
		s.Note("%s", note)
	}
	if s.file != next.file {
		s.files++
	}
	s.Stalls += next.Stalls
	s.Unread += next.Unread
	s.Safepoints.join(next.Safepoints)
	s.boot, s.lastID = next.boot, next.lastID
	s.file, s.position = next.file, max(s.position, next.position)
}

// lastDate is 0 if the log has no dates.
func (s *segment) lastDate() float64 {
	switch {
	case s.clock == dateClock:
		return s.last()
	case s.boot != 0:
		return s.boot + s.last()
	}
	return 0
}

// joinRuns puts rotated files in order by their own times, since their names go round and copying loses their dates.
func joinRuns(segments []*segment) (runs []*segment) {
	slices.SortStableFunc(segments, func(a, b *segment) int {
		if a.Untimed && b.Untimed {
			return cmp.Compare(a.firstID, b.firstID)
		}
		return cmp.Or(cmp.Compare(a.clock, b.clock), cmp.Compare(a.first(), b.first()))
	})
	for _, s := range segments {
		var before *segment
		for _, run := range runs {
			if run.isFollowedBy(s) && (before == nil || run.last() > before.last()) {
				before = run
			}
		}
		if before == nil {
			runs = append(runs, s)
		} else {
			before.join(s)
		}
	}
	return runs
}

// latest goes by the dates in the logs if all have them, and else by the order of the files.
func latest(runs []*segment) *segment {
	if slices.ContainsFunc(runs, func(s *segment) bool { return s.lastDate() == 0 }) {
		return slices.MaxFunc(runs, func(a, b *segment) int { return cmp.Compare(a.position, b.position) })
	}
	return slices.MaxFunc(runs, func(a, b *segment) int { return cmp.Compare(a.lastDate(), b.lastDate()) })
}

// history sets the time that a run covers. What came before its first event counts only if no collection fell in it.
func (s *segment) history() *History {
	for i := range s.Events { // threads may log out of order, and clocks may be set back
		s.End = max(s.End, s.Events[i].Time)
		s.Events[i].Time = s.End
	}
	// People keep the header when they cut a log down.
	const startUp = 60
	fromStart := s.fromStart || s.afterHeader && s.first() <= max(startUp, s.End-s.first())
	if !fromStart || s.clock == dateClock {
		s.Start = s.first()
	}
	if s.Untimed {
		s.Note("The log has no time stamps, and so gives no rates: " +
			"add -XX:+PrintGCTimeStamps, or the uptime decorator.")
	}
	if s.Unread > 0 {
		s.Note("Entries that look like collections but could not be read, and are left out: %d.", s.Unread)
	}
	return &s.History
}
