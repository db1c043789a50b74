package sampler

import (
	"runtime"
	"runtime/debug"
	"strings"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/intrinsic"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
	"govm/runtime/stack"
	"govm/runtime/thread"
)

// maxFrames is the most Java frames in a sample.
const maxFrames = 2048

// walker walks Java stacks, or copies of their tops. Unlike package stack's it starts at any instruction, thaws nothing
// and survives a stack that is being rebuilt. It tells a compiled frame by its first word, an address in the code
// cache: a header's has a distance in its top bits.
type walker struct {
	vm *env.VM
	// readable are the words at hand, and top is where the stack ends. Moved is the distance of a copy from its stack.
	readable   span
	top, moved uintptr
	// carries is set if the thread has a virtual thread for its Current, and isVirtual if the frames are its.
	carries, isVirtual bool
	frames             []event.Frame
	limit              int
	// votes counts how often each register has held the interpreter's frame, or its instruction.
	votes struct{ fp, pc [generalRegisters]int }
	// stubs are the methods of the stubs that were met.
	stubs map[abi.Stub]*class.Method
}

// StackOf returns the calling thread's stack, for the subscriber of an event. It may use the buffer's room.
func StackOf(t *env.Thread, buffer []event.Frame) event.Stack {
	return TopOf(t, buffer, maxFrames)
}

// TopOf is StackOf for one who needs only so many frames. It may return a few more.
func TopOf(t *env.Thread, buffer []event.Frame, limit int) event.Stack {
	w := walker{vm: t.VM, frames: buffer, limit: limit}
	return w.walkStanding(t)
}

// StackAtCrash is StackOf for any thread of a process that stands still, as far as the buffer has room. Compiled code
// may have stopped at any instruction.
func StackAtCrash(t *env.Thread, buffer []event.Frame) event.Stack {
	w := walker{vm: t.VM, frames: buffer, limit: len(buffer)}
	if t.PC != t.VM.InCompiled || t.Reason != abi.ExitFaulted {
		return w.walkStanding(t)
	}
	w.readInPlace(t)
	return w.guarded(func() bool { return w.walkCompiled(uintptr(*t.FP.Slot(0)), t.FP+8) })
}

func (w *walker) readInPlace(t *env.Thread) {
	w.top, w.moved = uintptr(t.Top()), 0
	w.readable = span{uintptr(t.FP), w.top}
	w.carries = t.Current != t.Object
}

func (w *walker) walkStanding(t *env.Thread) event.Stack {
	w.readInPlace(t)
	return w.guarded(func() bool { return w.walkFrom(t.FP, t.PC) })
}

func (w *walker) walkCapture(c *capture) event.Stack {
	copied := uintptr(unsafe.Pointer(&c.words))
	w.moved = copied - c.low
	w.readable, w.top = span{copied, copied + 8*uintptr(c.count)}, c.top+w.moved
	w.carries = c.carries
	pc, sp := c.registers[pcRegister], thread.Frame(c.registers[stackRegister]+w.moved)
	return w.guarded(func() bool {
		switch {
		case shared.interpreter.contains(pc):
			return w.walkInterpreter(c)
		case w.vm.Compiler.Contains(pc) && w.has(sp, 1):
			return w.walkCompiled(pc, sp)
		}
		return w.walkFrom(thread.Frame(c.fp+w.moved), c.pc)
	})
}

// guarded runs a walk, which reports whether it got to the end.
func (w *walker) guarded(walk func() bool) event.Stack {
	w.frames, w.isVirtual = w.frames[:0], false
	isWhole := walk()
	w.isVirtual = w.isVirtual || w.carries && !isWhole
	return event.Stack{Frames: w.frames, Truncated: !isWhole}
}

func (w *walker) has(fp thread.Frame, words uintptr) bool {
	return w.readable.contains(uintptr(fp)) && w.readable.contains(uintptr(fp)+8*words-1)
}

// methodAt returns nil if there is no method's record at the place.
func methodAt(record heap.Meta) (m *class.Method) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		failure := recover()
		if _, isBadRead := failure.(runtime.Error); failure != nil && !isBadRead {
			panic(failure)
		}
	}()
	if found := class.MethodAt(record); found.Meta == record {
		return found
	}
	return nil
}

func (w *walker) add(kind event.FrameKind, m *class.Method, pc heap.Meta) {
	if m.Record().Traits&meta.Hidden == 0 || w.vm.ShowHidden {
		w.frames = append(w.frames, event.Frame{Kind: kind, Method: m, PC: pc})
	}
}

