package env

import (
	"fmt"
	"os"
)

// Halt exits the process.
func (t *Thread) Halt(status int) {
	t.EnterSafe()
	t.VM.halting.Lock()
	if hook := t.VM.Hooks.Halt; hook != nil {
		hook(status)
	}
	os.Exit(status)
}

// FailToStart reports, as HotSpot does, why the library could not boot.
func (vm *VM) FailToStart(reason string) {
	fmt.Fprintf(vm.Output, "Error occurred during initialization of VM\n%s\n", reason)
	if hook := vm.Hooks.Halt; hook != nil {
		hook(1)
	}
	os.Exit(1)
}
