package misc

import (
	"sync/atomic"
	"time"

	"govm/gc/heap"
	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/exec"
	"govm/runtime/javathread"
	"govm/runtime/native/malloc"
)

// slowSize is the size of a block whose copying or unmapping would hold up a collection.
const slowSize = 1 << 20

var (
	// withoutLibc is the malloc of a process that has no other.
	withoutLibc malloc.Allocator
	// unasked counts the bytes taken from libc since the room for them was last checked.
	unasked atomic.Uintptr
)

// reallocate is C's realloc. It returns 0, which the library turns into OutOfMemoryError, if memory has run out.
func reallocate(t *env.Thread, old uintptr, size int64) uintptr {
	if cc.Available() {
		return reallocateInLibc(t, old, uintptr(size))
	}
	if old != 0 && malloc.Size(old) > slowSize {
		t.EnterSafe()
		defer t.LeaveSafe()
	}
	switch {
	case old == 0:
		return withoutLibc.Allocate(uintptr(size), t.VM.MayMap)
	case size == 0:
		withoutLibc.Free(old)
		return 0
	}
	return withoutLibc.Reallocate(old, uintptr(size), t.VM.MayMap)
}

// reallocateInLibc lets C free the program's blocks, and the reverse.
func reallocateInLibc(t *env.Thread, old, size uintptr) uintptr {
	if size != 0 && unasked.Add(size) > slowSize {
		if !t.VM.MayMap(size) {
			return 0
		}
		unasked.Store(0)
	}
	if old == 0 {
		return cc.Malloc(size)
	}
	if cc.BlockSize(old) > slowSize {
		t.EnterSafe()
		defer t.LeaveSafe()
	}
	if size == 0 {
		cc.Free(old)
		return 0
	}
	return cc.Realloc(old, size)
}

func unsafeMemory(m env.Methods) {
	m.Add("allocateMemory0(J)J", func(t *env.Thread, a env.Args) env.Value {
		return env.Long(reallocate(t, 0, a.Long(1)))
	})
	m.Add("reallocateMemory0(JJ)J", func(t *env.Thread, a env.Args) env.Value {
		return env.Long(reallocate(t, uintptr(a.Long(1)), a.Long(2)))
	})
	m.Add("freeMemory0(J)V", func(t *env.Thread, a env.Args) env.Value {
		return env.Long(reallocate(t, uintptr(a.Long(1)), 0))
	})
	unsafeBulk(m)
}

// scopedMemoryAccess closes a shared scope only while no thread is in the middle of an access.
func scopedMemoryAccess(m env.Methods) {
	const scope = "Ljdk/internal/misc/ScopedMemoryAccess$Scope"
	m.Empty("registerNatives()V")
	m.Add("closeScope0("+scope+";"+scope+"$ScopedAccessError;)Z", func(t *env.Thread, a env.Args) env.Value {
		return env.Bool(!isAccessing(t, a.Handle(1)))
	})
	// This one cannot fail. The scope is marked as closed already, so no new access begins.
	const session = "Ljdk/internal/foreign/MemorySessionImpl;"
	const accessError = "Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;"
	m.Add("closeScope0("+session+accessError+")V", func(t *env.Thread, a env.Args) env.Value {
		for isAccessing(t, a.Handle(1)) {
			t.Blocked(func() { time.Sleep(50 * time.Microsecond) })
		}
		return env.Void
	})
}

func isAccessing(t *env.Thread, scope env.Handle) (inUse bool) {
	const scoped = "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;"
	t.VM.StopTheWorld(t, func() {
		for _, other := range javathread.Threads(t.VM) {
			exec.DeoptimizeTopFrame(other) // its code may have checked the scope before a loop
			// A compiled frame's references come with its innermost method, which may be one that the access calls.
			hasScope := false
			for f := range other.Frames() {
				other.VisitFrame(f, func(slot *heap.Ref) { hasScope = hasScope || *slot == scope.Ref() })
				m := f.Method()
				inUse = inUse || hasScope && m.Class.Privileged && m.Class.File.HasAnnotation(m.Attributes, scoped)
			}
		}
	})
	return inUse
}
