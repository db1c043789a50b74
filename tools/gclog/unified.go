package gclog

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// unified reads what -Xlog:gc writes, with any decorators. The details of a collection come before its summary.
type unified struct {
	*parser
	// details has what is known so far of the collections under way, by their number.
	details map[int]*detail
	// lastCycle is the number of Shenandoah's last cycle.
	lastCycle  int
	regionSize int64
	explicit   bool
}

type detail struct {
	Event
	// The counts of G1's regions.
	regionsBefore, oldBefore, oldAfter int64
	// hasEden tells that the counts are whole: a rotated file may start among them.
	hasEden bool
	// liveYoung is kept apart because Z may collect the young generation twice in one cycle.
	liveYoung int64
}

func newUnified(p *parser) *unified {
	return &unified{parser: p, details: map[int]*detail{}, lastCycle: -1}
}

// read tells whether the line is of a unified log.
func (u *unified) read(line string) bool {
	decorators, rest, found := strings.Cut(line, "GC(")
	if !found {
		return u.readAside(line)
	}
	digits, message, _ := strings.Cut(rest, ") ")
	id, err := strconv.Atoi(digits)
	if err != nil || id < 0 {
		return u.readAside(line)
	}
	message, generation := strings.TrimSpace(message), byte(0)
	if len(message) > 3 && message[1] == ':' { // Z's "y: ", "Y: " and "O: "
		message, generation = strings.TrimSpace(message[2:]), message[0]
	}
	if e, ok := u.readSummary(id, message); ok {
		u.addNumbered(id, e, unifiedStamp(decorators))
		u.recogniseFrom(message)
	} else if looksLikeSummary(message) {
		u.noteUnread()
	} else {
		u.readDetail(id, generation, message)
	}
	return true
}

func looksLikeSummary(text string) bool {
	return strings.Contains(text, "->") &&
		containsAny(text, "Pause Young", "Pause Full", "Pause Mixed",
			"Pause Remark", "Pause Degenerated", "Collection (")
}

// readAside reads the lines that have no number of a collection.
func (u *unified) readAside(line string) bool {
	switch name := announcedCollector(line); {
	case name != "":
		u.beginRun()
		u.Collector = name
	case strings.HasSuffix(line, "ms") && strings.Contains(line, "Allocation Stall ("):
		u.Stalls++
	case u.Collector == "Shenandoah" && strings.Contains(line, "] Metaspace: "):
		_, sizes, _ := strings.Cut(line, "] Metaspace: ")
		u.readDetail(u.lastCycle, 0, "Metaspace: "+sizes)
	case strings.Contains(line, "Trigger") && strings.Contains(line, "(System.gc())"):
		u.explicit = true
	case looksLikeSummary(line) && !strings.Contains(line, "[Pause "):
		u.noteUnread()
	default:
		return false
	}
	return true
}

// announcedCollector reads the line with which a VM starts its log.
func announcedCollector(line string) string {
	const longest = len("Using The Z Garbage Collector")
	_, name, _ := strings.Cut(line[max(0, len(line)-longest):], "Using ")
	switch name {
	case "Serial", parNew, "Parallel", "G1", "Shenandoah":
		return name
	case "Concurrent Mark Sweep":
		return "CMS"
	case "The Z Garbage Collector":
		return "Z"
	}
	return ""
}

func (u *unified) detailOf(id int) *detail {
	const mostAtOnce = 1024
	if u.details[id] == nil {
		if len(u.details) >= mostAtOnce {
			clear(u.details)
		}
		u.details[id] = &detail{}
	}
	return u.details[id]
}

// readSummary reads the line that ends a pause or a concurrent collection.
func (u *unified) readSummary(id int, message string) (e Event, ok bool) {
	heap := strings.Contains(message, "->")
	pause := strings.HasPrefix(message, "Pause ") && strings.HasSuffix(message, "ms")
	cleanup := heap && hasAnyPrefix(message, "Concurrent cleanup", "Concurrent reset bitmaps")
	cycleOfZ := heap && hasAnyPrefix(message, "Garbage Collection", "Minor Collection", "Major Collection")
	if !pause && !cleanup && !cycleOfZ {
		return e, false
	}
	milliseconds, timed := numberAtEnd(strings.TrimSuffix(message, "ms"))
	if pause && !timed {
		return e, false
	}
	if heap {
		e = u.takeDetails(id, u.changeIn(message))
	}
	if pause {
		e.Pause, e.Paused = milliseconds/1000, true
	}
	labels := parenthesised(message)
	e.Failed = e.Failed || containsAny(message, "Evacuation Failure", "Degenerated")
	if i := slices.IndexFunc(labels, isCause); i >= 0 && heap {
		e.Cause = labels[i]
	}
	switch {
	case cleanup && id == u.lastCycle:
	case cleanup:
		e.Kind, u.lastCycle = Cycle, id
		if slices.Contains(labels, "Young") {
			e.Kind = Young
		}
	case slices.Contains(labels, "Mixed") || strings.HasPrefix(message, "Pause Mixed"):
		e.Kind = Mixed
	case containsAny(message, "Pause Young", "Minor Collection", "Pause Initial Mark ("):
		e.Kind = Young
	case containsAny(message, "Pause Full", "Pause Degenerated"):
		e.Kind = Full
	case cycleOfZ && e.Kind == Young:
	case !pause || strings.HasPrefix(message, "Pause Remark"):
		e.Kind = Cycle
	}
	if u.explicit && e.Kind >= Cycle {
		e.Cause, u.explicit = "System.gc()", false
	}
	return e, true
}

