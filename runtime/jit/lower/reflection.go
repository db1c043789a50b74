package lower

import (
	"govm/gc/heap"
	"govm/runtime/class"
	. "govm/runtime/jit/masm" //nolint:staticcheck // so that the code reads as assembly
)

// These stubs serve the natives of reflection that frameworks call in their inner loops. The first argument of each is
// a mirror.

// recordOf loads the record of a mirror's class, or declines if the mirror is null.
func (w *stubWriter) recordOf(to, mirror Reg) {
	w.declineIfNull(mirror)
	w.Move(Int32, R(to), w.field(mirror, class.MirrorRecordOffset))
}

// isInstance is Class.isInstance(Object).
func (w *stubWriter) isInstance() {
	supertype, object := w.temps[0], w.Params[1]
	no := w.NewLabel()
	w.recordOf(supertype, w.Params[0])
	w.clearUpper(object)
	w.JumpIf(IsZero(Int32, R(object)), no)
	w.returnIsSubtype(w.field(object, heap.ClassOffset), supertype, no)
}

// isAssignableFrom is Class.isAssignableFrom(Class).
func (w *stubWriter) isAssignableFrom() {
	supertype, subtype := w.temps[0], w.temps[1]
	w.recordOf(subtype, w.Params[1])
	w.recordOf(supertype, w.Params[0])
	w.returnIsSubtype(R(subtype), supertype, w.NewLabel())
}

// returnIsSubtype binds no where it returns false.
func (w *stubWriter) returnIsSubtype(subtype Operand, supertype Reg, no Label) {
	key, depth := w.Result, w.Temp
	w.loadKey(key, depth, supertype)
	w.requireSubtype(subtype, key, depth, no)
	w.returnConst(1)
	w.Bind(no)
	w.returnConst(0)
}

func (w *stubWriter) classFlags(offset int) {
	w.recordOf(w.Temp, w.Params[0])
	w.Move(Int16, R(w.Temp), w.record(w.Temp, offset))
	w.returnUnlessZero(w.Temp)
}
