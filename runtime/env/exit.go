package env

import (
	"fmt"

	"govm/runtime/cc"
	"govm/runtime/event"
)

// Shutdown exits the process as the program has asked, which agents hear of first.
func (t *Thread) Shutdown(status int) {
	t.Blocked(t.VM.exiting.Lock)
	t.VM.Events.Exiting.Publish(t.Base())
	t.Halt(status)
}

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
