package debugger

import (
	"strings"

	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/jvmti"
	"govm/runtime/stack"
)

func registerExits(t *jvmti.Table) {
	const firstEarlyReturn = 81
	clearPops := jvmti.InLivePhase(67, "ClearAllFramePops", jvmti.CanGenerateFramePopEvents, func(c *jvmti.Call) {
		withSuspended(c, func(_ jvmti.Stack, frames debug.Frames) { frames.UnwatchExits(c.Env.Number) })
	})
	clearPops.Since = 25
	t.Add(
		jvmti.InLivePhase(20, "NotifyFramePop", jvmti.CanGenerateFramePopEvents, notifyFramePop),
		clearPops,
		jvmti.InLivePhase(80, "PopFrame", jvmti.CanPopFrame, popFrame),
	)
	for i, variant := range append(valueTypes[:], valueType{name: "Void"}) {
		run := func(c *jvmti.Call) { returnEarly(c, variant.kind) }
		t.Add(jvmti.InLivePhase(firstEarlyReturn+i, "ForceEarlyReturn"+variant.name, jvmti.CanForceEarlyReturn, run))
	}
}

func requireSuspended(c *jvmti.Call, object env.Handle) {
	jvmti.Require(object.Ref() == c.Thread.Current || debug.IsSuspended(object.Ref()), jvmti.ErrThreadNotSuspended)
}

// withSuspended runs f in a pause for the first argument's thread, which must be suspended or the caller.
func withSuspended(c *jvmti.Call, f func(jvmti.Stack, debug.Frames)) {
	object := c.ThreadObject(1)
	c.WithStoppedStack(object, func(s jvmti.Stack) {
		requireSuspended(c, object)
		f(s, debug.FramesOf(object.Ref(), s.Whereabouts))
	})
}

func isNative(f stack.Frame) bool { return f.Body() == nil && f.Method().Flags.Has(classfile.Native) }

func notifyFramePop(c *jvmti.Call) {
	withSuspended(c, func(s jvmti.Stack, frames debug.Frames) {
		f := s.Frame(c.Int(2))
		jvmti.Require(!isNative(f), jvmti.ErrOpaqueFrame)
		jvmti.Require(frames.WatchExit(f, c.Env.Number), jvmti.ErrDuplicate)
	})
}

// endableFrame returns the top frame, if the thread can leave that as soon as it is resumed.
func endableFrame(s jvmti.Stack) stack.Frame {
	f := s.Frame(0)
	isRunning := !s.IsCarrier && !s.IsSwitching()
	jvmti.Require(isRunning && !isNative(f), jvmti.ErrOpaqueFrame)
	return f
}

func popFrame(c *jvmti.Call) {
	withSuspended(c, func(s jvmti.Stack, frames debug.Frames) {
		caller := s.Frame(1)
		f := endableFrame(s)
		jvmti.Require(canRepeatCall(caller), jvmti.ErrOpaqueFrame)
		jvmti.Require(frames.ForceExit(f, debug.ForcedExit{Repeats: true}), jvmti.ErrInternal)
	})
}

// canRepeatCall reports whether a frame is in a call whose arguments its callee has. The VM makes upcalls from other
// instructions, and a method handle's linker keeps its last argument to itself.
func canRepeatCall(caller stack.Frame) bool {
	body := caller.Body()
	if body == nil || !body.IsCalling(caller.PC) {
		return false
	}
	bytes, bci := body.Bytecode.Bytes, body.BCI(caller.PC)
	if classfile.Op(bytes[bci]) != classfile.Invokestatic {
		return true
	}
	pool := &body.File().Pool
	owner, name, _ := pool.Member(classfile.ConstantIndex(bytes, bci))
	return !code.HasPolymorphicMethods(pool.Text(owner)) || !strings.HasPrefix(name, "linkTo")
}

func returnEarly(c *jvmti.Call, kind code.Kind) {
	withSuspended(c, func(s jvmti.Stack, frames debug.Frames) {
		f := endableFrame(s)
		result := valueArgument(c, 2, kind, classfile.Result(f.Method().Descriptor))
		jvmti.Require(frames.ForceExit(f, debug.ForcedExit{Result: result}), jvmti.ErrInternal)
	})
}
