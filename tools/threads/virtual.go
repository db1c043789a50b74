package threads

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"govm/attach"
	"govm/attach/discover"
	"govm/attach/report"
	pb "govm/proto/govmv1"
	"govm/tools/connect"
	"govm/tools/finding"
)

// AddVirtual adds a VM's virtual threads to its dump. That runs Java code in the VM, so it first looks for a sign.
func AddVirtual(ctx context.Context, jvm connect.JVM, dump *pb.ThreadDump) error {
	if !servesVirtual(dump) && !mayHideVirtual(ctx, jvm, dump) {
		return nil
	}
	return addVirtual(ctx, jvm, dump)
}

// servesVirtual looks for a carrier at work, or for the threads that wake virtual ones.
func servesVirtual(dump *pb.ThreadDump) bool {
	return slices.ContainsFunc(dump.Threads, func(t *pb.Thread) bool {
		return t.MountedId != 0 || strings.HasPrefix(t.Name, "VirtualThread-un") || t.Name == "Read-Poller"
	})
}

// mayHideVirtual is for JDK 21, where virtual threads that wait without a timeout leave no sign in a dump.
func mayHideVirtual(ctx context.Context, jvm connect.JVM, dump *pb.ThreadDump) bool {
	if !strings.Contains(dump.Vm, "VM (21") || jvm.Process.Host != "" {
		return false
	}
	if jvm.Process.Kind == discover.Govmd { // which lists no classes
		return true
	}
	const class = "java.lang.VirtualThread$VThreadContinuation" // which only the making of one loads
	loaded, err := jvm.Answer(ctx, "VM.class_hierarchy "+class)
	return err == nil && strings.Contains(loaded, "--"+class)
}

func addVirtual(ctx context.Context, jvm connect.JVM, dump *pb.ThreadDump) error {
	all, err := attach.AllThreads(ctx, jvm.Target, jvm.Process)
	if err != nil {
		return err
	}
	mergeVirtual(dump, all)
	return nil
}

// mergeVirtual takes the virtual threads of a list of all. The list names locks by their hashes, and the dump by their
// addresses; the platform threads, which are in both, show which are the same.
func mergeVirtual(dump, all *pb.ThreadDump) {
	platform := byID(dump)
	addresses := map[uint64]uint64{}
	carriers := map[int64]*pb.Thread{}
	for _, t := range dump.Threads {
		if t.MountedId != 0 {
			carriers[t.MountedId] = t
		}
	}
	for _, listed := range all.Threads {
		if t := platform[listed.Id]; t != nil && t.MountedId == 0 {
			matchLocks(addresses, listed, t)
		}
	}
	for _, t := range all.Threads {
		hasNotRun := len(t.Frames) == 0 // which JDK 21 does not mark as virtual
		if platform[t.Id] != nil || !t.Virtual && !hasNotRun {
			continue
		}
		t.Virtual = true
		if t.State == pb.Thread_STATE_UNSPECIFIED {
			t.State = pb.Thread_RUNNABLE
		}
		for _, frame := range t.Frames {
			for _, lock := range frame.Locks {
				if address, known := addresses[lock.GetObject().GetAddress()]; known {
					lock.Object.Address = address
				}
			}
		}
		if carrier := carriers[t.Id]; carrier != nil {
			unmount(dump, carrier, t)
		}
		dump.Threads = append(dump.Threads, t)
	}
}

// unmount gives a virtual thread what a dump says of it under its carrier's name. On JDK 21 only govmd's dump has the
// monitors of a virtual thread.
func unmount(dump *pb.ThreadDump, carrier, t *pb.Thread) {
	own := max(slices.IndexFunc(carrier.Frames, func(f *pb.Frame) bool { return f.Method == "runContinuation" }), 0)
	mounted := &pb.Thread{Frames: carrier.Frames[:own]}
	if showsLocks(mounted) && !showsLocks(t) {
		t.Frames = mounted.Frames
		t.State = carrier.State
	}
	carrier.Frames = carrier.Frames[own:]
	t.AwaitedClass, carrier.AwaitedClass = carrier.AwaitedClass, nil
	for _, deadlock := range dump.Deadlocks {
		if i := slices.Index(deadlock.ThreadIds, carrier.Id); i >= 0 {
			deadlock.ThreadIds[i] = t.Id
		}
	}
}

