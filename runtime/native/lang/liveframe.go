package lang

import (
	"govm/runtime/env"
	"govm/runtime/stack"
)

const liveFrameClass = "java/lang/LiveStackFrameInfo"

// The values of a live frame's mode.
const (
	interpretedFrame = 1
	compiledFrame    = 2
)

var (
	frameMonitors = env.RefField{Class: liveFrameClass, Name: "monitors"}
	frameLocals   = env.RefField{Class: liveFrameClass, Name: "locals"}
	frameOperands = env.RefField{Class: liveFrameClass, Name: "operands"}
	frameMode     = env.Field[int32]{Class: liveFrameClass, Name: "mode"}
)

// describeLive fills a LiveStackFrameInfo from the walk's frame in hand.
func describeLive(t *env.Thread, info env.Handle, walk *stack.Walk) {
	var monitors []env.Handle
	for _, monitor := range walk.Monitors() {
		monitors = append(monitors, t.Handle(monitor.Object))
	}
	locals, operands := env.WordsOf(t, walk.Frame())
	frameMonitors.Assign(t, info, t.NewArrayOf("java/lang/Object", monitors...))
	frameLocals.Assign(t, info, newSlots(t, locals))
	frameOperands.Assign(t, info, newSlots(t, operands))
	*frameMode.At(info.Ref()) = interpretedFrame
	if walk.Frame().IsCompiled() {
		*frameMode.At(info.Ref()) = compiledFrame
	}
}

// newSlots returns an array of the words' objects, with a PrimitiveSlot for each other word.
func newSlots(t *env.Thread, words []env.FrameWord) env.Handle {
	const asPrimitive = "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;"
	return t.NewObjects("java/lang/Object", len(words), func(i int) env.Arg {
		if words[i].IsObject {
			return words[i].Object
		}
		return t.Handle(t.CallStatic(liveFrameClass, "asPrimitive", asPrimitive, env.Long(int64(words[i].Bits))).Ref())
	})
}
