package gclog

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// unified reads what -Xlog:gc writes, with any decorators. The details of a collection come before its summary.
type unified struct {
	*parser
	// details has what is known so far of the collections under way, by their number.
	details map[int]*detail
	// lastID is the number of the last event, and lastCycle of Shenandoah's last cycle.
	lastID, lastCycle int
	regionSize        int64
	explicit          bool
}

type detail struct {
	Event
	// The counts of G1's regions.
	regionsBefore, oldBefore, oldAfter int64
	// liveYoung is kept apart because Z may collect the young generation twice in one cycle.
	liveYoung int64
}

// read tells whether the line is of a unified log.
func (u *unified) read(line string) bool {
	decorators, rest, found := strings.Cut(line, "GC(")
	digits, message, closed := strings.Cut(rest, ") ")
	if !found || !closed || len(digits) > 9 || strings.Trim(digits, "0123456789") != "" {
		return u.readAside(line)
	}
	id := int(number(digits))
	message, generation := strings.TrimSpace(message), byte(0)
	if len(message) > 3 && message[1] == ':' { // Z's "y: ", "Y: " and "O: "
		message, generation = strings.TrimSpace(message[2:]), message[0]
	}
	if e, ok := u.readSummary(id, message); ok {
		e.Time = u.timeOf(decorators)
		u.addNumbered(id, e)
		u.recognise(message)
	} else {
		u.readDetail(id, generation, message)
	}
	return true
}

func (u *unified) readAside(line string) bool {
	_, message, _ := strings.Cut(line, "] ")
	switch {
	case strings.HasPrefix(line, "Using ") || strings.HasPrefix(message, "Using ") && strings.Contains(line, "[gc"):
		if name := collectorOf(line); name != "" && len(cmp.Or(message, line)) < len("Using The Z Garbage Collector.") {
			u.restart()
			u.Collector = name
		}
	case strings.Contains(line, "Allocation Stall (") && strings.HasSuffix(line, "ms"):
		u.Stalls++
	case strings.HasPrefix(message, "Metaspace: ") && u.Collector == "Shenandoah":
		u.readDetail(u.lastCycle, 0, message)
	case strings.Contains(line, "Trigger") && strings.Contains(line, "(System.gc())"):
		u.explicit = true
	default:
		return false
	}
	return true
}

func (u *unified) timeOf(decorators string) float64 {
	if m := u.uptime.FindStringSubmatch(decorators); m != nil {
		seconds := number(m[1])
		switch m[2] {
		case "ms":
			seconds /= 1e3
		case "ns":
			seconds /= 1e9
		}
		u.dated = m[2] == "ns" || seconds > 1e9 // timenanos counts from any point, and timemillis from 1970
		return seconds
	} else if m := u.date.FindStringSubmatch(decorators); m != nil {
		date, _ := parseDate(m[1])
		u.dated = true
		return date
	}
	return -1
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
	cleanup := heap && strings.HasPrefix(message, "Concurrent cleanup")
	if !pause && !cleanup && !(heap && containsAny(message[:min(len(message), 20)], "Garbage Collection", "Minor Collection", "Major Collection")) {
		return e, false
	}
	if heap {
		e = u.takeDetails(id, u.changeIn(message))
	}
	if m := u.summary.FindStringSubmatch(message[max(0, len(message)-24):]); pause && m != nil {
		e.Pause, e.Paused = number(m[1])/1000, true
	}
	labels := parenthesised(message)
	e.Failed = e.Failed || containsAny(message, "Evacuation Failure", "Degenerated")
	if i := slices.IndexFunc(labels, isCause); i >= 0 && heap {
		e.Cause = labels[i]
	}
	switch {
	case cleanup && id == u.lastCycle:
	case cleanup:
		if e.Kind, u.lastCycle = Cycle, id; slices.Contains(labels, "Young") {
			e.Kind = Young
		}
	case slices.Contains(labels, "Mixed") || strings.HasPrefix(message, "Pause Mixed"):
		e.Kind = Mixed
	case containsAny(message, "Pause Young", "Minor Collection", "Pause Initial Mark (G1"):
		e.Kind = Young
	case containsAny(message, "Pause Full", "Pause Degenerated"):
		e.Kind = Full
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
	return label != "" && label[0] >= 'A' && label[0] <= 'Z' &&
		!slices.Contains([]string{"Normal", "Concurrent Start", "Concurrent End", "Prepare Mixed", "Mixed", "Young", "Old", "Global"}, label)
}

func (u *unified) takeDetails(id int, heap Change) Event {
	d := u.detailOf(id)
	delete(u.details, id)
	heap.Capacity = cmp.Or(heap.Capacity, d.Heap.Capacity)
	d.Heap, d.Live = heap, d.Live+d.liveYoung
	if d.regionsBefore > 0 { // a rotated log does not state the size of a region, which is a power of two
		u.regionSize = max(u.regionSize, 1<<20, 1<<bits.Len64(uint64(max(heap.Before/d.regionsBefore-1, 0))))
		d.Old = Change{d.oldBefore * u.regionSize, d.oldAfter * u.regionSize, 0, true}
	}
	return d.Event
}

func (u *unified) addNumbered(id int, e Event) {
	// Serial logs a full collection inside the young one that it replaces.
	if n := len(u.Events); n > 0 && e.Kind == Young && e.Paused && id == u.lastID-1 && u.Events[n-1].Kind == Full {
		full := &u.Events[n-1]
		full.Pause, full.Failed, full.Heap.Before = e.Pause, full.Failed || e.Failed, e.Heap.Before
		if e.Old.Known {
			full.Young, full.Old, full.Metaspace = e.Young, e.Old, e.Metaspace
		}
		return
	}
	if id == 0 && u.lastID > 1 {
		u.restart()
	}
	u.add(e)
	u.lastID, u.fromStart = id, u.fromStart || id == 0
}

func (u *unified) readDetail(id int, generation byte, message string) {
	name, rest, _ := strings.Cut(message, ":")
	switch name {
	case "DefNew", "ParNew", "PSYoungGen":
		u.detailOf(id).Young = u.changeIn(rest)
		u.recognise(name)
	case "Tenured", "CMS", "ParOldGen", "PSOldGen":
		u.detailOf(id).Old = u.changeIn(rest)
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
	case "To-space exhausted", "Promotion failed":
		u.detailOf(id).Failed = true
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
			if d.regionsBefore += int64(number(m[2])); m[1] == "Old" {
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