// isCause tells a cause from the other words in parentheses: G1's kind of pause, Shenandoah's steps, sizes.
func isCause(label string) bool {
	switch label {
	case "", "Normal", "Concurrent Start", "Concurrent End", "Prepare Mixed", "Mixed", "Young", "Old", "Global":
		return false
	}
	return 'A' <= label[0] && label[0] <= 'Z'
}

func (u *unified) takeDetails(id int, heap Change) Event {
	d := u.detailOf(id)
	delete(u.details, id)
	heap.Capacity = cmp.Or(heap.Capacity, d.Heap.Capacity)
	d.Heap, d.Live = heap, d.Live+d.liveYoung
	if d.hasEden && d.regionsBefore > 0 { // a rotated log does not state the size of a region, which is a power of two
		u.regionSize = max(u.regionSize, 1<<20, 1<<bits.Len64(uint64(max(heap.Before/d.regionsBefore-1, 0))))
		d.Old = Change{d.oldBefore * u.regionSize, d.oldAfter * u.regionSize, 0, true}
	}
	return d.Event
}

func (u *unified) addNumbered(id int, e Event, at stamp) {
	// Serial logs a full collection inside the young one that it replaces.
	if n := len(u.Events); n > 0 && e.Kind == Young && e.Paused && id == u.lastID-1 && u.Events[n-1].Kind == Full {
		full := &u.Events[n-1]
		full.Pause, full.Heap.Before = e.Pause, e.Heap.Before
		full.Failed = full.Failed || e.Failed
		if e.Old.Known {
			full.Young, full.Old = e.Young, e.Old
			full.Metaspace = e.Metaspace
		}
		return
	}
	// Only a pause is sure to end before the next number is given out.
	if id == 0 && u.lastID > 1 && e.Paused && (e.Kind == Young || e.Kind == Full) {
		u.beginRun()
	}
	u.add(e, at)
	u.foldScavengeIntoRemark()
	if len(u.Events) == 1 {
		u.firstID = id
	}
	u.lastID, u.fromStart = id, u.fromStart || id == 0
}

// foldScavengeIntoRemark counts a pause once if CMS ran a young collection inside the remark that has just ended.
func (u *unified) foldScavengeIntoRemark() {
	n := len(u.Events)
	if n < 2 || u.Events[n-1].Kind != Cycle || u.Events[n-2].Cause != "CMS Final Remark" {
		return
	}
	young, remark := &u.Events[n-2], u.Events[n-1]
	if remark.Pause >= young.Pause && (u.Untimed || remark.Time-remark.Pause < young.Time-young.Pause/2) {
		young.Pause, young.Paused = 0, false
	}
}

func (u *unified) readDetail(id int, generation byte, message string) {
	name, rest, _ := strings.Cut(message, ":")
	switch name {
	case "DefNew", "ParNew", "PSYoungGen":
		u.detailOf(id).Young = u.changeIn(rest)
		u.recognise(name)
	case "Tenured", "CMS", "ParOldGen", "PSOldGen":
		u.detailOf(id).Old = u.changeIn(rest)
		if name == "CMS" {
			u.recognise(name)
		}
	case "Metaspace":
		change := u.changeIn(rest)
		if used := size(u.firstSize.FindString(rest)); !change.Known && used > 0 {
			change = Change{used, used, 0, true}
		}
		if n := len(u.Events); n > 0 && id == u.lastCycle { // Shenandoah has it last
			u.Events[n-1].Metaspace = change
		} else {
			u.detailOf(id).Metaspace = change
		}
	case "To-space exhausted", "Promotion failed", "Concurrent mode failure":
		u.detailOf(id).Failed = true
	case "Minor cycle": // govmd's Z, in the form of JDK 17
		u.detailOf(id).Kind = Young
	case "Max Capacity":
		u.detailOf(id).Heap.Capacity = size(u.firstSize.FindString(rest))
	case "Live", "Allocated": // rows of Z's table, whose last column is the cycle's end
		if sizes := u.firstSize.FindAllString(rest, -1); sizes != nil {
			u.detailOf(id).readZ(name, generation, size(sizes[len(sizes)-1]))
		}
	default:
		if strings.HasPrefix(name, "Desired survivor size") {
			u.readThreshold(message, &u.detailOf(id).Event)
		}
		if !strings.HasSuffix(name, " regions") {
			return
		}
		if m := u.regions.FindStringSubmatch(message); m != nil {
			d := u.detailOf(id)
			d.regionsBefore += int64(number(m[2]))
			d.hasEden = d.hasEden || m[1] == "Eden"
			if m[1] == "Old" {
				d.oldBefore, d.oldAfter = int64(number(m[2])), int64(number(m[3]))
			}
		}
	}
}

func (d *detail) readZ(row string, generation byte, bytes int64) {
	switch {
	case row == "Allocated" && generation != 'O':
		d.Allocated += bytes
	case row == "Live" && generation == 'Y':
		d.liveYoung = bytes
	case row == "Live" && generation != 'y':
		d.Live = bytes
	}
}
