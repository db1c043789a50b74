package env

import (
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/thread"
)

// upcallSlots is the size of the frame between an upcall and its caller. Only its first slot is used, for the
// result; the rest charges the upcall's Go frames to -Xss, since overflowing Go's stack is fatal.
const upcallSlots = 64

// maxUpcalls keeps Go's stack within its limit of 1 GB however large -Xss is.
const maxUpcalls = 100_000

// Call runs exactly the method m, whose class has been initialised if it is static. A reference that it returns
// is raw.
func (t *Thread) Call(m *class.Method, args ...Arg) Value {
	caller, pc := t.FP, t.PC
	distance := t.TopFrameSlots() + code.HeaderSlots
	entry := caller - thread.Frame(distance)*8
	frame := entry - upcallSlots*8
	if t.Overflows(frame) && !t.MayUseReserve(frame) || t.upcalls == maxUpcalls {
		t.Rethrow(t.NewStackOverflow())
	}
	*entry.Header() = thread.Header{Link: code.Link{Next: pc, Distance: uint16(distance)}}
	link := code.Link{Next: t.VM.Leave, Result: code.SlotOf(0), Distance: upcallSlots}
	*frame.Header() = thread.Header{Link: link, Method: m.Meta}
	for i, arg := range args {
		*frame.Slot(code.SlotOf(i)) = uint64(arg.Value())
	}
	t.FP, t.PC = frame, m.Record().Entry
	t.upcalls++
	threw := t.VM.Engine.Execute(t, entry)
	t.upcalls--
	t.FP, t.PC = caller, pc
	if threw {
		panic(Thrown{})
	}
	return Value(*entry.Slot(code.SlotOf(0)))
}

// CallStatic calls a static method of a library class.
func (t *Thread) CallStatic(className, name, descriptor string, args ...Arg) Value {
	c := t.Class(className)
	t.Initialize(c)
	return t.Call(t.MethodOf(c, name, descriptor), args...)
}

// CallVirtual calls the receiver's method of the given signature.
func (t *Thread) CallVirtual(receiver Handle, name, descriptor string, args ...Arg) Value {
	m := t.MethodOf(class.Of(t.NonNull(receiver.Ref())), name, descriptor)
	return t.Call(m, append([]Arg{receiver}, args...)...)
}

// MethodOf looks a method up in c and its supertypes, or throws NoSuchMethodError.
func (t *Thread) MethodOf(c *class.Class, name, descriptor string) *class.Method {
	m := c.FindMethod(name, descriptor)
	if m == nil {
		t.Throw("java/lang/NoSuchMethodError", "'"+class.MethodName(c.Name, name, descriptor)+"'")
	}
	return m
}

// ReturnFromFrame drops the top frame, and gives its caller the result.
func (t *Thread) ReturnFromFrame(result Value) Outcome {
	link := t.FP.Header().Link
	t.FP, t.PC = t.FP.Caller(), link.Next
	*t.FP.Slot(link.Result) = uint64(result)
	if link.Next == t.VM.Resume {
		return ReturnedToCompiled
	}
	return Returned
}
