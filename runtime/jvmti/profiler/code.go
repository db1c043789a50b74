package profiler

import (
	"runtime"
	"sync"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/event"
	"govm/runtime/jit"
	"govm/runtime/jit/abi"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

// The compiler publishes with its lock held, so code is described at once and the agents are told later. They learn
// that code is gone before they learn of other code in its place.

// loaded maps the address of each piece of code that has been described to its jni.MethodID. Its class may be gone when
// the code is freed.
var loaded sync.Map

func registerCode(t *jvmti.Table) {
	t.Offer(jvmti.CanGenerateCompiledMethodLoadEvents)
	t.Add(jvmti.InLivePhase(123, "GenerateEvents", 0, generateEvents))
	events := t.VM.Events
	t.Watch(jvmti.CompiledMethodLoad, jvmti.Source{Subscribe: func() func() {
		return events.Compilation.Subscribe(queueLoad)
	}})
	events.CodeFreed.Subscribe(queueUnload)
	t.Watch(jvmti.DynamicCodeGenerated, jvmti.Source{Subscribe: func() func() {
		return events.StubsWritten.Subscribe(func(stubs event.Code) {
			jvmti.PostLater(jvmti.DynamicCodeGenerated, describeStubs(stubs))
		})
	}})
}

func queueLoad(c event.Compilation) {
	if c.Outcome == event.Compiled {
		blob, _ := jvmti.VM().Compiler.BlobAt(c.Address)
		jvmti.PostLater(jvmti.CompiledMethodLoad, describeMethod(blob))
	}
}

func queueUnload(freed event.Code) {
	if id, wasDescribed := loaded.LoadAndDelete(freed.Address); wasDescribed {
		jvmti.PostLater(jvmti.CompiledMethodUnload, func(*runtime.Pinner) []uintptr {
			return []uintptr{uintptr(id.(jni.MethodID)), freed.Address}
		})
	}
}

// generateEvents tells the caller's environment of the code that exists.
func generateEvents(c *jvmti.Call) {
	var descriptions []jvmti.Description
	to, compiler := jvmti.Event(c.Int(1)), jvmti.VM().Compiler
	switch to {
	case jvmti.CompiledMethodLoad:
		jvmti.Require(c.Env.Has(jvmti.CanGenerateCompiledMethodLoadEvents), jvmti.ErrMustPossessCapability)
		for _, blob := range compiler.Dependents(func(deps.Dependency) bool { return true }) {
			descriptions = append(descriptions, describeMethod(blob))
		}
	case jvmti.DynamicCodeGenerated:
		if stubs, areWritten := compiler.Stubs(); areWritten {
			descriptions = append(descriptions, describeStubs(stubs))
		}
	default:
		jvmti.Fail(jvmti.ErrIllegalArgument)
	}
	for _, d := range descriptions {
		if c.Env.Listens(to, 0) {
			c.Env.SendDescribed(c.Thread, to, d)
		}
	}
}

func describeStubs(stubs event.Code) jvmti.Description {
	return func(pinned *runtime.Pinner) []uintptr {
		return []uintptr{jvmti.ShareText(pinned, "StubRoutines"), stubs.Address, uintptr(stubs.Size)}
	}
}

// location is a jvmtiAddrLocationMap. For inlined code, it has the place of the call in the compiled method.
type location struct {
	start uintptr
	bci   int64
}

// inlineRecord is a jvmtiCompiledMethodLoadInlineRecord of jvmticmlr.h.
type inlineRecord struct {
	kind    int32
	_       uintptr // the next record
	version [2]int32
	count   int32
	stacks  uintptr
}

// stackInfo is a PCStackInfo: the methods, innermost first, that the code up to its end stands for.
type stackInfo struct {
	end           uintptr
	depth         int32
	methods, bcis uintptr
}

// stretch is code that stands for one bytecode.
type stretch struct {
	start, end uintptr
	methods    []jni.MethodID
	bcis       []int32
}

// describeMethod reaches no safepoint, and its result needs nothing of the code or its classes.
func describeMethod(b *jit.Blob) jvmti.Description {
	id := jni.IDOfMethod(b.Method)
	address := jvmti.VM().Compiler.Address(b)
	size := b.Size()
	loaded.Store(address, id)
	var stretches []stretch
	for i, mark := range b.Marks {
		s := stretch{start: address + uintptr(mark.Offset), end: address + uintptr(size)}
		if i+1 < len(b.Marks) {
			s.end = address + uintptr(b.Marks[i+1].Offset)
		}
		s.addFrames(b, mark.Origin)
		if len(s.methods) > 0 {
			stretches = append(stretches, s)
		}
	}
	return func(pinned *runtime.Pinner) []uintptr {
		locations, stacks := make([]location, len(stretches)), make([]stackInfo, len(stretches))
		for i, s := range stretches {
			locations[i] = location{s.start, int64(s.bcis[len(s.bcis)-1])}
			methods, bcis := jvmti.ShareList(pinned, s.methods), jvmti.ShareList(pinned, s.bcis)
			stacks[i] = stackInfo{s.end, int32(len(s.methods)), methods, bcis}
		}
		const inlineInfo = 2
		record := inlineRecord{kind: inlineInfo, version: [2]int32{1, 0}, count: int32(len(stacks))}
		record.stacks = jvmti.ShareList(pinned, stacks)
		return []uintptr{
			uintptr(id), uintptr(size), address, uintptr(len(locations)), jvmti.ShareList(pinned, locations),
			jvmti.ShareList(pinned, []inlineRecord{record}),
		}
	}
}

func (s *stretch) addFrames(b *jit.Blob, origin abi.Origin) {
	for origin.Source != 0 {
		source := &b.Sources[origin.Source-1]
		frame := event.Frame{Method: source.Method, PC: source.Start + heap.Meta(origin.Index)*code.InstrSize}
		bci, _ := frame.Position()
		s.methods = append(s.methods, jni.IDOfMethod(source.Method))
		s.bcis = append(s.bcis, int32(bci))
		origin = source.Call
	}
}
