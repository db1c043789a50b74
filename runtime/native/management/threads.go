package management

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"govm/gc/heap"
	"govm/runtime/inspect"
	"govm/runtime/native/lang"
	"govm/runtime/vm"
)

func (b *Beans) threadNatives(m vm.Methods) {
	m.Add("getThreads()[Ljava/lang/Thread;", lang.GetThreads)
	addVoid(m, "resetPeakThreadCount0()V", func(t *vm.Thread, _ vm.Args) { t.VM.ResetPeakThreads() })
	addVoid(m, "setThreadCpuTimeEnabled0(Z)V", func(_ *vm.Thread, a vm.Args) { b.cpuTimeOff.Store(!a.Bool(0)) })
	addVoid(m, "setThreadAllocatedMemoryEnabled0(Z)V", func(_ *vm.Thread, a vm.Args) { b.allocationOff.Store(!a.Bool(0)) })
	addVoid(m, "setThreadContentionMonitoringEnabled0(Z)V", func(t *vm.Thread, a vm.Args) {
		on := a.Bool(0)
		t.VM.StopTheWorld(t, func() {
			t.VM.TimeContention.Store(on)
			resetContention(t.VM, 0)
		})
	})
	addVoid(m, "resetContentionTimes0(J)V", func(t *vm.Thread, a vm.Args) {
		number := a.Long(0)
		t.VM.StopTheWorld(t, func() { resetContention(t.VM, number) })
	})
	perThread(m, "getThreadTotalCpuTime", func(t *vm.Thread) int64 { return cpuTime(t.TID.Load(), inspect.TotalTime) })
	perThread(m, "getThreadUserCpuTime", func(t *vm.Thread) int64 {
		// The kernel samples user time at its ticks, so it can run ahead of the exact total.
		return min(cpuTime(t.TID.Load(), inspect.UserTime), cpuTime(t.TID.Load(), inspect.TotalTime))
	})
	perThread(m, "getThreadAllocatedMemory", func(t *vm.Thread) int64 { return int64(t.Allocated()) })
	addLong(m, "getTotalThreadAllocatedMemory", func(t *vm.Thread) int64 { return int64(t.VM.Allocated(t)) })
	m.Add("findDeadlockedThreads0()[Ljava/lang/Thread;", deadlocked(true))
	m.Add("findMonitorDeadlockedThreads0()[Ljava/lang/Thread;", deadlocked(false))
	threadInfoNatives(m)
}

// resetContention restarts the clocks of the thread of the given number, or of all for 0, in a pause.
func resetContention(machine *vm.VM, number int64) {
	timed := machine.TimeContention.Load()
	for _, t := range machine.Threads() {
		if number == 0 || *vm.ThreadNumber.At(t.Object) == number {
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
func perThread(m vm.Methods, name string, of func(*vm.Thread) int64) {
	m.Add(name+"0(J)J", func(t *vm.Thread, a vm.Args) vm.Value {
		if a.Long(0) == 0 {
			return vm.Long(of(t))
		}
		return vm.Long(measure(t, []int64{a.Long(0)}, of)[0])
	})
	addVoid(m, name+"1([J[J)V", func(t *vm.Thread, a vm.Args) {
		figures := measure(t, slices.Clone(heap.Elements[int64](a.Ref(0))), of)
		copy(heap.Elements[int64](a.Ref(1)), figures)
	})
}

// measure returns a figure for each thread number, and -1 for one that is not alive. It does not stop the threads.
func measure(t *vm.Thread, numbers []int64, of func(*vm.Thread) int64) []int64 {
	found := make(map[int64]int64, len(numbers))
	for _, number := range numbers {
		found[number] = undefined
	}
	t.VM.EachThread(t, func(other *vm.Thread) {
		if number := *vm.ThreadNumber.At(other.Object); found[number] == undefined && other.Status() != vm.Terminated {
			found[number] = of(other)
		}
	})
	for i, number := range numbers {
		numbers[i] = found[number]
	}
	return numbers
}

func deadlocked(withSynchronizers bool) vm.Native {
	return func(t *vm.Thread, _ vm.Args) vm.Value {
		var found []vm.Handle
		inspect.Pause(t.VM, t, func(w *inspect.World) {
			for _, cycle := range inspect.Deadlocks(w.Threads()) {
				if withSynchronizers || !slices.ContainsFunc(cycle, func(member *inspect.Thread) bool { return member.Wait == inspect.Parking }) {
					for _, member := range cycle {
						found = append(found, t.Handle(member.Object))
					}
				}
			}
		})
		if found == nil {
			return vm.Null
		}
		return t.NewArrayOf("java/lang/Thread", found...).Value()
	}
}

// internalThreadNatives describe the process's threads that run no Java code: Go's, and the collector's.
func internalThreadNatives(m vm.Methods) {
	m.Add("getInternalThreadCount()I", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Int(len(internalThreads(t))) })
	m.Add("getInternalThreadTimes0([Ljava/lang/String;[J)I", func(t *vm.Thread, a vm.Args) vm.Value {
		tids := internalThreads(t)
		tids = tids[:min(len(tids), a.Ref(1).Length(), a.Ref(2).Length())]
		for i, tid := range tids {
			id := strconv.Itoa(int(tid))
			name, _ := os.ReadFile("/proc/self/task/" + id + "/comm") // a thread that has just ended goes by its id
			t.SetElement(a.Handle(1), i, t.NewString(strings.TrimSpace(string(name))+"#"+id))
			heap.Elements[int64](a.Ref(2))[i] = cpuTime(tid, inspect.TotalTime)
		}
		return vm.Int(len(tids))
	})
}

func internalThreads(t *vm.Thread) (tids []int32) {
	tasks, err := os.ReadDir("/proc/self/task")
	t.Check(err)
	isJava := make(map[int32]bool)
	t.VM.EachThread(t, func(other *vm.Thread) { isJava[other.TID.Load()] = true })
	for _, task := range tasks {
		if tid, err := strconv.Atoi(task.Name()); err == nil && !isJava[int32(tid)] {
			tids = append(tids, int32(tid))
		}
	}
	return tids
}
