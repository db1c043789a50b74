package vmd

import (
	"govm/internal/limits"
	"govm/runtime/env"
	"govm/runtime/native"
	"govm/runtime/native/intrinsics"
	"govm/vmd/flags"
)

// config puts the command line into the runtime's terms.
func (d *daemon) config(groups limits.Cgroups) env.Config {
	l, f := d.launch, d.flags
	config := env.Config{
		JavaHome: d.jdk.Home, Feature: d.jdk.Feature,
		Properties: d.properties,
		Arguments:  l.VMOptions, BootAppend: l.BootAppend, PatchModules: l.PatchModules,

		StackSize:     uintptr(f.ThreadStackSize) << 10,
		MetaspaceSize: f.MetaspaceSize, MaxMetaspaceSize: d.metaspaceLimit(),
		Preview: l.Preview, NoFinalization: l.NoFinalization,
		VerifyRemote: f.BytecodeVerificationRemote, VerifyLocal: f.BytecodeVerificationLocal,
		DisableExplicitGC: f.DisableExplicitGC, ShowCodeDetails: f.ShowCodeDetailsInExceptionMessages,
		MaxTraceDepth:    f.MaxJavaStackTraceDepth,
		ContainerSupport: f.UseContainerSupport, ReduceSignalUsage: f.ReduceSignalUsage,
		Assertions: l.Assertions, Processors: d.processors(groups), Output: console.output,
		NoTraces: !f.StackTraceInThrowable, ShowHiddenFrames: f.ShowHiddenFrames, CheckJNI: f.CheckJNICalls,

		NewCollector: d.newCollector, Natives: native.Table(d.beans), Events: &d.events,
		Hooks: env.Hooks{
			ThreadsLeft: func() int { return limits.ThreadsLeft(groups) },
			Containerized: func() bool {
				var machine limits.Cgroups
				return limits.Memory(groups) < limits.Memory(machine) || limits.CPUs(groups) < limits.CPUs(machine)
			},
		},
	}
	if f.UseStandIns {
		config.Intrinsics = intrinsics.Body
	}
	if f.AddressLimit != 0 {
		config.Hooks.AddressesLeft = func() uintptr {
			left, _ := limits.AddressesLeft()
			return left
		}
	}
	return config
}

// processors follows changes of the affinity mask and of the quota, unless a flag gives the count.
func (d *daemon) processors(groups limits.Cgroups) func() int {
	f := d.flags
	if f.ActiveProcessorCount > 0 {
		return func() int { return f.ActiveProcessorCount }
	}
	if !f.UseContainerSupport {
		groups = limits.Cgroups{}
	}
	return limits.FollowCPUs(groups, f.CPUs)
}

// metaspaceLimit is 0 for none.
func (d *daemon) metaspaceLimit() uintptr {
	if d.flags.MaxMetaspaceSize == flags.Unlimited {
		return 0
	}
	return d.flags.MaxMetaspaceSize
}
