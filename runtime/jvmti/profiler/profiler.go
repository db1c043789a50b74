// Package profiler has the JVMTI events that tell of the VM's work: collections, waits for monitors, allocation and
// compiled code.
package profiler

import (
	"govm/gc"
	"govm/internal/topic"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

// Register adds the family.
func Register(t *jvmti.Table) {
	registerCollections(t)
	registerMonitors(t)
	registerAllocation(t)
	registerCode(t)
}

// registerCollections has each pause reported as a collection. The callbacks run while the world is stopped.
func registerCollections(t *jvmti.Table) {
	t.Offer(jvmti.CanGenerateGarbageCollectionEvents)
	forward := func(from *topic.Topic[*gc.Pause], to jvmti.Event) {
		post := func(*gc.Pause) {
			jni.Detached(func() { jvmti.PostBare(to) })
		}
		t.Watch(to, jvmti.Source{Subscribe: func() func() { return from.Subscribe(post) }})
	}
	forward(&t.VM.Events.GC.PauseStarted, jvmti.GarbageCollectionStart)
	forward(&t.VM.Events.GC.PauseEnded, jvmti.GarbageCollectionFinish)
}

func registerMonitors(t *jvmti.Table) {
	t.Offer(jvmti.CanGenerateMonitorEvents)
	forward := func(from event.StepKind, to jvmti.Event) {
		post := func(step event.MonitorStep) {
			if step.Kind == from {
				postStep(step, to)
			}
		}
		t.Watch(to, jvmti.Source{Subscribe: func() func() { return t.VM.Events.MonitorStep.Subscribe(post) }})
	}
	forward(event.Contending, jvmti.MonitorContendedEnter)
	forward(event.Entered, jvmti.MonitorContendedEntered)
	forward(event.Waiting, jvmti.MonitorWait)
	forward(event.Waited, jvmti.MonitorWaited)
}

func postStep(step event.MonitorStep, to jvmti.Event) {
	t := env.ThreadOf(&step.Thread.Mutator)
	if !mayPost(t) {
		return
	}
	jvmti.Post(t, to, func(j *jni.Env) []uintptr {
		words := []uintptr{uintptr(j.Local(*step.Object))}
		switch step.Kind {
		case event.Waiting:
			return append(words, uintptr(step.Millis))
		case event.Waited:
			return append(words, uintptr(env.Bool(step.TimedOut)))
		default:
			return words
		}
	})
}

// mayPost is false for a thread that has no jthread to give, or is between two.
func mayPost(t *env.Thread) bool { return t.Current != 0 && !t.Debug.InTransition }
