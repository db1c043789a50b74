package exec

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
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
	instr := code.Instr{Op: code.Native, X: firstInC + 2*t.VM.JNI.Bind(m) + uint32(m.OwnLocks())}
	loader.WithMetaspace(t, func() error {
		at, body, err := meta.NewSlice[code.Instr](m.Class.Arena, 1)
		copy(body, []code.Instr{instr})
		entry = at
		return err
	})
	return entry
}

func callC(t *env.Thread, number uint32) env.Outcome {
	locks := number%2 != 0
	if locks {
		t.Lock(methodMonitor(t))
	}
	result := t.VM.JNI.Call(t, number/2)
	if locks {
		unlockFrame(t)
	}
	return t.ReturnFromFrame(result)
}