// walkFrom starts at a frame of either kind. The PC is that of an interpreted one.
func (w *walker) walkFrom(fp thread.Frame, pc heap.Meta) (isWhole bool) {
	compiler := w.vm.Compiler
	for uintptr(fp) != w.top {
		if !w.has(fp, code.HeaderSlots) || len(w.frames) >= w.limit {
			return false
		}
		word := uintptr(*fp.Slot(0))
		header, isCompiled := compiler.Behind(fp)
		switch {
		case word == compiler.Stub(abi.StubThaw): // the next frames are in the heap
			return false
		case word != 0 && !isCompiled: // a compiled method has taken that header over, and is listed already
			if !w.has(header, code.HeaderSlots) {
				return false
			}
			fp, pc = stack.CallerOf(header)
		case compiler.Contains(word):
			b, offset := compiler.BlobAt(word - 1)
			if b == nil {
				return false
			}
			w.addCompiled(b, b.OriginAt(offset))
			fp += 8 + thread.Frame(b.FrameSize)
		case w.endsVirtual(fp):
			w.isVirtual = true
			return true
		default:
			if !w.addInterpreted(fp.Header(), pc) {
				return false
			}
			fp, pc = stack.CallerOf(fp)
		}
	}
	return true
}

// endsVirtual reports whether a frame is the entry of the virtual thread that the frames so far belong to.
func (w *walker) endsVirtual(fp thread.Frame) bool {
	entry, flag := heap.Meta(w.vm.ContinuationEntry.Load()), fp-8*entryFlagDepth
	return w.carries && entry != 0 && fp.Header().Method == entry && w.has(flag, 1) && uint8(*flag.Slot(0)) != 0
}

const entryFlagDepth = thread.Frame(-stack.EntryIsVirtual)

// addInterpreted reports whether the header is sound.
func (w *walker) addInterpreted(header *thread.Header, pc heap.Meta) bool {
	if header.Distance == 0 {
		return false
	}
	if header.Method == 0 { // an upcall's entry
		return true
	}
	m := methodAt(header.Method)
	switch {
	case m == nil:
		return false
	case m.BodyAt(pc) != nil:
		w.add(event.InterpretedFrame, m, pc)
	case m.Flags.Has(classfile.Native) || intrinsic.Of(m).With(intrinsic.Body):
		w.add(event.NativeFrame, m, 0)
	default:
		w.add(event.InterpretedFrame, m, 0)
	}
	return true
}

func (w *walker) addCompiled(b *jit.Blob, origin abi.Origin) {
	if origin.Source == 0 {
		w.add(event.CompiledFrame, b.Method, 0)
	}
	for origin.Source != 0 {
		source, kind := &b.Sources[origin.Source-1], event.InlinedFrame
		if source.Call.Source == 0 {
			kind = event.CompiledFrame
		}
		w.add(kind, source.Method, source.Start+heap.Meta(origin.Index)*code.InstrSize)
		origin = source.Call
	}
}

// walkCompiled starts at any instruction in the code cache.
func (w *walker) walkCompiled(pc uintptr, sp thread.Frame) (isWhole bool) {
	if stub, isStub := w.vm.Compiler.StubAt(pc); isStub {
		return w.walkStub(stub, sp)
	}
	b, offset := w.vm.Compiler.BlobAt(pc)
	if b == nil {
		return false
	}
	origin := b.OriginAt(offset)
	w.addCompiled(b, origin)
	if origin.Source != 0 {
		sp += thread.Frame(b.FrameSize)
	}
	return w.walkFrom(sp, 0)
}

// walkStub looks for the return address past the few words that a stub may have pushed.
func (w *walker) walkStub(stub abi.Stub, sp thread.Frame) (isWhole bool) {
	const mostPushed = 2
	if stub == abi.StubEnter { // which stands on an interpreter frame
		return w.walkFrom(sp, 0)
	}
	compiler := w.vm.Compiler
	for fp := sp; fp <= sp+8*mostPushed && w.has(fp, 1); fp += 8 {
		word := uintptr(*fp.Slot(0))
		caller, isStub := compiler.StubAt(word)
		switch {
		case isStub && caller != abi.StubEnter && caller != abi.StubThaw:
			stub = caller
		case compiler.Contains(word):
			if m := w.methodOf(stub); m != nil {
				w.add(event.NativeFrame, m, 0)
			}
			return w.walkFrom(fp, 0)
		}
	}
	return false
}

// methodOf returns the method that a stub is the code of, or nil.
func (w *walker) methodOf(stub abi.Stub) *class.Method {
	if stub == abi.StubMove || stub == abi.StubCopyChecked {
		stub = abi.StubArrayCopy
	}
	if m, known := w.stubs[stub]; known || stub == abi.StubInterpret || stub == abi.StubCallGo {
		return m
	}
	if w.stubs == nil {
		w.stubs = make(map[abi.Stub]*class.Method)
	}
	w.stubs[stub] = nil
	for className, row := range intrinsic.All() {
		if abi.StubFor(row) != stub || w.stubs[stub] != nil {
			continue
		}
		if c := w.vm.Boot.Find(className); c != nil {
			name, descriptor, _ := strings.Cut(row.Method, "(")
			w.stubs[stub] = c.Method(name, "("+descriptor)
		}
	}
	return w.stubs[stub]
}
