package lang

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/continuation"
	"govm/runtime/env"
	"govm/runtime/loader"
	"govm/runtime/meta"
	"govm/runtime/native/invoke"
	"govm/runtime/stack"
)

// StackWalker reads the stack in batches. callStackWalk starts a walk, fills the first batch and calls back into Java,
// which asks for further batches with fetchStackFrames. The walk is valid only during that callback, while the frames
// that it has yet to visit cannot return.

// The modes of a stack walk.
const (
	classesOnly = 0x2
	callerOnly  = 0x4
	showHidden  = 0x20
	liveFrames  = 0x100
)

const frameClass, classFrameClass = "java/lang/StackFrameInfo", "java/lang/ClassFrameInfo"

var (
	frameMember = env.RefField{Class: frameClass, Name: "memberName"}
	frameBCI    = env.Field[int32]{Class: frameClass, Name: "bci"}
	// frameVersion is one more than the version of the frame's body, or 0 if it stood in none.
	frameVersion = env.Field[uint32]{Class: frameClass, Name: "<version>"}
	// A library that has ClassFrameInfo uses these, and no MemberName.
	frameSubject = env.RefField{Class: classFrameClass, Name: "classOrMemberName"}
	frameFlags   = env.Field[int32]{Class: classFrameClass, Name: "flags"}
	frameName    = env.RefField{Class: frameClass, Name: "name"}
	frameType    = env.RefField{Class: frameClass, Name: "type"}
)

func hasClassFrames(t *env.Thread) bool { return t.VM.Boot.Find(classFrameClass) != nil }

func frameMethod(t *env.Thread, info heap.Ref) *class.Method {
	if hasClassFrames(t) {
		return loader.ResolvedTarget(frameSubject.Get(t, info))
	}
	return loader.MemberTarget(t, frameMember.Get(t, info))
}

func frameSource(t *env.Thread, info heap.Ref) stack.Source {
	m, version := frameMethod(t, info), *frameVersion.At(info)
	if version == 0 {
		return stack.EntrySource(m)
	}
	if body := m.BodyOfVersion(version - 1); body != nil {
		return stack.SourceIn(body, int(*frameBCI.At(info)))
	}
	return stack.UnknownSource()
}

func stackFrameInfo(m env.Methods) {
	m.Add("expandStackFrameInfo()V", func(t *env.Thread, a env.Args) env.Value {
		method := frameMethod(t, a.Ref(0))
		frameName.Assign(t, a.Handle(0), t.Intern(method.Name))
		if frameType.Get(t, a.Ref(0)) == 0 {
			frameType.Assign(t, a.Handle(0), t.NewSymbol(method.Descriptor))
		}
		return env.Void
	})
}

func checkStackWalkModes(t *env.Thread, _ env.Args) env.Value {
	agree := true
	for name, mode := range map[string]int32{
		"FILL_CLASS_REFS_ONLY": classesOnly, "CLASS_INFO_ONLY": classesOnly, "GET_CALLER_CLASS": callerOnly,
		"SHOW_HIDDEN_FRAMES": showHidden, "FILL_LIVE_STACK_FRAMES": liveFrames,
	} {
		f := t.Class("java/lang/StackStreamFactory").FieldNamed(name)
		agree = agree && (f == nil || t.GetField(f, 0).Int() == mode)
	}
	return env.Bool(agree)
}

// batch is a request for a walk's next frames.
type batch struct {
	mode, count, start int32
	buffer             env.Handle
}

// batchAt reads a batch from a native's first argument and from its last three, which begin at index.
func batchAt(a env.Args, index int) batch {
	return batch{a.Int(1), a.Int(index), a.Int(index + 1), a.Handle(index + 2)}
}