func matchLocks(addresses map[uint64]uint64, listed, dumped *pb.Thread) {
	hashed := append([]*pb.Object{report.Blocker(listed)}, report.HeldLocks(listed)...)
	placed := append([]*pb.Object{report.Blocker(dumped)}, report.HeldLocks(dumped)...)
	for i := range min(len(hashed), len(placed)) {
		class, _, _ := strings.Cut(placed[i].GetClassName(), " for ")
		if hashed[i] != nil && hashed[i].ClassName == class {
			addresses[hashed[i].Address] = placed[i].Address
		}
	}
}

// creditMounted gives a virtual thread the time of its carrier. That is right for one that stays mounted.
func (s *step) creditMounted() {
	var threads map[int64]*pb.Thread
	for _, carrier := range s.dump.Threads {
		used, known := s.used[carrier]
		if carrier.MountedId == 0 || !known {
			continue
		}
		if threads == nil {
			threads = byID(s.dump)
		}
		if mounted := threads[carrier.MountedId]; mounted != nil {
			s.used[mounted] = used
			delete(s.used, carrier)
		}
	}
}

// blockedCarriers are the virtual threads that keep a carrier without using it.
func blockedCarriers(s step) (blocked []*pb.Thread) {
	threads := byID(s.dump)
	for _, carrier := range s.dump.Threads {
		t := threads[carrier.MountedId]
		if t == nil || len(t.Frames) == 0 {
			continue
		}
		used, isTimed := s.used[t]
		isIdle := isTimed && s.elapsed > 0 && used.busy(s.elapsed) < 0.2
		if isPinned(t) || t.State == pb.Thread_BLOCKED || t.AwaitedClass != nil || isIdle && holdsCarrierInVain(t) {
			blocked = append(blocked, t)
		}
	}
	return blocked
}

func isPinned(t *pb.Thread) bool {
	return slices.ContainsFunc(t.Frames, func(f *pb.Frame) bool { return f.Method == "parkOnCarrierThread" })
}

// holdsCarrierInVain takes a mounted thread whose carrier hardly ran. One that was caught in passing is in the JDK's
// own code for mounting, or nowhere in particular; one that is stuck is in a native method or at a monitor.
func holdsCarrierInVain(t *pb.Thread) bool {
	return t.Frames[0].Native && !strings.HasSuffix(t.Frames[0].ClassName, "Continuation") || isProgram(t.Frames[0])
}

// starved counts the virtual threads that could run, but have no carrier. JDK 21 shows only those that never ran.
func starved(dump *pb.ThreadDump) (count int) {
	mounted := map[int64]bool{}
	for _, t := range dump.Threads {
		mounted[t.MountedId] = true
	}
	for _, t := range dump.Threads {
		if t.Virtual && t.State == pb.Thread_RUNNABLE && !mounted[t.Id] {
			count++
		}
	}
	return count
}

// findPinning names virtual threads that block their carriers, if at nearly every look others were left waiting.
func (e *examination) findPinning() {
	looks := 0
	for _, s := range e.steps {
		if starved(s.dump) > 0 && len(blockedCarriers(s)) > 0 {
			looks++
		}
	}
	last := e.steps[len(e.steps)-1]
	var pinned []*watched
	for _, t := range blockedCarriers(last) {
		if !e.byID[t.Id].explained {
			pinned = append(pinned, e.byID[t.Id])
		}
	}
	if 3*looks < 2*len(e.steps) || len(pinned) == 0 {
		return
	}
	f := finding.Finding{
		Kind: kindPinned, Confidence: e.ifLasting(),
		Title: fmt.Sprintf("Pinned virtual threads: %s cannot leave the carrier, in %s",
			names(pinned), placesOf(pinned)),
		Try: []string{pinned[0].pinningAdvice()},
	}
	for _, t := range pinned[:min(len(pinned), 3)] {
		f.Note("%s blocks its carrier, %s", quoted(t.Name), whereabouts(t.Thread))
		if class := t.initializes(); class != "" {
			f.Note("It cannot unmount within the initialiser of %s", class)
		}
	}
	f.Note("%d virtual threads are ready to run, and have no carrier", starved(last.dump))
	e.report(f, pinned...)
}

func (t *watched) pinningAdvice() string {
	if t.initializes() != "" {
		return "move the waiting out of the static initialiser, or initialise the class on a platform thread"
	}
	return "do not wait under a native call, or before JDK 24 within synchronized: use a ReentrantLock there"
}
