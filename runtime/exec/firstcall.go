package exec

import (
	"errors"
	"sync/atomic"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/loader"
	"govm/runtime/stack"
)

// prepareFirstCall gives a method its code, on its first call.
func prepareFirstCall(t *env.Thread, m *class.Method) env.Outcome {
	record := m.Record()
	entry := entryOf(t, m)
	if hook := t.VM.Hooks.Calling; hook != nil && hook(t, m, env.ArgsOf(t.FP)) {
		t.PC = entry
		return env.Jumped
	}
	install(t, m, entry)
	t.PC = record.Entry
	if t.VM.Compiler.Eager {
		return sample(t, false)
	}
	return env.Jumped
}

// entryOf binds or translates a method that has no entry of its own yet.
func entryOf(t *env.Thread, m *class.Method) heap.Meta {
	record := m.Record()
	if entry := record.Entry; entry != t.VM.FirstEntries.Entry {
		return entry
	}
	record.Traits, record.Args = stack.TraitsOf(m), uint8(m.Args())
	if entry := bindNative(t, m); entry != 0 {
		return entry
	}
	return translate(t, m).Start
}

// install sets the entry of m, unless another thread has.
func install(t *env.Thread, m *class.Method, entry heap.Meta) {
	atomic.CompareAndSwapUint32((*uint32)(&m.Record().Entry), uint32(t.VM.FirstEntries.Entry), uint32(entry))
}

// translate returns m's code in the register form, which it makes if need be.
func translate(t *env.Thread, m *class.Method) *code.Body {
	if m.Body.Load() == nil || m.Flags.Has(classfile.Native) { // a redefinition can make a method native
		switch {
		case m.Flags.Has(classfile.Native):
			t.Throw("java/lang/UnsatisfiedLinkError", "'"+m.String()+"'")
		case m.Flags.Has(classfile.Abstract):
			t.Throw("java/lang/AbstractMethodError", "Method "+m.String()+" is abstract")
		}
		loader.WithMetaspace(t, func() error {
			body, err := code.Translate(m.Class.File, m.Member, m.Class.Meta, m.Class.Pool().Arena())
			switch {
			case errors.Is(err, code.ErrFrameTooLarge) || errors.Is(err, code.ErrTooManyCopies):
				t.Throwf("java/lang/InternalError", "cannot run '%s': %v", m, err)
			case err == nil:
				m.Body.CompareAndSwap(nil, body)
			}
			return err
		})
	}
	return m.Body.Load()
}
