package vmd

import (
	"slices"

	"govm/runtime/jvmti/agent"
	"govm/runtime/jvmti/general"
	"govm/runtime/native/management"
	"govm/vmd/launcher"
)

// loadAgents runs those of the command line, and ends the process if one fails.
func (d *daemon) loadAgents() {
	f, logs := d.flags, managed{d}
	d.agents = agent.NewLoader(d.vm, agent.Options{
		MayLoadLater: f.EnableDynamicAgentLoading,
		WarnsOfLoad:  f.EnableDynamicAgentLoading && !f.Given("EnableDynamicAgentLoading"),
		Host: general.Host{
			UnloadsClasses:    f.ClassUnloading,
			SetVerboseGC:      func(on bool) { logs.SetVerbose(management.GCLog, on) },
			SetVerboseClasses: func(on bool) { logs.SetVerbose(management.ClassLog, on) },
		},
	})
	if f.DumpSharedSpaces {
		return
	}
	if err := d.agents.LoadAtStart(d.launch.Agents); err != nil {
		d.vm.FailToStart(err.Error())
	}
	d.properties = d.vm.Properties
}

// watchesClasses reports whether an agent may want to see, and reshape, the library's classes as they load. The
// debugger's agent asks which are there.
func watchesClasses(launch *launcher.Launch) bool {
	return slices.ContainsFunc(launch.Agents, func(a agent.Agent) bool { return a.Library != "jdwp" })
}
