package management

import (
	"math"
	"slices"

	"govm/gc/heap"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/inspect"
	"govm/runtime/javathread"
	"govm/runtime/native/lang"
	"govm/runtime/stack"
)

const (
	threadInfoClass = "java/lang/management/ThreadInfo"
	// The library finds these two bits in a ThreadInfo's status.
	suspended env.Status = 0x100000
	inNative  env.Status = 0x400000
)

// request says what a dump shows.
type request struct {
	// numbers is nil for all threads.
	numbers                 []int64
	depth                   int
	monitors, synchronizers bool
}

// threadInfo is what a pause saw of a thread.
type threadInfo struct {
	thread, blocker, owner  env.Handle
	status                  env.Status
	blocks, waits           contention
	stack                   []stack.Location
	monitors, synchronizers []env.Handle
	monitorFrames           []int32
}

type contention struct{ count, millis int64 }

func threadInfoNatives(m env.Methods) {
	const infos = "[L" + threadInfoClass + ";"
	addVoid(m, "getThreadInfo1([JI"+infos+")V", func(t *env.Thread, a env.Args) {
		all := dump(t, request{numbers: numbersIn(a.Ref(0)), depth: depthOf(a.Int(1))})
		for i := range all.Ref().Length() {
			t.SetElement(a.Handle(2), i, env.Ref(t.Element(all.Ref(), i)))
		}
	})
	m.Add("dumpThreads0([JZZI)"+infos, func(t *env.Thread, a env.Args) env.Value {
		return dump(t, request{numbersIn(a.Ref(0)), depthOf(a.Int(3)), a.Bool(1), a.Bool(2)}).Value()
	})
}

func numbersIn(array heap.Ref) []int64 {
	if array == 0 {
		return nil
	}
	return append([]int64{}, heap.Elements[int64](array)...)
}

func depthOf(limit int32) int {
	if limit < 0 {
		return math.MaxInt
	}
	return int(limit)
}

// dump returns a ThreadInfo[], with null for each number that no live thread has.
func dump(t *env.Thread, r request) env.Handle {
	if i := slices.IndexFunc(r.numbers, func(number int64) bool { return number <= 0 }); i >= 0 {
		t.Throw(illegalArgument, "Invalid thread ID entry")
	}
	var infos []*threadInfo
	inspect.Pause(t.VM, t, func(w *inspect.World) {
		threads := w.Threads()
		if r.synchronizers {
			w.FindSynchronizers(threads)
		}
		if r.numbers != nil {
			threads = choose(threads, r.numbers)
		}
		infos = make([]*threadInfo, len(threads))
		for i, other := range threads {
			if other != nil {
				infos[i] = r.describe(t, other)
			}
		}
	})
	return t.NewObjects(threadInfoClass, len(infos), func(i int) env.Arg {
		if infos[i] == nil {
			return env.Null
		}
		return infos[i].object(t)
	})
}

func choose(threads []*inspect.Thread, numbers []int64) []*inspect.Thread {
	byNumber := make(map[int64]*inspect.Thread, len(threads))
	for _, t := range threads {
		byNumber[t.Number] = t
	}
	chosen := make([]*inspect.Thread, len(numbers))
	for i, number := range numbers {
		chosen[i] = byNumber[number]
	}
	return chosen
}

// describe runs in the pause, and keeps what it finds in t's handles.
func (r *request) describe(t *env.Thread, other *inspect.Thread) *threadInfo {
	info := &threadInfo{
		thread: t.Handle(other.Object), blocker: t.Handle(other.Blocker), status: other.Status(),
		blocks: contentionOf(t.VM, &other.Blocks), waits: contentionOf(t.VM, &other.Waits),
	}
	if other.Owner != nil {
		info.owner = t.Handle(other.Owner.Object)
	}
	for f := range other.Frames() {
		isRunningTop := info.stack == nil && other.Thread != t && info.status == env.Runnable
		if isRunningTop && f.Method().Flags.Has(classfile.Native) {
			info.status |= inNative
		}
		if len(info.stack) == r.depth {
			break
		}
		info.stack = append(info.stack, f.Location())
	}
	t.Keep(info.stack)
	if javathread.IsSuspended(other.Thread) {
		info.status |= suspended
	}
	if r.monitors {
		for _, monitor := range other.Monitors() {
			// The object does not exist, or Object.wait has released it.
			if monitor.Object == 0 || monitor.Object == other.Awaited {
				continue
			}
			if monitor.Frame >= len(info.stack) {
				monitor.Frame = -1
			}
			info.monitors = append(info.monitors, t.Handle(monitor.Object))
			info.monitorFrames = append(info.monitorFrames, int32(monitor.Frame))
		}
	}
	for _, held := range other.Synchronizers {
		info.synchronizers = append(info.synchronizers, t.Handle(held))
	}
	return info
}

func contentionOf(machine *env.VM, tally *env.Tally) contention {
	count, nanos := tally.Read()
	if !machine.TimeContention.Load() {
		return contention{count, undefined}
	}
	return contention{count, millis(nanos)}
}

func (info *threadInfo) object(t *env.Thread) env.Handle {
	frames := t.NewPrimitiveArray('I', len(info.monitorFrames))
	copy(heap.Elements[int32](frames.Ref()), info.monitorFrames)
	const descriptor = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ" +
		"[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"
	return t.New(threadInfoClass, descriptor,
		info.thread, env.Int(info.status), info.blocker, info.owner,
		env.Long(info.blocks.count), env.Long(info.blocks.millis),
		env.Long(info.waits.count), env.Long(info.waits.millis),
		lang.NewStackTrace(t, info.stack), t.NewArrayOf("java/lang/Object", info.monitors...), frames,
		t.NewArrayOf("java/lang/Object", info.synchronizers...))
}
