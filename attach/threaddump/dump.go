package threaddump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

// dump is one that is being read.
type dump struct {
	model   *pb.ThreadDump
	threads []*thread
	seen    map[identity]bool
	verdict verdict
	// frames shares the frames that hold no lock: large dumps repeat the same few.
	frames map[string]*pb.Frame
	// size counts the threads, frames and locks.
	size int
	// listEnded tells that HotSpot's list of threads has its end, and cut that a list in JSON lacks it.
	listEnded, cut bool
}

// identity tells a thread from the others of its dump.
type identity struct {
	name    string
	id      int64
	address uint64
}

func newDump() *dump {
	return &dump{model: &pb.ThreadDump{}, seen: map[identity]bool{}, frames: map[string]*pb.Frame{}}
}

func identityOf(t *thread) identity {
	if t.form == debuggerForm {
		return identity{t.Name, t.NativeId, t.Address}
	}
	return identity{t.Name, t.Id, t.Address}
}

func (d *dump) has(t *thread) bool {
	id := identityOf(t)
	// HotSpot has threads of its own with one name, and dumps that were edited by hand repeat any tid.
	return (id.id != 0 || id.address != 0 && d.model.Vm == "") && d.seen[id]
}

func (d *dump) add(t *thread) {
	d.threads = append(d.threads, t)
	d.seen[identityOf(t)] = true
	d.size++
}

func (d *dump) sharedFrame(text string, parse func(string) *pb.Frame) *pb.Frame {
	d.size++
	f := d.frames[text]
	if f == nil {
		f = parse(text)
		d.frames[text] = f
	}
	return f
}

func (d *dump) readEnd(line string) {
	_, counts, _ := strings.Cut(line, ": ")
	_, _ = fmt.Sscanf(counts, "%d, weak refs: %d", &d.model.GlobalRefs, &d.model.WeakGlobalRefs) // 8 has only the first
	d.listEnded = true
}

// isUnderWay tells that a title has been read, and the end that belongs to it has not.
func (d *dump) isUnderWay() bool {
	return d.model.Vm != "" && !d.listEnded || d.verdict.started && !d.verdict.ended
}

// isEmpty also holds for a line of a log that only looked like a thread's head.
func (d *dump) isEmpty() bool {
	if d.model.Vm != "" {
		return len(d.threads) == 0 && len(d.verdict.entries) == 0 && !d.listEnded
	}
	hasDetails := func(t *thread) bool { return len(t.Frames) > 0 || t.wait != nil }
	return len(d.verdict.entries) == 0 && !slices.ContainsFunc(d.threads, hasDetails)
}

func (d *dump) isComplete() bool {
	if d.listEnded || len(d.verdict.entries) > 0 {
		return true
	}
	if slices.ContainsFunc(d.threads, func(t *thread) bool { return t.form == debuggerForm }) {
		return true
	}
	if !slices.ContainsFunc(d.threads, func(t *thread) bool { return t.form == hotSpotForm }) {
		return !d.cut
	}
	// Before JDK 6, which added the lines for states, the list simply ended with the VM's own threads.
	last := d.threads[len(d.threads)-1].Name
	return (last == "VM Periodic Task Thread" || last == "Suspend Checker Thread") &&
		!slices.ContainsFunc(d.threads, func(t *thread) bool { return t.hasStateLine })
}

// finish completes the model.
func (d *dump) finish() {
	for _, t := range d.threads {
		t.settle()
	}
	d.addReportedThreads()
	d.assignIDs()
	for _, t := range d.threads {
		d.model.Threads = append(d.model.Threads, t.Thread)
	}
	d.findCarriers()
	d.findDebuggerWaits()
	d.findOwners()
	d.applyVerdict()
	d.model.Deadlocks = report.FindDeadlocks(d.model.Threads)
}

func (d *dump) assignIDs() {
	taken := map[int64]bool{0: true}
	for i, t := range d.threads {
		isJava := t.State != pb.Thread_STATE_UNSPECIFIED || len(t.Frames) > 0
		if isJava && taken[t.Id] {
			t.Id = -int64(i + 1)
		}
		taken[t.Id] = true
	}
}

func (d *dump) findCarriers() {
	mounted := map[int64]int64{}
	for _, t := range d.threads {
		if t.carrier != 0 {
			mounted[t.carrier] = t.Id
		}
	}
	for _, t := range d.threads {
		t.MountedId = cmp.Or(t.MountedId, mounted[t.Id])
	}
}

// findOwners takes a lock's owner from the dump's own word, or from the lists of synchronizers.
func (d *dump) findOwners() {
	byID, byName := map[int64]*thread{}, map[string]*thread{}
	synchronizerOwners := map[uint64]int64{}
	namesOwners := slices.ContainsFunc(d.threads, func(t *thread) bool { return t.owner != owner{} })
	for _, t := range slices.Backward(d.threads) {
		if namesOwners {
			byID[t.Id], byName[t.Name] = t, t
		}
		for _, object := range t.Synchronizers {
			synchronizerOwners[object.Address] = t.Id
		}
	}
	for _, t := range d.threads {
		switch {
		case t.wait.GetObject() == nil:
		case t.owner.id != 0 && byID[t.owner.id] != nil:
			t.wait.OwnerId = t.owner.id
		case t.owner.name != "" && byName[t.owner.name] != nil:
			t.wait.OwnerId = byName[t.owner.name].Id
		case t.wait.Kind == pb.Lock_PARKING:
			t.wait.OwnerId = synchronizerOwners[t.wait.Object.Address]
		}
	}
}

// findDebuggerWaits makes up for jhsdb, which lists the monitor that a thread is blocked on as locked.
func (d *dump) findDebuggerWaits() {
	var blocked []*thread
	for _, t := range d.threads {
		if t.form == debuggerForm && t.State == pb.Thread_BLOCKED && t.wait == nil && len(t.Frames) > 0 {
			blocked = append(blocked, t)
		}
	}
	if len(blocked) == 0 {
		return
	}
	claims := map[uint64]int{}
	for _, t := range d.threads {
		for _, object := range report.HeldLocks(t.Thread) {
			claims[object.Address]++
		}
	}
	for _, t := range blocked {
		for _, lock := range slices.Backward(t.Frames[0].Locks) { // jhsdb lists a frame's newest monitor last
			if lock.Object != nil && claims[lock.Object.Address] > 1 {
				t.wait = lock
				t.setWait(&pb.Lock{Kind: pb.Lock_WAITING_TO_LOCK, Object: lock.Object})
				break
			}
		}
	}
}
