package vm

import (
	"fmt"
	"path/filepath"

	"govm/runtime/classpath"
	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/gchost"
	"govm/runtime/javathread"
	"govm/runtime/jni"
	"govm/runtime/loader"
)

// New opens the class library, reserves the heap, and joins the runtime's packages to each other.
func New(config env.Config) (*env.VM, error) {
	vm := &env.VM{Config: config}
	vm.ShowHidden = config.ShowHiddenFrames
	vm.Tasks.Limit = func() int { return javathread.ThreadsLeft(vm) }
	var err error
	if vm.Image, err = classpath.OpenImage(filepath.Join(config.JavaHome, "lib", "modules")); err != nil {
		return nil, fmt.Errorf("cannot read the class library: %w", err)
	}
	if vm.Collector, err = config.NewCollector(gchost.New(vm)); err != nil {
		return nil, err
	}
	jni.Install(vm)
	loader.Open(vm)
	if err = exec.Open(vm); err != nil {
		return nil, err
	}
	loader.LimitMetaspace(vm)
	return vm, nil
}
