package doctor

import (
	"fmt"
	"slices"
	"time"

	"govm/tools/gclog"
	"govm/tools/threads"
	"govm/tools/vitals"
)

// Evidence is all that is known of a VM. Any part may be missing.
type Evidence struct {
	// Source is "pid 4711", or the names of files.
	Source string
	PID    int
	// Watched is how long a running VM was watched.
	Watched time.Duration
	// First and Last are the counters at the two ends of the watch.
	First, Last *vitals.Vitals
	Collections *gclog.History
	Threads     *threads.Series
	Memory      memoryEvidence

	// Stops are the times that the tool kept the program from running.
	Stops []Stop
	// Notes say what could not be had.
	Notes []string
	// Partial says that so much is missing that no finding does not mean health.
	Partial bool
}

// Stop sums up the requests of one kind.
type Stop struct {
	For   string  `json:"for"`
	Count int     `json:"count"`
	Ms    float64 `json:"ms"`
}

func (e *Evidence) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(e.Notes, note) {
		e.Notes = append(e.Notes, note)
	}
}

func (e *Evidence) addStop(reason string, length time.Duration) {
	i := slices.IndexFunc(e.Stops, func(s Stop) bool { return s.For == reason })
	if i < 0 {
		i = len(e.Stops)
		e.Stops = append(e.Stops, Stop{For: reason})
	}
	e.Stops[i].Count++
	e.Stops[i].Ms += float64(length.Microseconds()) / 1000
}
