package env

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// upcallSlots is the size of the frame between an upcall and its caller. Only its first slot is used, for the
// result; the rest charges the upcall's Go frames to -Xss, since overflowing Go's stack is fatal.
const upcallSlots = 64

// maxUpcalls keeps Go's stack within its limit of 1 GB however large -Xss is.
const maxUpcalls = 100_000

// Upcall is the place of a call of Java.
type Upcall struct {
	caller, entry thread.Frame
	pc            heap.Meta
}

func (t *Thread) placeUpcall(topSlots int) Upcall {
	return Upcall{t.FP, t.FP - thread.Frame(topSlots+code.HeaderSlots)*8, t.PC}
}

func (u *Upcall) frame() thread.Frame { return u.entry - upcallSlots*8 }

// SetArgument comes before the call begins, and after the last safepoint.
func (u *Upcall) SetArgument(i int, v Value) { *u.frame().Slot(code.SlotOf(i)) = uint64(v) }

func (t *Thread) beginUpcall(u *Upcall, method heap.Meta) {
	*u.entry.Header() = thread.Header{Link: code.Link{Next: u.pc, Distance: uint16((u.caller - u.entry) / 8)}}
	link := code.Link{Next: t.VM.Leave, Result: code.SlotOf(0), Distance: upcallSlots}
	*u.frame().Header() = thread.Header{Link: link, Method: method}
	t.FP, t.PC = u.frame(), meta.MethodAt(method).Entry
	t.upcalls++
}

func (t *Thread) endUpcall(u *Upcall) {
	t.upcalls--
	t.FP, t.PC = u.caller, u.pc
}

func (t *Thread) resultOf(u *Upcall, threw bool) Value {
	t.endUpcall(u)
	if threw {
		panic(Thrown{})
	}
	return Value(*u.entry.Slot(code.SlotOf(0)))
}

// Call runs exactly the method m, whose class has been initialised if it is static. A reference that it returns
// is raw.
func (t *Thread) Call(m *class.Method, args ...Arg) Value {
	u := t.placeUpcall(t.TopFrameSlots())
	if t.Overflows(u.frame()) && !t.MayUseReserve(u.frame()) || t.upcalls == maxUpcalls {
		t.Rethrow(t.NewStackOverflow())
	}
	for i, arg := range args {
		u.SetArgument(i, arg.Value())
	}
	t.beginUpcall(&u, m.Meta)
	return t.resultOf(&u, t.VM.Engine.Execute(t, u.entry))
}

// FinishCall goes on with a call that CallDirectly has left unfinished, and ends as Call does.
func (t *Thread) FinishCall(u *Upcall) Value { return t.resultOf(u, t.VM.Engine.Resume(t, u.entry)) }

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
