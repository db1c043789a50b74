package management

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/inspect"
	"govm/runtime/javathread"
	"govm/runtime/native/lang"
)

func (b *Beans) threadNatives(m env.Methods) {
	m.Add("getThreads()[Ljava/lang/Thread;", lang.GetThreads)
	addVoid(m, "resetPeakThreadCount0()V", func(t *env.Thread, _ env.Args) { javathread.ResetPeakThreads() })
	addVoid(m, "setThreadCpuTimeEnabled0(Z)V", func(_ *env.Thread, a env.Args) { b.cpuTimeOff.Store(!a.Bool(0)) })
	addVoid(m, "setThreadAllocatedMemoryEnabled0(Z)V", func(_ *env.Thread, a env.Args) {
		b.allocationOff.Store(!a.Bool(0))
	})
	addVoid(m, "setThreadContentionMonitoringEnabled0(Z)V", func(t *env.Thread, a env.Args) {
		on := a.Bool(0)
		t.VM.StopTheWorld(t, func() {
			t.VM.TimeContention.Store(on)
			resetContention(t.VM, 0)
		})
	})
	addVoid(m, "resetContentionTimes0(J)V", func(t *env.Thread, a env.Args) {
		number := a.Long(0)
		t.VM.StopTheWorld(t, func() { resetContention(t.VM, number) })
	})
	perThread(m, "getThreadTotalCpuTime", func(t *env.Thread) int64 { return cpuTime(t.TID.Load(), inspect.TotalTime) })
	perThread(m, "getThreadUserCpuTime", func(t *env.Thread) int64 {
		// The kernel samples user time at its ticks, so it can run ahead of the exact total.
		return min(cpuTime(t.TID.Load(), inspect.UserTime), cpuTime(t.TID.Load(), inspect.TotalTime))
	})
	perThread(m, "getThreadAllocatedMemory", func(t *env.Thread) int64 { return int64(t.Allocated()) })
	addLong(m, "getTotalThreadAllocatedMemory", func(t *env.Thread) int64 {
		return int64(javathread.Allocated(t.VM, t))
	})
	m.Add("findDeadlockedThreads0()[Ljava/lang/Thread;", deadlocked(true))
	m.Add("findMonitorDeadlockedThreads0()[Ljava/lang/Thread;", deadlocked(false))
	threadInfoNatives(m)
}

// resetContention restarts the clocks of the thread of the given number, or of all for 0, in a pause.
func resetContention(machine *env.VM, number int64) {
	timed := machine.TimeContention.Load()
	for _, t := range javathread.Threads(machine) {
		if number == 0 || *env.ThreadNumber.At(t.Object) == number {
			t.Blocks.ResetTime(timed)
			t.Waits.ResetTime(timed)
		}
	}
}

// cpuTime is 0 for a thread that the system has yet to start.
func cpuTime(tid int32, clock inspect.Clock) int64 {
	used, _ := clock.Read(tid)
	return int64(used)
}

// perThread adds the two natives for a figure: for one thread, where 0 is the caller, and for an array of them.
func perThread(m env.Methods, name string, of func(*env.Thread) int64) {
	m.Add(name+"0(J)J", func(t *env.Thread, a env.Args) env.Value {
		if a.Long(0) == 0 {
			return env.Long(of(t))
		}
		return env.Long(measure(t, []int64{a.Long(0)}, of)[0])
	})
	addVoid(m, name+"1([J[J)V", func(t *env.Thread, a env.Args) {
		figures := measure(t, slices.Clone(heap.Elements[int64](a.Ref(0))), of)
		copy(heap.Elements[int64](a.Ref(1)), figures)
	})
}

// measure returns a figure for each thread number, and -1 for one that is not alive. It does not stop the threads.
func measure(t *env.Thread, numbers []int64, of func(*env.Thread) int64) []int64 {
	found := make(map[int64]int64, len(numbers))
	for _, number := range numbers {
		found[number] = undefined
	}
	javathread.EachThread(t.VM, t, func(other *env.Thread) {
		number := *env.ThreadNumber.At(other.Object)
		if found[number] == undefined && other.Status() != env.Terminated {
			found[number] = of(other)
		}
	})
	for i, number := range numbers {
		numbers[i] = found[number]
	}
	return numbers
}

func deadlocked(withSynchronizers bool) env.Native {
	return func(t *env.Thread, _ env.Args) env.Value {
		var found []env.Handle
		isParking := func(member *inspect.Thread) bool { return member.Wait == inspect.Parking }
		inspect.Pause(t.VM, t, func(w *inspect.World) {
			for _, cycle := range inspect.Deadlocks(w.Threads()) {
				if withSynchronizers || !slices.ContainsFunc(cycle, isParking) {
					for _, member := range cycle {
						found = append(found, t.Handle(member.Object))
					}
				}
			}
		})
		if found == nil {
			return env.Null
		}
		return t.NewArrayOf("java/lang/Thread", found...).Value()
	}
}

// internalThreadNatives describe the process's threads that run no Java code: Go's, and the collector's.
func internalThreadNatives(m env.Methods) {
	m.Add("getInternalThreadCount()I", func(t *env.Thread, _ env.Args) env.Value {
		return env.Int(len(internalThreads(t)))
	})
	m.Add("getInternalThreadTimes0([Ljava/lang/String;[J)I", func(t *env.Thread, a env.Args) env.Value {
		tids := internalThreads(t)
		tids = tids[:min(len(tids), a.Ref(1).Length(), a.Ref(2).Length())]
		for i, tid := range tids {
			id := strconv.Itoa(int(tid))
			name, _ := os.ReadFile("/proc/self/task/" + id + "/comm") // a thread that has just ended goes by its id
			t.SetElement(a.Handle(1), i, t.NewString(strings.TrimSpace(string(name))+"#"+id))
			heap.Elements[int64](a.Ref(2))[i] = cpuTime(tid, inspect.TotalTime)
		}
		return env.Int(len(tids))
	})
}

func internalThreads(t *env.Thread) (tids []int32) {
	tasks, err := os.ReadDir("/proc/self/task")
	t.Check(err)
	isJava := make(map[int32]bool)
	javathread.EachThread(t.VM, t, func(other *env.Thread) { isJava[other.TID.Load()] = true })
	for _, task := range tasks {
		if tid, err := strconv.Atoi(task.Name()); err == nil && !isJava[int32(tid)] {
			tids = append(tids, int32(tid))
		}
	}
	return tids
}
