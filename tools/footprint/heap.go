package footprint

import (
	"fmt"
	"strings"
	"time"

	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/finding"
	"govm/tools/gclog"
	"govm/tools/growth"
	"govm/tools/output"
	"govm/tools/profile"
)

// KindRisingHeap is that of a heap that may leak, as far as one can tell without a full collection.
const KindRisingHeap = "rising_heap"

// Rise is a steady climb of what collections leave in the heap. Young ones leave old garbage too.
type Rise struct {
	from, to, most int64
	seconds        float64
}

// RiseOf is nil if there is none.
func RiseOf(history *gclog.History, maxHeap int64) *Rise {
	const leastGain = 4 * megabyte
	var events []gclog.Event
	for _, e := range history.Events {
		if e.Heap.After == 0 {
			continue
		} else if len(events) > 0 && e.Heap.After < events[len(events)-1].Heap.After/10*9 {
			return nil // it is let go of now and then
		}
		events = append(events, e)
	}
	if len(events) < 3 {
		return nil
	}
	first, last := events[0], events[len(events)-1]
	if growth.Steady([]int64{first.Heap.After, events[len(events)/2].Heap.After, last.Heap.After}) < leastGain {
		return nil
	}
	return &Rise{first.Heap.After, last.Heap.After, maxHeap, last.Time - first.Time}
}

func (r *Rise) untilFull() time.Duration {
	return time.Duration(max(r.seconds*float64(r.most-r.to)/float64(r.to-r.from), 1)) * time.Second
}

// IsSteep tells that the heap would be full within minutes.
func (r *Rise) IsSteep() bool { return r.untilFull() < 5*time.Minute }

func (r *Rise) String() string {
	return fmt.Sprintf("What collections leave in the heap rose from %s to %s in %.0f s.",
		output.Bytes(r.from), output.Bytes(r.to), r.seconds)
}

// Finding takes a histogram of all objects, or nil.
func (r *Rise) Finding(all *pb.Histogram) finding.Finding {
	f := finding.Finding{
		Kind: KindRisingHeap, Confidence: finding.Possible,
		Title: fmt.Sprintf("The heap keeps filling: at this rate its %s are used up in %s",
			output.Bytes(r.most), r.untilFull()),
		Try: []string{"gojdoctor -heap PID tells a leak from garbage, and names the field that holds it"},
	}
	f.Note("%s", r)
	f.Note("The old generation has never been collected, so some or all of that may be garbage.")
	if all == nil {
		return f
	}
	const mostClasses = 3
	var largest, own []string
	report.SortHistogram(all)
	for _, row := range all.Rows {
		text := fmt.Sprintf("%s %s (%s)", output.Grouped(row.Instances), row.ClassName, output.Bytes(row.Bytes))
		if len(largest) < mostClasses {
			largest = append(largest, text)
		} else if len(own) < mostClasses && row.Instances >= 1000 && mayBeOwn(row.ClassName) {
			own = append(own, text)
		}
	}
	f.Note("With its garbage, the heap has %s.", strings.Join(append(largest, own...), ", "))
	return f
}

// mayBeOwn holds for a class of the program that is no array.
func mayBeOwn(class string) bool {
	return !strings.HasPrefix(class, "[") && !profile.Frame{Method: class}.InJDK()
}
