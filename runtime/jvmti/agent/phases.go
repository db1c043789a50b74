package agent

import (
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/thread"
)

func (l *Loader) registerPhases(t *jvmti.Table) {
	t.OfferAtStart(jvmti.CanGenerateEarlyVMStart)
	t.VM.Events.Booting.Subscribe(advance)
	t.VM.Events.Exiting.Subscribe(l.exit)
}

// WatchesBoot reports whether an agent has asked for events from before the modules are up.
func WatchesBoot() bool {
	const early = jvmti.CanGenerateEarlyVMStart | jvmti.CanGenerateEarlyClassHookEvents
	return jvmti.Held(early)
}

// advance begins the phase that follows a step of the boot.
func advance(e event.Boot) {
	t := env.ThreadOf(&e.Thread.Mutator)
	switch e.Step {
	case event.CoreUp:
		jvmti.SetPhase(jvmti.EarlyStart)
		jvmti.Post(t, jvmti.VMStart, nil)
	case event.ModulesUp:
		jvmti.SetPhase(jvmti.Start)
		for listener := range jvmti.Listeners(jvmti.VMStart, 0) {
			if !listener.Has(jvmti.CanGenerateEarlyVMStart) {
				listener.Send(t, jvmti.VMStart, nil)
			}
		}
	case event.SystemUp:
		jvmti.SetPhase(jvmti.Live)
		jvmti.Post(t, jvmti.VMInit, nil)
	}
}

func (l *Loader) exit(base *thread.Thread) {
	t := env.ThreadOf(&base.Mutator)
	jvmti.Post(t, jvmti.ThreadEnd, nil)
	jvmti.Post(t, jvmti.VMDeath, nil)
	jvmti.SetPhase(jvmti.Dead)
	for _, library := range l.libraries() {
		if onUnload := library.Lookup("Agent_OnUnload"); onUnload != 0 {
			jni.Of(t).TryCallC(onUnload, func() []uintptr { return []uintptr{jni.JavaVM()} })
		}
	}
}

// RequestDataDump asks the agents that listen for that to dump their data, on a thread that inJava provides.
func RequestDataDump(inJava func(func(*env.Thread)) error) error {
	if !jvmti.IsWanted(jvmti.DataDumpRequest, 0) {
		return nil
	}
	return inJava(func(t *env.Thread) {
		jni.Of(t) // for the agents' GetEnv
		t.Blocked(func() { jvmti.PostBare(jvmti.DataDumpRequest) })
	})
}
