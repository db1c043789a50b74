package threaddump

import (
	"cmp"
	"slices"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

// form is who wrote a thread's lines.
type form int

const (
	// libraryForm is any that Java code writes. Its words for locks vary, and tell less than the thread's state.
	libraryForm form = iota
	hotSpotForm
	// debuggerForm is that of jhsdb and jstack -F.
	debuggerForm
)

// foreign is output of the program's own within a thread's lines.
type foreign int

const (
	noForeign foreign = iota
	// foreignTrace is an exception's frames, after which the thread's may go on.
	foreignTrace
	// foreignRest is all that follows the thread's last line.
	foreignRest
)

// thread is one that is being read.
type thread struct {
	*pb.Thread
	form form
	// doing is what the head says, for the forms that have no line for the state.
	doing        string
	hasStateLine bool
	// wait is the lock that it waits for or on, and owner that lock's holder.
	wait  *pb.Lock
	owner owner
	// early has the monitors that are listed before any frame.
	early []*pb.Lock
	// carrierFrames counts the frames before those of a mounted virtual thread.
	carrierFrames int
	// carrier is the id of the thread that runs a virtual one.
	carrier         int64
	inSynchronizers bool
	afterGap        bool
	foreign         foreign
}

func newThread(name string) *thread { return &thread{Thread: &pb.Thread{Name: name}} }

// readFrame takes a line that starts with "at ", and tells whether it is a frame.
func (t *thread) readFrame(line string, d *dump) bool {
	text := line[len("at "):]
	if strings.HasSuffix(text, "]") {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "[optimized]"), "[inlined]") // JRockit
	}
	if !strings.HasSuffix(text, ")") {
		return false
	}
	t.addFrame(text, parseFrame, d)
	return true
}

func (t *thread) addFrame(text string, parse func(string) *pb.Frame, d *dump) {
	switch t.foreign {
	case noForeign:
		t.Frames, t.afterGap = append(t.Frames, d.sharedFrame(text, parse)), false
	case foreignTrace:
		if isOutermost(parse(text)) {
			t.foreign = noForeign
		}
	}
}

func (t *thread) readDetail(line string, d *dump) {
	switch {
	case line == "":
		t.afterGap = true
	case strings.Contains(line, " @bci=") || strings.Contains(line, ") bci:"):
		t.form = debuggerForm
		_, text, _ := strings.Cut(strings.Replace(line, "* ", "- ", 1), "- ")
		t.addFrame(text, parseDebuggerFrame, d)
	case strings.HasPrefix(line, report.AwaitedClass):
		t.AwaitedClass = new(dotted(line[len(report.AwaitedClass):]))
	case strings.HasPrefix(line, report.Carrying):
		t.MountedId = parseID(line[len(report.Carrying):])
	case hasAnyPrefix(line, "- ", "-- ", "^-- "):
		d.size++
		t.readLock(strings.TrimLeft(line, "^- "))
	case hasAnyPrefix(line, "java.lang.Thread.State:", "State: ") && !t.hasStateLine:
		_, state, _ := strings.Cut(line, ":")
		t.State, t.hasStateLine = stateNamed(strings.TrimSpace(state)), true
		t.readWait(state)
	case strings.Contains(line, "ocked ownable synchronizers") || strings.Contains(line, "ocked synchronizers"):
		t.inSynchronizers = true
	case strings.Contains(line, "Mounted virtual thread "):
		t.carrierFrames = len(t.Frames)
	case strings.HasPrefix(line, "JavaThread state: "):
		t.form = debuggerForm
	case t.form == libraryForm && isBareFrame(line):
		t.addFrame(line, parseFrame, d)
	case t.form == libraryForm && len(t.Frames) == 0 && t.readWait(" "+line):
	default:
		t.readForeign(line)
	}
}

func (t *thread) readForeign(line string) {
	switch n := len(t.Frames); {
	case t.foreign == foreignRest:
	case n > 0 && (t.afterGap || isOutermost(t.Frames[n-1])) && !strings.HasPrefix(line, "local variable"):
		t.foreign = foreignRest
	case patterns().exception.MatchString(line):
		t.foreign = foreignTrace
	case strings.HasPrefix(line, "... ") && t.foreign == foreignTrace: // "... 12 more"
		t.foreign = noForeign
	}
}

// readWait reads the lock and its owner where they stand before the frames, and tells whether it found either.
func (t *thread) readWait(text string) bool {
	text, holder := cutOwner(text)
	if rest, ok := strings.CutPrefix(text, " waiting for "); ok { // IntelliJ
		holder.name, _, _ = report.CutLast(rest, " to release lock on ")
	}
	var object *pb.Object
	if _, rest, ok := report.CutLast(text, " on "); ok {
		object = parseObject(rest)
	}
	if object != nil {
		t.wait = &pb.Lock{Kind: pb.Lock_WAITING_ON, Object: object}
	}
	t.owner = cmp.Or(holder, t.owner)
	return object != nil || holder != owner{}
}

