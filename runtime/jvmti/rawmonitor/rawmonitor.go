// Package rawmonitor has JVMTI's raw monitors: locks for agents, which any thread of the process may use in any phase.
//
// They are taken in C's safe region. A Java thread leaves that only to wait for a notification, which an interrupt
// also ends, or to be resumed. A suspended thread never comes away with a monitor: it would hold up whoever is to
// resume it.
package rawmonitor

import (
	"sync"
	"sync/atomic"
	"time"

	"govm/runtime/jvmti"
)

// monitors maps each jrawMonitorID to its *monitor. No id is used twice.
var monitors struct {
	byID sync.Map
	made atomic.Uintptr
}

// Register adds the family.
func Register(t *jvmti.Table) {
	t.Add(
		jvmti.WithoutHeap(31, "CreateRawMonitor", jvmti.OnLoad|jvmti.Live, create),
		jvmti.WithoutHeap(32, "DestroyRawMonitor", jvmti.OnLoad|jvmti.Live, destroy),
		jvmti.WithoutHeap(33, "RawMonitorEnter", jvmti.AnyPhase, enter),
		jvmti.WithoutHeap(34, "RawMonitorExit", jvmti.AnyPhase, exit),
		jvmti.WithoutHeap(35, "RawMonitorWait", jvmti.AnyPhase, wait),
		jvmti.WithoutHeap(36, "RawMonitorNotify", jvmti.AnyPhase, notify),
		jvmti.WithoutHeap(37, "RawMonitorNotifyAll", jvmti.AnyPhase, notifyAll),
	)
}

func monitorOf(c *jvmti.Call) *monitor {
	m, ok := monitors.byID.Load(c.Pointer(1))
	jvmti.Require(ok, jvmti.ErrInvalidMonitor)
	return m.(*monitor)
}

func create(c *jvmti.Call) {
	jvmti.Require(c.Pointer(1) != 0, jvmti.ErrNullPointer)
	result := jvmti.Out[uintptr](c, 2)
	*result = monitors.made.Add(1)
	monitors.byID.Store(*result, new(monitor))
}

func destroy(c *jvmti.Call) {
	monitorOf(c).abandon(callerOf(c))
	monitors.byID.Delete(c.Pointer(1))
}

func enter(c *jvmti.Call)     { monitorOf(c).enter(callerOf(c)) }
func exit(c *jvmti.Call)      { monitorOf(c).exit(callerOf(c)) }
func notify(c *jvmti.Call)    { monitorOf(c).notify(callerOf(c), false) }
func notifyAll(c *jvmti.Call) { monitorOf(c).notify(callerOf(c), true) }

func wait(c *jvmti.Call) {
	const longest = 100 * 365 * 24 * time.Hour
	timeout := time.Duration(min(max(0, c.Long(2)), longest.Milliseconds())) * time.Millisecond
	monitorOf(c).wait(callerOf(c), timeout)
}
