package exec

import (
	"sync/atomic"

	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jit/abi"
)

// relocateStubs makes the snapshot's methods callable from compiled code. They were saved with no code cache, so their
// records hold only a stub's offset. Waiting for the first compilation spares short runs a copy of their pages.
func relocateStubs(vm *env.VM) {
	start := vm.Compiler.Stub(abi.StubInterpret) - uintptr(abi.StubInterpret.Offset())
	for record := range class.SavedMethods {
		if offset := atomic.LoadUintptr(&record.Code); offset < uintptr(abi.StubsSize) {
			atomic.CompareAndSwapUintptr(&record.Code, offset, start+offset)
		}
	}
}

// SaveNatives says for each bound native whether it is synchronized.
func SaveNatives() []bool {
	locks := make([]bool, natives.count)
	for i := range locks {
		locks[i] = natives.bound[i].Locks
	}
	return locks
}

// RestoreNatives keeps the places of the natives that SaveNatives listed. Each finds its function at its first call.
func RestoreNatives(locks []bool) {
	natives.count = len(locks)
	for i, isSynchronized := range locks {
		if isSynchronized { // so that the table's other pages stay untouched
			natives.bound[i].Locks = true
		}
	}
}
