package exec

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// Deoptimisation replaces the top frame, a compiled one, by the interpreter frames that its site describes.
//
// First it allocates the objects that escape analysis removed, while the compiled frame still holds the references
// for any collection. From there on it reaches no safepoint: it reads all values, writes the frames over the
// compiled one, the outermost first, and gives each its locks. A slot that the site does not list is dead, and is
// cleared, since the interpreter's reference map may still have it.
//
// Invariants:
//   - A site's values begin with those of the innermost method. Each method has its slots, then its elided locks.
//   - The compiled frame's locks are the top of the lock stack, the outermost method's first.
//   - The outermost new frame returns to where the compiled one would have.

// deoptimize throws, with the frame dropped, if the heap cannot take the removed objects.
func deoptimize(t *env.Thread, f jit.Frame) {
	objects := materialize(t, f)
	if made := debug.Deoptimizing(t); made != nil {
		objects = made
	} else {
		objects.Fill(t, f)
	}
	var valueBuffer [64]uint64
	values := valueBuffer[:0]
	for _, l := range f.Values {
		values = append(values, objects.Read(f, l))
	}
	var lockBuffer [8]thread.Lock
	locks := append(lockBuffer[:0], t.Locks[t.Held-heldBy(f.Scope):t.Held]...)
	t.Held -= len(locks)

	fp, isCompiled := t.VM.Compiler.Caller(f)
	if isCompiled {
		fp -= code.HeaderSlots * 8
		fp.Header().Link = abi.ResumeLink(t.VM.Resume)
	}
	t.FP = fp
	rebuild(t, f.Scope, values, locks)
	t.EagerSamples, t.Budget = eagerSamples, 0
}

// heldBy counts the entries that a scope and its callers have in the lock stack.
func heldBy(scope *abi.Scope) (count int) {
	for ; scope != nil; scope = scope.Caller {
		count += scope.Locked()
	}
	return count
}

// rebuild writes the frames of scope's callers and then its own, and returns the locks that are left.
func rebuild(t *env.Thread, scope *abi.Scope, values []uint64, locks []thread.Lock) []thread.Lock {
	if caller := scope.Caller; caller != nil {
		locks = rebuild(t, caller, values[stack.ValuesOf(scope):], locks)
		link := *caller.Method.BodyAt(caller.PC).CallAt(caller.PC).Link()
		t.FP -= thread.Frame(link.Distance) * 8
		t.FP.Header().Link = link
	}
	t.FP.Header().Method, t.PC = scope.Method.Meta, scope.PC
	slots := scope.Method.BodyAt(scope.PC).Slots
	clear(unsafe.Slice(t.FP.Slot(code.SlotOf(slots-1)), slots))
	for i, slot := range scope.Slots {
		*t.FP.Slot(slot) = values[i]
	}
	elided := values[len(scope.Slots):]
	for _, wasElided := range scope.Elided {
		if wasElided { // no other thread has the object, or this one holds it already
			t.Lock(heap.Ref(elided[0]))
			elided = elided[1:]
		} else {
			t.Push(locks[0].At(t.Depth(t.FP)))
			locks = locks[1:]
		}
	}
	return locks
}

// materialize allocates the site's objects, unless a debugger has. If the heap is full the frame cannot go on, and is
// dropped.
func materialize(t *env.Thread, f jit.Frame) (objects env.RemovedObjects) {
	if !f.HasRemovedObjects() || debug.HasMadeObjects(t) {
		return nil
	}
	pending := t.Handle(t.Pending)
	t.Pending = 0
	exception := t.Try(func() { objects = env.AllocateRemoved(t, f.Objects) })
	if !exception.IsNull() {
		debug.EndTopFrame(t) // or the next frame in its place would get its new locals
		popCompiled(t, f)
		t.Rethrow(exception)
	}
	t.Pending = pending.Ref()
	return objects
}

// deoptimizeAfterCall is deoptimize for a frame whose call has returned the thread's Result.
func deoptimizeAfterCall(t *env.Thread, f jit.Frame) {
	var result env.Arg = env.Value(t.Result)
	if f.Type == code.Reference {
		result = t.Handle(heap.Ref(t.Result))
	}
	deoptimize(t, f)
	if t.Debug.Interprets {
		settle(t)
	}
	link := f.Scope.Method.BodyAt(t.PC).CallAt(t.PC).Link()
	*t.FP.Slot(link.Result), t.PC = uint64(result.Value()), link.Next
}
