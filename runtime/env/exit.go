package env

import (
	"fmt"

	"govm/runtime/cc"
	"govm/runtime/event"
)

// Halt exits the process.
func (t *Thread) Halt(status int) {
	t.EnterSafe()
	t.VM.halting.Lock()
	t.VM.Events.Halting.Publish(event.Halt{Status: status})
	cc.Exit(status)
}

// FailToStart reports, as HotSpot does, why the library could not boot.
func (vm *VM) FailToStart(reason string) {
	fmt.Fprintf(vm.Output, "Error occurred during initialization of VM\n%s\n", reason)
	vm.Events.Halting.Publish(event.Halt{Status: 1})
	cc.Exit(1)
}
