package doctor

import (
	"fmt"
	"os"
	"slices"
	"time"

	pb "govm/proto/govmv1"
	"govm/tools/crashes"
	"govm/tools/finding"
	"govm/tools/gclog"
	"govm/tools/profile"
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
	// Last is the counters at the end of the watch.
	Last        *vitals.Vitals
	Collections *gclog.History
	Threads     *threads.Series
	// Caught is a dump with a thread in System.gc().
	Caught   *pb.ThreadDump
	Profiles []*profile.Profile
	Memory   memoryEvidence
	Crashes  []*crashes.Report
	// Troubles are what kept the VM from answering.
	Troubles []finding.Finding
	// Properties and CommandLine are only for -save.
	Properties  *pb.Properties
	CommandLine string

	// Stops are the times that the tool kept the program from running.
	Stops []Stop
	// Notes say what could not be had.
	Notes []string
	// Partial says that so much is missing that no finding does not mean health.
	Partial bool
	// unpacked are copies without a name, which go with the process however it ends.
	unpacked []*os.File
}

func (e *Evidence) close() {
	for _, dump := range e.Memory.Dumps {
		dump.Close()
	}
	for _, file := range e.unpacked {
		_ = file.Close() // nothing is kept of it
	}
}

func (e *Evidence) isEmpty() bool {
	return e.Collections == nil && e.Threads == nil &&
		len(e.Profiles)+len(e.Memory.Dumps)+len(e.Crashes)+len(e.Troubles) == 0
}

// profileOf is the latest of an event, or nil.
func (e *Evidence) profileOf(event profile.Event) *profile.Profile {
	for _, p := range slices.Backward(e.Profiles) {
		if p.Event == event {
			return p
		}
	}
	return nil
}

func (e *Evidence) noteInterruption() {
	e.Partial = true
	e.note("Interrupted: this is what was known until then.")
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

func (e *Evidence) stoppedFor(reason string) time.Duration {
	if i := slices.IndexFunc(e.Stops, func(s Stop) bool { return s.For == reason }); i >= 0 {
		return time.Duration(e.Stops[i].Ms * float64(time.Millisecond))
	}
	return 0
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