func (t *thread) readLock(text string) {
	kind, rest := lockKind(text)
	rest, holder := cutOwner(rest)
	if kind == pb.Lock_KIND_UNSPECIFIED && !t.inSynchronizers {
		return
	}
	lock := &pb.Lock{Kind: kind, Object: parseObject(rest)}
	if lock.Object == nil && !strings.HasPrefix(strings.TrimSpace(rest), "<") {
		return
	}
	t.foreign = noForeign // an exception's trace has no locks
	switch {
	case t.inSynchronizers || strings.HasPrefix(rest, "synchronizer "):
		if lock.Object != nil {
			t.Synchronizers = append(t.Synchronizers, lock.Object)
		}
	case report.IsWait(lock) && (kind != pb.Lock_WAITING_TO_RELOCK || len(t.Frames) <= 1):
		if t.wait.GetObject() == nil {
			t.wait = lock
		}
		t.owner = cmp.Or(holder, t.owner)
	case len(t.Frames) > 0:
		t.addLock(len(t.Frames)-1, lock)
	case lock.GetObject().GetAddress() != t.wait.GetObject().GetAddress():
		t.early = append(t.early, lock)
	}
}

// ownFrame returns a frame that locks may be added to. Those without locks are shared among the threads.
func (t *thread) ownFrame(depth int) *pb.Frame {
	if len(t.Frames) == 0 {
		t.Frames = []*pb.Frame{{}}
	}
	depth = min(max(depth, 0), len(t.Frames)-1)
	if f := t.Frames[depth]; len(f.Locks) == 0 {
		t.Frames[depth] = &pb.Frame{
			ClassName: f.ClassName, Method: f.Method, Module: f.Module, File: f.File, Line: f.Line, Native: f.Native,
		}
	}
	return t.Frames[depth]
}

func (t *thread) addLock(depth int, lock *pb.Lock) {
	f := t.ownFrame(depth)
	f.Locks = append(f.Locks, lock)
}

// setWait replaces the lock that a settled thread waits for.
func (t *thread) setWait(lock *pb.Lock) {
	f := t.ownFrame(0)
	f.Locks = slices.DeleteFunc(f.Locks, func(l *pb.Lock) bool { return l == t.wait })
	f.Locks, t.wait = slices.Insert(f.Locks, 0, lock), lock
}

// settle puts the thread into the model's terms, once all its lines have been read.
func (t *thread) settle() {
	if t.carrierFrames > 0 { // HotSpot prints a virtual thread after the carrier on top of which it runs
		t.Frames = slices.Concat(t.Frames[t.carrierFrames:], t.Frames[:t.carrierFrames])
	}
	if t.State == pb.Thread_STATE_UNSPECIFIED {
		t.State = t.inferState()
	}
	if n := len(t.Frames); n > 0 && t.Frames[n-1].ClassName == "java.lang.VirtualThread" { // JDK 21 has no other sign
		t.Virtual = true
	}
	if t.AwaitedClass == nil && t.awaitsInitializer() {
		t.AwaitedClass = new("")
	}
	if t.wait != nil && t.form == libraryForm {
		t.wait.Kind = t.kindOfWait()
	}
	for _, lock := range t.early {
		t.addLock(0, lock)
	}
	if t.wait != nil {
		t.setWait(t.wait)
	}
}

// awaitsInitializer knows the one sign that HotSpot 8 gives: a runnable thread in a wait that it has not called.
func (t *thread) awaitsInitializer() bool {
	return t.form == hotSpotForm && t.State == pb.Thread_RUNNABLE && len(t.Frames) > 0 && t.wait == nil &&
		strings.Contains(t.doing, "in Object.wait()") && !report.InObjectWait(t.Thread)
}

func (t *thread) innermostIs(method string) bool {
	return len(t.Frames) > 0 && strings.HasPrefix(t.Frames[0].Method, method) &&
		hasAnyPrefix(t.Frames[0].ClassName, "java.lang.", "sun.misc.", "jdk.internal.")
}

func (t *thread) inferState() pb.Thread_State {
	doing := strings.ToLower(t.doing)
	switch {
	case t.wait.GetKind() == pb.Lock_WAITING_TO_LOCK || strings.Contains(doing, "waiting for monitor entry"):
		return pb.Thread_BLOCKED
	case report.InObjectWait(t.Thread):
		return pb.Thread_WAITING
	case t.innermostIs("sleep"):
		return pb.Thread_SLEEPING
	case t.innermostIs("park"):
		isTimed := func(f *pb.Frame) bool { return f.Method == "parkNanos" || f.Method == "parkUntil" }
		if slices.ContainsFunc(t.Frames, isTimed) {
			return pb.Thread_TIMED_PARKED
		}
		return pb.Thread_PARKED
	case doing == "blocked" && len(t.Frames) > 0 && !t.Frames[0].Native:
		return pb.Thread_BLOCKED
	case t.form == libraryForm && !strings.Contains(doing, "runnable"):
	case t.Id != 0 || len(t.Frames) > 0:
		return pb.Thread_RUNNABLE
	}
	return pb.Thread_STATE_UNSPECIFIED
}

func (t *thread) kindOfWait() pb.Lock_Kind {
	isSynchronizer := strings.HasPrefix(t.wait.Object.GetClassName(), "java.util.concurrent.")
	switch {
	case t.State == pb.Thread_BLOCKED:
		return pb.Lock_WAITING_TO_LOCK
	case report.InObjectWait(t.Thread):
		return pb.Lock_WAITING_ON
	case t.innermostIs("park") || isSynchronizer:
		return pb.Lock_PARKING
	}
	return t.wait.Kind
}
