package service

import (
	"errors"
	"slices"

	"govm/gc/heap"
	pb "govm/proto/govmv1"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/inspect"
	"govm/runtime/loader"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

func (s *Service) Threads(synchronizers bool) (*pb.ThreadDump, error) {
	dump := &pb.ThreadDump{}
	s.pause(func(w *inspect.World) {
		threads, frames := w.Threads(), &frames{known: make(map[stack.Location]*pb.Frame)}
		if synchronizers {
			w.FindSynchronizers(threads)
		}
		for _, t := range threads {
			dump.Threads = append(dump.Threads, describe(t, frames))
		}
		for _, cycle := range inspect.Deadlocks(threads) {
			deadlock := &pb.Deadlock{}
			for _, t := range cycle {
				deadlock.ThreadIds = append(deadlock.ThreadIds, t.Number)
			}
			dump.Deadlocks = append(dump.Deadlocks, deadlock)
		}
		dump.GlobalRefs, dump.WeakGlobalRefs = w.Globals(), w.WeakGlobals()
	})
	return dump, nil
}

func describe(t *inspect.Thread, frames *frames) *pb.Thread {
	m := &pb.Thread{
		Name: t.Name(), Id: t.Number, Daemon: t.Daemon, Priority: t.Priority(), State: stateOf(t.Status()),
		NativeId: int64(t.TID.Load()), Address: uint64(t.Top()), ElapsedNs: new(thread.Now() - t.Born),
		AllocatedBytes: new(t.Allocated()), DefinedClasses: new(t.DefinedClasses),
	}
	if cpu, ok := t.CPUTime(); ok {
		m.CpuNs = new(int64(cpu))
	}
	if t.AwaitedClass != nil {
		m.AwaitedClass = new(t.AwaitedClass.String())
	}
	if t.Current != 0 && t.Current != t.Object {
		m.MountedId = *env.ThreadNumber.At(t.Current)
	}
	for _, held := range t.Synchronizers {
		m.Synchronizers = append(m.Synchronizers, object(held))
	}
	var hasMonitors bool
	m.Frames, hasMonitors = frames.of(t)
	if len(m.Frames) == 0 {
		return m
	}
	m.StackAddress = uint64(t.FP)
	if t.Wait != inspect.NotWaiting {
		lock := &pb.Lock{Kind: kindOf(t.Wait), Object: object(t.Blocker)}
		if t.Wait == inspect.Parking && t.Owner != nil {
			lock.OwnerId = t.Owner.Number
		}
		addLock(&m.Frames[0], lock)
	}
	if !hasMonitors { // which spares a second walk
		return m
	}
	for _, monitor := range t.Monitors() {
		if monitor.Object == 0 {
			object := &pb.Object{ClassName: monitor.Class.String()}
			addLock(&m.Frames[monitor.Frame], &pb.Lock{Kind: pb.Lock_ELIMINATED, Object: object})
		} else if monitor.Frame >= 0 {
			addLock(&m.Frames[monitor.Frame], &pb.Lock{Kind: pb.Lock_LOCKED, Object: object(monitor.Object)})
		}
	}
	return m
}

// frames holds the frames without locks, which threads share: most stand where many others do.
type frames struct {
	known map[stack.Location]*pb.Frame
	// stack and places are the last thread's, which the next one often repeats.
	stack  []*pb.Frame
	places []stack.Location
}

func (f *frames) of(t *inspect.Thread) (stack []*pb.Frame, hasMonitors bool) {
	depth := 0
	for frame := range t.Frames() {
		if l := frame.Location(); depth == len(f.stack) {
			f.stack, f.places = append(f.stack, f.at(l)), append(f.places, l)
		} else if f.places[depth] != l {
			f.stack[depth], f.places[depth] = f.at(l), l
		}
		depth, hasMonitors = depth+1, hasMonitors || frame.HasElidedMonitors()
	}
	return slices.Clone(f.stack[:depth]), hasMonitors || t.Held > 0
}

func (f *frames) at(l stack.Location) *pb.Frame {
	frame := f.known[l]
	if frame == nil {
		m, source := l.Method(), l.Source()
		frame = &pb.Frame{
			ClassName: m.Class.String(), Method: classfile.Text(m.Name), Module: moduleOf(m.Class),
			File: classfile.Text(source.File), Line: int32(source.Line),
			Native: m.Flags.Has(classfile.Native),
		}
		f.known[l] = frame
	}
	return frame
}

func addLock(frame **pb.Frame, lock *pb.Lock) {
	if f := *frame; f.Locks == nil {
		*frame = &pb.Frame{
			ClassName: f.ClassName, Method: f.Method, Module: f.Module, File: f.File, Line: f.Line, Native: f.Native,
		}
	}
	(*frame).Locks = append((*frame).Locks, lock)
}

func object(r heap.Ref) *pb.Object {
	name := class.Of(r).String()
	if r.Shape().Kind == heap.Mirror {
		name += " for " + env.ClassFor(r).String()
	}
	return &pb.Object{Address: address(r), ClassName: name}
}

func kindOf(wait inspect.Wait) pb.Lock_Kind {
	return [...]pb.Lock_Kind{
		inspect.Entering: pb.Lock_WAITING_TO_LOCK, inspect.Waiting: pb.Lock_WAITING_ON,
		inspect.Reentering: pb.Lock_WAITING_TO_RELOCK, inspect.Parking: pb.Lock_PARKING,
	}[wait]
}

func stateOf(status env.Status) pb.Thread_State {
	switch status {
	case env.Sleeping:
		return pb.Thread_SLEEPING
	case env.InObjectWait:
		return pb.Thread_WAITING
	case env.InTimedObjectWait:
		return pb.Thread_TIMED_WAITING
	case env.Parked:
		return pb.Thread_PARKED
	case env.ParkedTimed:
		return pb.Thread_TIMED_PARKED
	case env.Blocked:
		return pb.Thread_BLOCKED
	default:
		return pb.Thread_RUNNABLE
	}
}

func (s *Service) DumpThreadsToFile(path string, json, overwrite bool) (reply string, _ error) {
	const dumper = "jdk/internal/vm/ThreadDumper"
	method, supported := "dumpThreads", true
	if json {
		method = "dumpThreadsToJson"
	}
	err := s.inJava(func(t *env.Thread) {
		supported = loader.LoadClass(t, s.vm.Boot, dumper) != nil
		if supported {
			text := t.CallStatic(dumper, method, "(Ljava/lang/String;Z)[B", t.NewString(path), env.Bool(overwrite))
			reply = string(heap.Elements[byte](text.Ref()))
		}
	})
	if !supported {
		return "", errors.New("Thread.dump_to_file needs JDK 21 or later")
	}
	return reply, err
}
