package env

import (
	"fmt"
	"os"

	"govm/runtime/event"
)

// Halt exits the process.
func (t *Thread) Halt(status int) {
	t.EnterSafe()
	t.VM.halting.Lock()
	t.VM.Events.Halting.Publish(event.Halt{Status: status})
	os.Exit(status)
}

// FailToStart reports, as HotSpot does, why the library could not boot.
func (vm *VM) FailToStart(reason string) {
	fmt.Fprintf(vm.Output, "Error occurred during initialization of VM\n%s\n", reason)
	vm.Events.Halting.Publish(event.Halt{Status: 1})
	os.Exit(1)
}
