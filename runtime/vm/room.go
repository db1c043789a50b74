package vm

// spareAddresses let Go's heap grow by an arena, and its tables and the collector's work lists a little.
const spareAddresses = 96 << 20

// reserveThread reports whether the system has room for one more thread. If so, the caller owes Tasks.Started.
func (t *Thread) reserveThread(stackSize uintptr) (reserved bool) {
	const unaskedThreads = 6 // which the spare addresses cover
	live := int(t.VM.threads.liveCount())
	t.Blocked(func() {
		reserved = (live < unaskedThreads || t.VM.MayMap(stackSize)) && t.VM.Tasks.ReserveThread(live)
	})
	return reserved
}

// ReserveProcess is reserveThread for a child process. It may block.
func (vm *VM) ReserveProcess() bool { return vm.Tasks.ReserveProcess(int(vm.threads.liveCount())) }

// MayMap reports whether the program may take so much address space. Go's runtime dies if it finds none left,
// and the code cache may have yet to map its second view.
func (vm *VM) MayMap(size uintptr) bool {
	needed := size + spareAddresses + uintptr(vm.Compilation.CacheSize)
	return vm.Hooks.AddressRoom == nil || vm.Hooks.AddressRoom() >= needed
}
