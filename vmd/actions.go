package vmd

import (
	"govm/runtime/env"
	"govm/runtime/vm"
	"govm/vmd/launcher"
	"govm/vmd/splash"
)

const launcherHelper = "sun/launcher/LauncherHelper"

// main does, on the main thread of the booted VM, what the command line asks for, and returns the exit status.
func (d *daemon) main(t *env.Thread) int {
	l, f := d.launch, d.flags
	d.startRecordings(t)
	d.startAgent(t)
	if l.ShowSettings != "" {
		t.CallStatic(launcherHelper, "showSettings", "(ZLjava/lang/String;JJJ)V",
			env.Bool(true), t.NewString(l.ShowSettings),
			d.givenSize("InitialHeapSize", f.InitialHeapSize), d.givenSize("MaxHeapSize", f.MaxHeapSize),
			env.Long(f.ThreadStackSize<<10))
	}
	if l.ShowResolvedModules {
		t.CallStatic(launcherHelper, "showResolvedModules", "()V")
	}
	if l.ShowVersion || l.Action == launcher.PrintVersion {
		t.CallStatic("java/lang/VersionProps", "print", "(Z)V", env.Bool(!l.ToStdout))
		printBuild(l)
	}
	switch l.Action {
	case launcher.RunMain:
		if l.Splash != "" {
			splash.ShowFile(t, l.Splash)
		} else if l.Mode == launcher.Jar {
			splash.ShowFromJar(t, l.Main)
		}
		return vm.RunMain(t, vm.LaunchMode(l.Mode), l.Main, l.Args)
	case launcher.DryRun:
		vm.LoadMain(t, vm.LaunchMode(l.Mode), l.Main)
	case launcher.ListModules:
		t.CallStatic(launcherHelper, "listModules", "()V")
	case launcher.DescribeModule:
		t.CallStatic(launcherHelper, "describeModule", "(Ljava/lang/String;)V", t.NewLaunchString(l.Operand))
	default: // printing the version and validating modules are done by now
	}
	return 0
}

// givenSize is 0 for a size that the user left to the VM.
func (d *daemon) givenSize(flag string, size uintptr) env.Value {
	if !d.flags.Given(flag) {
		return 0
	}
	return env.Long(size)
}
