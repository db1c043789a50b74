package debugger

import (
	"govm/runtime/classfile"
	"govm/runtime/debug"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
)

func registerMarks(t *jvmti.Table) {
	breakpoint := func(index int, name string, sets bool) jvmti.Function {
		run := func(c *jvmti.Call) { requireChange(changeBreakpoint(c, sets), sets) }
		return jvmti.InLivePhase(index, name, jvmti.CanGenerateBreakpointEvents, run)
	}
	watch := func(index int, name string, access debug.Watch, sets bool) jvmti.Function {
		needs := jvmti.CanGenerateFieldAccessEvents
		if access == debug.Writes {
			needs = jvmti.CanGenerateFieldModificationEvents
		}
		run := func(c *jvmti.Call) { requireChange(debug.SetWatch(c.Thread, c.Field(1), access, sets), sets) }
		return jvmti.InLivePhase(index, name, needs, run)
	}
	t.Add(
		breakpoint(38, "SetBreakpoint", true),
		breakpoint(39, "ClearBreakpoint", false),
		watch(41, "SetFieldAccessWatch", debug.Reads, true),
		watch(42, "ClearFieldAccessWatch", debug.Reads, false),
		watch(43, "SetFieldModificationWatch", debug.Writes, true),
		watch(44, "ClearFieldModificationWatch", debug.Writes, false),
	)
}

func requireChange(changed, sets bool) {
	jvmti.Require(changed || !sets, jvmti.ErrDuplicate)
	jvmti.Require(changed, jvmti.ErrNotFound)
}

func changeBreakpoint(c *jvmti.Call, sets bool) (changed bool) {
	m := c.Method(1)
	jvmti.Require(!c.IsObsolete(1), jvmti.ErrInvalidMethodID)
	loader.Link(c.Thread, m.Class) // only verified code can be translated
	bytecode, _ := m.Class.File.Code(m.Member)
	bci := 0
	for int64(bci) < c.Long(2) && bci < len(bytecode.Bytes) {
		bci += classfile.Length(bytecode.Bytes, bci)
	}
	jvmti.Require(int64(bci) == c.Long(2) && bci < len(bytecode.Bytes), jvmti.ErrInvalidLocation)
	return debug.SetBreakpoint(c.Thread, m, bci, sets)
}
