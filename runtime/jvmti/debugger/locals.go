package debugger

import (
	"slices"

	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/continuation"
	"govm/runtime/debug"
	"govm/runtime/jvmti"
	"govm/runtime/stack"
)

const anyObject = "Ljava/lang/Object;"

func registerLocals(t *jvmti.Table) {
	const needs, firstGet, firstSet = jvmti.CanAccessLocalVariables, 21, 26
	for i, variant := range valueTypes {
		t.Add(
			jvmti.InLivePhase(firstGet+i, "GetLocal"+variant.name, needs, func(c *jvmti.Call) {
				getLocal(c, 4, func(f stack.Frame) variable { return findVariable(f, c.Int(3), variant.kind) })
			}),
			jvmti.InLivePhase(firstSet+i, "SetLocal"+variant.name, needs, func(c *jvmti.Call) {
				setLocal(c, variant.kind)
			}),
		)
	}
	t.Add(jvmti.InLivePhase(155, "GetLocalInstance", needs, func(c *jvmti.Call) { getLocal(c, 3, findReceiver) }))
}

// variable is a local that has a value where its frame stands.
type variable struct {
	slot       code.Slot
	descriptor string
}

func findReceiver(f stack.Frame) variable {
	jvmti.Require(!f.Method().IsStatic(), jvmti.ErrInvalidSlot)
	if f.Body() == nil {
		return variable{code.SlotOf(0), anyObject}
	}
	return findVariable(f, 0, code.Reference)
}

func findVariable(f stack.Frame, index int, kind code.Kind) variable {
	m, body := f.Method(), f.Body()
	jvmti.Require(body != nil || !m.Flags.Has(classfile.Native), jvmti.ErrOpaqueFrame)
	var v variable
	if body == nil {
		v = findParameter(m.Member, index)
	} else {
		v = findInBody(body, f, index)
	}
	jvmti.Require(code.KindOf(v.descriptor) == kind, jvmti.ErrTypeMismatch)
	return v
}

// findParameter is for a frame whose method has yet to begin.
func findParameter(m *classfile.Member, index int) variable {
	var descriptors []string
	if !m.Flags.Has(classfile.Static) {
		descriptors = append(descriptors, anyObject)
	}
	for i, descriptor := range slices.AppendSeq(descriptors, classfile.Params(m.Descriptor)) {
		if index == 0 {
			return variable{code.SlotOf(i), descriptor}
		}
		index -= classfile.Slots(descriptor)
	}
	jvmti.Fail(jvmti.ErrInvalidSlot)
	return variable{}
}

// findInBody goes by the table of local variables if the method has one, and else by the bytecode alone.
func findInBody(body *code.Body, f stack.Frame, index int) variable {
	slot, kind := body.Local(f.PC, index)
	jvmti.Require(kind != 0, jvmti.ErrInvalidSlot)
	bci, hasTable := body.BCI(f.PC), false
	for declared := range body.File().LocalVariables(&body.Bytecode) {
		hasTable = true
		isInScope := declared.Slot == index && bci >= declared.Start && bci <= declared.Start+declared.Length
		if isInScope && code.KindOf(declared.Descriptor) == kind {
			return variable{slot, declared.Descriptor}
		}
	}
	jvmti.Require(!hasTable, jvmti.ErrInvalidSlot)
	if kind == code.Reference {
		return variable{slot, anyObject}
	}
	return variable{slot, string(kind)}
}

// getLocal writes a variable's value where the argument result points.
func getLocal(c *jvmti.Call, result int, find func(stack.Frame) variable) {
	object := c.ThreadObject(1)
	for {
		var f stack.Frame
		var exists bool
		c.WithStack(object, func(s jvmti.Stack) {
			f = s.Frame(c.Int(2))
			v := find(f)
			value := debug.Value{Kind: code.KindOf(v.descriptor)}
			value.Bits, exists = debug.FramesOf(object.Ref(), s.Whereabouts).Local(f, v.slot)
			writeValue(c, result, value)
		})
		if exists {
			return
		}
		isAtSite := func(other stack.Frame) bool { return other.Compiled.Site == f.Compiled.Site }
		debug.MakeObjects(c.Thread, object, isAtSite)
	}
}

func setLocal(c *jvmti.Call, kind code.Kind) {
	object := c.ThreadObject(1)
	c.WithStoppedStack(object, func(s jvmti.Stack) {
		if continuation.IsVirtual(object.Ref()) {
			requireSuspended(c, object)
		}
		f := s.Frame(c.Int(2))
		v := findVariable(f, c.Int(3), kind)
		debug.FramesOf(object.Ref(), s.Whereabouts).SetLocal(f, v.slot, valueArgument(c, 4, kind, v.descriptor))
	})
}
