package exec

import (
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// These are the places at which a thread tells agents of its new objects (env.Unreported). Each may reach a safepoint.

// reportOwn is for an instruction that has made the object, and returns that.
func reportOwn(t *env.Thread, mark env.Mark, object env.Handle) env.Handle {
	t.Unreported.ReportOwn(t, mark)
	return object
}

// reportBeforeReturn is for a native, and returns its result as it then is.
func reportBeforeReturn(t *env.Thread, mark env.Mark, value env.Value) env.Value {
	result := holdFor(t, classfile.Result(t.TopFrame().Method().Descriptor), value)
	t.Unreported.Report(t, mark)
	return result.Value()
}

// reportLeftovers is for what was made on the way, as by linking or by a native that threw.
func reportLeftovers(t *env.Thread, mark env.Mark) {
	if t.PC != t.VM.Leave && t.PC != t.VM.Resume { // else a result is on its way, and no root has it
		t.Unreported.Report(t, mark)
	}
}
