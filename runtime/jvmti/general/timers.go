package general

import (
	"golang.org/x/sys/unix"

	"govm/runtime/continuation"
	"govm/runtime/inspect"
	"govm/runtime/javathread"
	"govm/runtime/jvmti"
	"govm/runtime/thread"
)

// timerInfo is a jvmtiTimerInfo.
type timerInfo struct {
	maximum int64
	_, _    bool // whether it may skip forward, or backward
	kind    int32
	_       [2]int64
}

// The kinds of timer.
const totalProcessorTime, elapsedTime = 31, 32

func registerTimers(t *jvmti.Table) {
	const own, others = jvmti.CanGetCurrentThreadCPUTime, jvmti.CanGetThreadCPUTime
	const started = jvmti.Start | jvmti.Live
	needing := func(needs jvmti.Capabilities, f jvmti.Function) jvmti.Function {
		f.Needs = needs
		return f
	}
	describeProcessorTimer := describeTimer(totalProcessorTime)
	t.Offer(own | others)
	t.Add(
		needing(own, jvmti.WithoutHeap(134, "GetCurrentThreadCpuTimerInfo", started, describeProcessorTimer)),
		needing(own, jvmti.WithoutHeap(135, "GetCurrentThreadCpuTime", started, func(c *jvmti.Call) {
			setProcessorTime(c, 1, int32(unix.Gettid()))
		})),
		needing(others, jvmti.WithoutHeap(136, "GetThreadCpuTimerInfo", jvmti.Live, describeProcessorTimer)),
		needing(others, jvmti.Function{Index: 137, Name: "GetThreadCpuTime", Phases: jvmti.Live, Run: getCPUTime}),
		jvmti.WithoutHeap(138, "GetTimerInfo", jvmti.AnyPhase, describeTimer(elapsedTime)),
		jvmti.WithoutHeap(139, "GetTime", jvmti.AnyPhase, func(c *jvmti.Call) {
			*jvmti.Out[int64](c, 1) = thread.Now()
		}),
		jvmti.WithoutHeap(144, "GetAvailableProcessors", jvmti.AnyPhase, func(c *jvmti.Call) {
			c.SetInt(1, t.VM.Processors())
		}),
	)
}

func describeTimer(kind int32) func(*jvmti.Call) {
	const allBits = -1
	return func(c *jvmti.Call) { *jvmti.Out[timerInfo](c, 1) = timerInfo{maximum: allBits, kind: kind} }
}

func getCPUTime(c *jvmti.Call) {
	object := c.ThreadObject(1).Ref()
	jvmti.Require(!continuation.IsVirtual(object), jvmti.ErrUnsupportedOperation)
	target := javathread.ThreadFor(object)
	jvmti.Require(target != nil, jvmti.ErrThreadNotAlive)
	setProcessorTime(c, 2, target.TID.Load())
}

// setProcessorTime gives 0 for a thread that has yet to run.
func setProcessorTime(c *jvmti.Call, result int, tid int32) {
	used, _ := inspect.TotalTime.Read(tid)
	*jvmti.Out[int64](c, result) = int64(used)
}
