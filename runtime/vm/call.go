package vm

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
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
	distance := t.frameSlots() + code.HeaderSlots
	entry := caller - thread.Frame(distance)*8
	frame := entry - upcallSlots*8
	if t.Overflows(frame) && !t.mayUseReserve(frame) || t.upcalls == maxUpcalls {
		t.Rethrow(t.newStackOverflow())
	}
	*entry.Header() = thread.Header{Link: code.Link{Next: pc, Distance: uint16(distance)}}
	*frame.Header() = thread.Header{Link: code.Link{Next: t.VM.leave, Result: code.SlotOf(0), Distance: upcallSlots}, Method: m.Meta}
	for i, arg := range args {
		*frame.Slot(code.SlotOf(i)) = uint64(arg.Value())
	}
	t.FP, t.PC = frame, m.Record().Entry
	t.upcalls++
	threw := t.execute(entry)
	t.upcalls--
	if t.FP, t.PC = caller, pc; threw {
		panic(thrown{})
	}
	return Value(*entry.Slot(code.SlotOf(0)))
}

// frameSlots returns the size of the top frame.
func (t *Thread) frameSlots() int {
	if t.FP == t.Top() {
		return 0
	}
	if t.PC == t.VM.inCompiled {
		return abi.SavedSlots
	}
	return t.top().slots()
}

// slots returns the size of an interpreter frame.
func (f Frame) slots() int {
	if body := f.body(); body != nil {
		return body.Slots
	}
	return f.Method().Args()
}

// CallStatic calls a static method of a library class.
func (t *Thread) CallStatic(className, name, descriptor string, args ...Arg) Value {
	c := t.Class(className)
	t.Initialize(c)
	return t.Call(t.method(c, name, descriptor), args...)
}

// CallVirtual calls the receiver's method of the given signature.
func (t *Thread) CallVirtual(receiver Handle, name, descriptor string, args ...Arg) Value {
	return t.Call(t.method(class.Of(t.NonNull(receiver.Ref())), name, descriptor), append([]Arg{receiver}, args...)...)
}

func (t *Thread) method(c *class.Class, name, descriptor string) *class.Method {
	m := c.FindMethod(name, descriptor)
	if m == nil {
		t.Throw("java/lang/NoSuchMethodError", "'"+class.MethodName(c.Name, name, descriptor)+"'")
	}
	return m
}

// Dispatch returns the method that a virtual or interface call to m runs on an instance of c, and caches the choice
// where the interpreter looks for it.
func (t *Thread) Dispatch(c *class.Class, m *class.Method) *class.Method {
	switch dispatch := m.Record().Dispatch; dispatch {
	case meta.Direct:
		return m
	case meta.ByInterface:
		return t.dispatchThrough(class.ByLibrary, m.Class, m.Meta, c, m)
	default:
		entry := c.Record.Virtual(dispatch)
		if *entry == 0 {
			*entry = t.selectTarget(class.ByInvokevirtual, c, m).Meta
		}
		return class.MethodAt(*entry)
	}
}

func (t *Thread) dispatchThrough(route class.Route, named *class.Class, selector heap.Meta, c *class.Class,
	m *class.Method,
) *class.Method {
	if cached := c.Record.Interface(heap.Base(), selector); cached != 0 {
		return class.MethodAt(cached)
	}
	t.Check(named.CheckInterfaceReceiver(c))
	selected := t.selectTarget(route, c, m)
	t.WithMetaspace(func() error { return c.CacheInterfaceTarget(selector, selected) })
	return selected
}

func (t *Thread) selectTarget(route class.Route, c *class.Class, m *class.Method) *class.Method {
	selected, err := c.Select(m, route)
	t.Check(err)
	return selected
}

// push does what the interpreter does for the call instruction at t.PC, with extra as one more argument.
func (t *Thread) push(callee *class.Method, extra Arg) {
	call, caller := code.InstrAt(t.PC), t.FP
	frame := caller - thread.Frame(call.Link().Distance)*8
	*frame.Header() = thread.Header{Link: *call.Link(), Method: callee.Meta}
	count := callee.Args()
	for i := range count {
		*frame.Slot(code.SlotOf(i)) = *caller.Slot(*call.Arg(i))
	}
	if extra != nil {
		*frame.Slot(code.SlotOf(count - 1)) = uint64(extra.Value())
	}
	t.FP, t.PC = frame, callee.Record().Entry
	t.poll(false)
}

// returnFromFrame drops the top frame, and gives its caller the result.
func (t *Thread) returnFromFrame(result Value) {
	link := t.FP.Header().Link
	t.FP, t.PC = t.FP.Caller(), link.Next
	*t.FP.Slot(link.Result) = uint64(result)
}

// pop drops the top frame, and leaves the thread in the middle of the call that pushed it.
func (t *Thread) pop() {
	t.FP, t.PC = t.FP.Caller(), t.FP.Header().Next-code.InstrSize
	t.thawTop()
}
