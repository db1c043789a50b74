package exec

import (
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/abi"
	"govm/runtime/loader"
	"govm/runtime/meta"
)

// firstInC is where the numbers of the natives in C begin. Such a number is twice that which package jni gave, and one
// more for a synchronized method.
const firstInC = maxBoundNatives

// bindC returns the entry for a native that Go lacks, or 0 for any other method. Its function is looked for when it is
// called, and its entry is unloaded with its class.
func bindC(t *env.Thread, m *class.Method) (entry heap.Meta) {
	if !m.Flags.Has(classfile.Native) {
		return 0
	}
	number, call := t.VM.JNI.Bind(m)
	instr := code.Instr{Op: code.Native, X: firstInC + 2*number + uint32(m.OwnLocks())}
	if m.IsStatic() {
		instr.Y = 1
	}
	loader.WithMetaspace(t, func() error {
		at, body, err := meta.NewSlice[abi.JNIEntry](m.Class.Arena, 1)
		copy(body, []abi.JNIEntry{{Instr: instr, Call: uintptr(unsafe.Pointer(call))}})
		entry = at
		return err
	})
	if call != nil {
		installStub(t, m, entry, abi.StubCallJNI)
	}
	return entry
}

// PreferC says whether C has registered a function for a native. If Go has one too, later calls go to the one that
// counts. It may reach a safepoint.
func PreferC(t *env.Thread, m *class.Method, isRegistered bool) {
	if _, isInGo := natives.find(t.VM, m, intrinsic.Of(m)); !isInGo || natives.isReplaced(m) == isRegistered {
		return
	}
	t.VM.StopTheWorld(t, func() {
		if isRegistered {
			natives.replaced.Store(m, struct{}{})
		} else {
			natives.replaced.Delete(m)
		}
		t.VM.Unbind(m)
	})
}

func (table *nativeTable) isReplaced(m *class.Method) bool {
	_, isRegistered := table.replaced.Load(m)
	return isRegistered
}

// bindDowncall returns the entry for a form of linkToNative. All forms share one place in the table of natives.
func bindDowncall(t *env.Thread, m *class.Method, b env.Binding) heap.Meta {
	address := env.MustField(t.Class("jdk/internal/foreign/abi/NativeEntryPoint"), "downcallStubAddress")
	entry := loader.NewStub(t, code.Instr{Op: code.Native, X: natives.placeOfDowncalls(b), Y: uint32(address.Offset)})
	installStub(t, m, entry, abi.StubDowncall)
	return entry
}

func (table *nativeTable) placeOfDowncalls(b env.Binding) uint32 {
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.downcalls == 0 {
		table.downcalls = table.count
		table.bound[table.count] = b
		table.count++
	}
	return uint32(table.downcalls)
}

// installStub gives compiled callers a stub that reads the method's entry.
func installStub(t *env.Thread, m *class.Method, entry heap.Meta, stub abi.Stub) {
	install(t, m, entry)
	atomic.StoreUintptr(&m.Record().Code, t.VM.Compiler.Stub(stub))
}

// numberInC decodes the entry of the top frame's native.
func numberInC(t *env.Thread) (number uint32, locks bool) {
	number = code.InstrAt(t.PC).X - firstInC
	return number / 2, number%2 != 0
}

// monitorInC is a quicker methodMonitor for such a frame.
func monitorInC(t *env.Thread) heap.Ref {
	if isStatic := code.InstrAt(t.PC).Y != 0; isStatic {
		return meta.ClassAt(meta.MethodAt(t.FP.Header().Method).Class).Mirror
	}
	return t.Operand(code.SlotOf(0)).Ref()
}

// goOnDirectly tries to serve ExitCalling by a direct call. The thread then has the Reason of its latest exit.
func goOnDirectly(t *env.Thread) {
	t.C.LeaveGo()
	if t.Reason != abi.ExitFromC {
		t.PC = t.VM.InCompiled
	}
}

func callC(t *env.Thread) env.Outcome {
	number, locks := numberInC(t)
	if locks {
		t.Lock(monitorInC(t))
	}
	return returnFromC(t, t.VM.JNI.Call(t, number))
}

func returnFromC(t *env.Thread, result env.Value) env.Outcome {
	if _, locks := numberInC(t); locks {
		unlockFrame(t)
	}
	return t.ReturnFromNative(result)
}
