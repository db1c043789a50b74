package threaddump

import (
	"cmp"
	"strconv"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

// verdict is the VM's own report on deadlocks. It is believed over the stacks, which may be damaged or missing.
type verdict struct {
	entries []*reportedWait
	// These tell how far the report has been read: to its title, to the stacks that it repeats, to its last line.
	started, hasStacks, ended bool
	// stacks has the threads of that part.
	stacks []*thread
}

// reportedWait says that one thread waits for another's lock.
type reportedWait struct {
	name string
	// ownerLine is the rest of the line after the quote that opens the owner's name.
	ownerLine string
	lock      *pb.Lock
	thread    *thread
}

// readVerdict tells whether a line belongs to the report.
func (s *scanner) readVerdict(line, text string) bool {
	const heldBy = `which is held by "`
	v := &s.dump.verdict
	switch {
	case strings.Contains(line, "Found one Java-level deadlock"), strings.Contains(line, "Deadlock Detection:"):
		s.startVerdict(line)
	case strings.Contains(line, "waiting to lock monitor "), strings.Contains(line, "waiting to lock Monitor@"),
		strings.Contains(line, "waiting for ownable synchronizer "):
		return s.readReportedWait(line)
	case len(v.entries) == 0:
		return false
	case v.hasStacks && patterns().verdictEnd.MatchString(line):
		v.ended, s.thread = true, nil
	case strings.Contains(line, heldBy):
		_, name, _ := strings.Cut(line, heldBy)
		v.entries[len(v.entries)-1].ownerLine = strings.TrimRight(name, " ")
	case strings.Contains(line, "Java stack information for the threads"):
		v.hasStacks = true
	case v.hasStacks && strings.HasSuffix(text, `":`):
		s.thread = newThread(s.reportedName(text))
		s.thread.form = hotSpotForm
		v.stacks = append(v.stacks, s.thread)
		s.dump.size++
	default:
		return false
	}
	return true
}

func (s *scanner) startVerdict(line string) {
	// jhsdb has its report first, and HotSpot last.
	stamp, _, isFirst := strings.Cut(line, "Deadlock Detection:")
	if isFirst || s.dump.verdict.ended {
		s.finishDump()
	}
	stamp, _, _ = strings.Cut(stamp, "Found one Java-level deadlock")
	s.learnStamp(stamp)
	s.dump.verdict.started = true
	s.thread, s.nameLines = nil, s.nameLines[:0]
}

// reportedName returns the name that ends in a line `name":`.
func (s *scanner) reportedName(lastLine string) string {
	name := strings.TrimPrefix(lastLine, `"`)
	if len(s.nameLines) > 0 && hasOpenQuote(s.nameLines) {
		name = strings.Join(s.nameLines, "\n") + "\n" + lastLine
	}
	return strings.TrimSuffix(name, `":`)
}

func (s *scanner) readReportedWait(line string) bool {
	name, _, named := report.CutLast(strings.Join(s.nameLines, "\n"), `":`)
	if !named {
		return false
	}
	lock := &pb.Lock{Kind: pb.Lock_WAITING_TO_LOCK, Object: &pb.Object{}}
	if strings.Contains(line, "ownable synchronizer") {
		lock.Kind = pb.Lock_PARKING
	}
	if m := patterns().reportedObject.FindStringSubmatch(line); m != nil {
		lock.Object.Address, _ = strconv.ParseUint(m[1], 0, 64)
	}
	if _, class, ok := report.CutLast(strings.ReplaceAll(line, "(a ", " a "), " a "); ok {
		class, _, _ = strings.Cut(class, ")")
		lock.Object.ClassName = dotted(class)
	}
	v := &s.dump.verdict
	v.entries = append(v.entries, &reportedWait{name: name, lock: lock})
	s.thread, s.nameLines = nil, s.nameLines[:0]
	s.dump.size++
	return true
}

// isHeldBy compares only the first line of a name: nothing tells where one of several lines ends.
func (w *reportedWait) isHeldBy(name string) bool {
	firstLine, _, _ := strings.Cut(name+`"`, "\n")
	return strings.TrimRight(firstLine, " ") == w.ownerLine
}

// addReportedThreads finds the thread of each entry, and adds those that only the report has.
func (d *dump) addReportedThreads() {
	v := &d.verdict
	if len(v.entries) == 0 {
		return
	}
	for _, t := range v.stacks {
		t.settle()
	}
	listed, repeated := threadsByName(d.threads), threadsByName(v.stacks)
	for _, entry := range v.entries {
		entry.thread = entry.takeThread(listed)
		if entry.thread == nil {
			entry.thread = cmp.Or(entry.takeThread(repeated), newThread(entry.name))
			entry.thread.State = pb.Thread_BLOCKED
			if entry.lock.Kind == pb.Lock_PARKING {
				entry.thread.State = pb.Thread_PARKED
			}
			d.add(entry.thread)
		}
	}
}

func threadsByName(threads []*thread) map[string][]*thread {
	byName := map[string][]*thread{}
	for _, t := range threads {
		byName[t.Name] = append(byName[t.Name], t)
	}
	return byName
}

// takeThread goes by the lock too, as names need not be unique.
func (w *reportedWait) takeThread(byName map[string][]*thread) *thread {
	candidates := byName[w.name]
	if len(candidates) == 0 {
		return nil
	}
	best := 0
	for i, t := range candidates {
		if t.wait.GetObject() != nil && t.wait.Object.Address == w.lock.Object.Address {
			best = i
			break
		} else if t.State == pb.Thread_BLOCKED && candidates[best].State != pb.Thread_BLOCKED {
			best = i
		}
	}
	found := candidates[best]
	candidates[best] = candidates[0]
	byName[w.name] = candidates[1:]
	return found
}

// applyVerdict corrects each wait that the stacks do not show as the report does.
func (d *dump) applyVerdict() {
	entries := d.verdict.entries
	if len(entries) == 0 {
		return
	}
	shown := map[*pb.Thread]report.Wait{}
	for _, wait := range report.FindWaits(d.model.Threads) {
		shown[wait.Thread] = wait
	}
	for i, entry := range entries {
		wait, address := shown[entry.thread.Thread], entry.lock.Object.Address
		sameLock := wait.Lock != nil && (address == 0 || wait.Lock.Address == address)
		if sameLock && wait.Owner != nil && entry.isHeldBy(wait.Owner.Name) {
			continue
		}
		if sameLock {
			entry.lock.Object = wait.Lock
		}
		entry.lock.OwnerId = ownerIn(entries, i).GetId()
		entry.thread.setWait(entry.lock)
	}
}

// ownerIn relies on the report's order: an entry's owner comes next, or else is where the cycle began.
func ownerIn(entries []*reportedWait, i int) *pb.Thread {
	if i+1 < len(entries) && entries[i].isHeldBy(entries[i+1].name) {
		return entries[i+1].thread.Thread
	}
	const longestCycle = 10_000
	for j := i - 1; j >= max(0, i-longestCycle); j-- {
		if entries[i].isHeldBy(entries[j].name) {
			return entries[j].thread.Thread
		}
	}
	return nil
}