// A walk's anchor is its place in the thread's Walks, plus one.
func stackWalker(m env.Methods) {
	const continuationType, tail = "Ljdk/internal/vm/Continuation;", "II[Ljava/lang/Object;)"
	m.Add("callStackWalk(JI"+tail+"Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
		return callStackWalk(t, a, 0, batchAt(a, 3))
	})
	for _, mode := range [...]string{"J", "I"} {
		method := "callStackWalk(" + mode + "ILjdk/internal/vm/ContinuationScope;" + continuationType + tail
		m.Add(method+"Ljava/lang/Object;", func(t *env.Thread, a env.Args) env.Value {
			return callStackWalk(t, a, a.Ref(4), batchAt(a, 5))
		})
	}
	m.Add("fetchStackFrames(JJ"+tail+"I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(batchAt(a, 3).fill(t, walkAt(t, a.Long(2))))
	})
	m.Add("fetchStackFrames(IJI"+tail+"I", func(t *env.Thread, a env.Args) env.Value {
		b := batchAt(a, 4)
		return env.Int(b.fill(t, walkAt(t, a.Long(2))) - b.start)
	})
	m.Add("setContinuation(J[Ljava/lang/Object;"+continuationType+")V", func(t *env.Thread, a env.Args) env.Value {
		*walkAt(t, a.Long(1)) = *continuation.NewWalk(t, a.Ref(3))
		return env.Void
	})
}

func walkAt(t *env.Thread, anchor int64) *stack.Walk {
	if anchor < 1 || anchor > int64(len(t.Walks)) {
		t.Throw("java/lang/InternalError", "doStackWalk: corrupted buffers")
	}
	return t.Walks[anchor-1]
}

func callStackWalk(t *env.Thread, a env.Args, yielded heap.Ref, b batch) env.Value {
	walk, skip := continuation.NewWalk(t, yielded), a.Int(2)
	t.Walks = append(t.Walks, walk)
	anchor := len(t.Walks)
	defer func() { t.Walks = t.Walks[:anchor-1] }()
	walker := t.Class("java/lang/StackStreamFactory$AbstractStackWalker")
	for ; !walk.Done(); walk.Step() {
		if c := walk.Location().Method().Class; !c.Is(walker) && c.Name != "java/lang/StackWalker" {
			break
		}
	}
	for i := int32(0); i < skip && !walk.Done(); i++ {
		walk.Step()
	}
	end := b.fill(t, walk)
	if hasClassFrames(t) {
		b.count = end - b.start
	}
	doStackWalk := walker.Method("doStackWalk", "(JIIII)Ljava/lang/Object;")
	return t.Call(doStackWalk, a.Handle(0), env.Long(anchor), env.Int(skip),
		env.Int(b.count), env.Int(b.start), env.Int(end))
}

// fill describes the walk's next frames, and returns the index after the last.
func (b batch) fill(t *env.Thread, walk *stack.Walk) int32 {
	index := int(b.start)
	end := min(int(b.start+b.count), b.buffer.Ref().Length())
	scope := t.Scope()
	for ; index < end && !walk.Done(); walk.Step() {
		l := walk.Location()
		switch m := l.Method(); {
		case m.Record().Traits&meta.Hidden != 0 && (b.mode&showHidden == 0 || b.mode&callerOnly != 0):
			continue
		case b.mode&classesOnly == 0 || hasClassFrames(t):
			b.describe(t, t.Handle(t.Element(b.buffer.Ref(), index)), l)
			if b.mode&liveFrames != 0 {
				describeLive(t, t.Handle(t.Element(b.buffer.Ref(), index)), walk)
			}
		case b.mode&callerOnly != 0 && index == int(b.start) && m.IsCallerSensitive():
			t.Throwf("java/lang/UnsupportedOperationException",
				"StackWalker::getCallerClass called from @CallerSensitive '%s' method",
				class.MethodName(m.Class.Name, m.Name, m.Descriptor))
		default:
			t.SetElement(b.buffer, index, env.Mirror{Class: m.Class})
		}
		t.Release(scope)
		index++
	}
	return int32(index)
}

func (b batch) describe(t *env.Thread, info env.Handle, l stack.Location) {
	const memberBits = 0xFFFFFF
	m := l.Method()
	if b.mode&classesOnly == 0 {
		*frameBCI.At(info.Ref()) = int32(l.BCI())
		*frameVersion.At(info.Ref()) = 0
		if body := l.Body(); body != nil {
			*frameVersion.At(info.Ref()) = body.Version + 1
		}
	}
	if !hasClassFrames(t) {
		invoke.DescribeMethod(t, t.Handle(frameMember.Get(t, info.Ref())), m)
		return
	}
	var subject env.Arg = env.Mirror{Class: m.Class}
	if b.mode&classesOnly == 0 {
		subject = loader.NewResolvedMethod(t, m)
	}
	frameSubject.Assign(t, info, subject)
	*frameFlags.At(info.Ref()) = *frameFlags.At(info.Ref())&^memberBits | invoke.FrameFlags(m)
}
