// Package debugger has JVMTI's functions and events that only a debugger uses: breakpoints, watches, local variables,
// steps, exceptions, and the entry, exit and popping of frames. Package debug does their work.
package debugger

import (
	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/jit/front"
	"govm/runtime/jvmti"
	"govm/runtime/thread"
)

const (
	// seesLocals must be known before anything is compiled.
	seesLocals = jvmti.CanAccessLocalVariables | jvmti.CanPopFrame
	watches    = jvmti.CanGenerateFieldAccessEvents | jvmti.CanGenerateFieldModificationEvents
	// own are the family's other capabilities. Unlike HotSpot, govmd can give them to an agent that is attached later.
	own = watches | jvmti.CanGenerateBreakpointEvents | jvmti.CanGenerateSingleStepEvents |
		jvmti.CanGenerateExceptionEvents | jvmti.CanGenerateFramePopEvents | jvmti.CanForceEarlyReturn |
		jvmti.CanGenerateMethodEntryEvents | jvmti.CanGenerateMethodExitEvents
	// needsDebug are the capabilities for which package debug has to be started.
	needsDebug = seesLocals | own | jvmti.CanSuspend | jvmti.CanSupportVirtualThreads | jvmti.CanSignalThread |
		jvmti.CanGetOwnedMonitorInfo | jvmti.CanGetOwnedMonitorStackDepthInfo
)

// Register adds the family.
func Register(t *jvmti.Table) {
	t.OfferAtStart(seesLocals)
	t.Offer(own)
	t.OnCapabilities(prepare)
	t.OnDispose(clearMarks)
	registerMarks(t)
	registerLocals(t)
	registerExits(t)
	registerEvents(t)
	registerVirtualThreads(t)

	// The events that were enabled at the start come from the live phase on.
	t.VM.Events.Booting.Subscribe(func(e event.Boot) {
		if self := threadOf(e.Thread); e.Step == event.SystemUp && debug.IsStarted() {
			t.VM.StopTheWorld(self, func() { debug.RefreshAll(t.VM) })
		}
	})
	t.VM.Events.ThreadEnded.Subscribe(func(base *thread.Thread) { debug.Forget(threadOf(base)) })
}

func threadOf(base *thread.Thread) *env.Thread { return env.ThreadOf(&base.Mutator) }

// prepare readies the VM for the capabilities that are held.
func prepare(c *jvmti.Call) {
	if !jvmti.Held(needsDebug) {
		return
	}
	c.Exclusively(func() {
		debug.Start(jvmti.VM(), tracingOf)
		if jvmti.Held(seesLocals) {
			debug.Observe(jvmti.VM(), front.Locals, true)
		}
	})
}

func tracingOf(object heap.Ref) (tracing env.Tracing) {
	key := jvmti.KeyOf(object)
	if jvmti.IsWanted(jvmti.SingleStep, key) {
		tracing |= env.TraceSteps
	}
	if jvmti.IsWanted(jvmti.MethodEntry, key) {
		tracing |= env.TraceEntries
	}
	if jvmti.IsWanted(jvmti.MethodExit, key) {
		tracing |= env.TraceExits
	}
	return tracing
}

// clearMarks ends the breakpoints and watches of an environment that is disposed. Only one at a time can have any.
func clearMarks(c *jvmti.Call) {
	var stops code.Stops
	if c.Env.Has(jvmti.CanGenerateBreakpointEvents) {
		stops |= code.StopBreakpoint
	}
	if c.Env.Has(jvmti.CanGenerateFieldAccessEvents) || c.Env.Has(jvmti.CanGenerateFieldModificationEvents) {
		stops |= code.StopWatch
	}
	if stops != 0 && c.Thread != nil {
		debug.ClearMarks(c.Thread, stops)
	}
}

func registerVirtualThreads(t *jvmti.Table) {
	if t.VM.Feature < 21 {
		return
	}
	t.Offer(jvmti.CanSupportVirtualThreads)
	t.WatchVirtualThreads = func(c *jvmti.Call) {
		if !debug.IsStarted() {
			c.Pause(func() { debug.Start(t.VM, tracingOf) })
		}
	}
	t.VM.Events.VirtualThreadStarted.Subscribe(func(base *thread.Thread) {
		jvmti.Post(threadOf(base), jvmti.VirtualThreadStart, nil)
	})
	t.VM.Events.VirtualThreadEnded.Subscribe(func(base *thread.Thread) {
		self := threadOf(base)
		jvmti.Post(self, jvmti.VirtualThreadEnd, nil)
		jvmti.ForgetThread(self, jvmti.KeyOf(self.Current))
		debug.Forget(self)
	})
}
