package lang

import (
	"govm/runtime/class"
	"govm/runtime/meta"
	"govm/runtime/native/invoke"
	"govm/runtime/vm"
)

// The modes of a stack walk.
const (
	classesOnly = 0x2
	callerOnly  = 0x4
	showHidden  = 0x20
	liveFrames  = 0x100
)

var (
	frameMember = vm.RefField{Class: "java/lang/StackFrameInfo", Name: "memberName"}
	frameBCI    = vm.Field[int32]{Class: "java/lang/StackFrameInfo", Name: "bci"}
)

func checkStackWalkModes(t *vm.Thread, _ vm.Args) vm.Value {
	is := func(name string, mode int32) bool {
		return t.GetField(t.Static("java/lang/StackStreamFactory", name), 0).Int() == mode
	}
	return vm.Bool(is("FILL_CLASS_REFS_ONLY", classesOnly) && is("GET_CALLER_CLASS", callerOnly) &&
		is("SHOW_HIDDEN_FRAMES", showHidden) && is("FILL_LIVE_STACK_FRAMES", liveFrames))
}

// A walk's anchor is its place in the thread's Walks, plus one. That holds the frame at which the walk goes on.
func stackWalker(m vm.Methods) {
	m.Add("callStackWalk(JIII[Ljava/lang/Object;)Ljava/lang/Object;", callStackWalk)
	m.Add("fetchStackFrames(JJII[Ljava/lang/Object;)I", func(t *vm.Thread, a vm.Args) vm.Value {
		if a.Long(2) < 1 || a.Long(2) > int64(len(t.Walks)) {
			t.Throw("java/lang/InternalError", "doStackWalk: corrupted buffers")
		}
		return vm.Int(fillFrames(t, int(a.Long(2))-1, a.Long(1), a.Handle(5), int(a.Int(4)), int(a.Int(3))))
	})
}

func callStackWalk(t *vm.Thread, a vm.Args) vm.Value {
	mode, skip, batch, start := a.Long(1), a.Int(2), a.Int(3), a.Int(4)
	if mode&liveFrames != 0 {
		t.Throw("java/lang/UnsupportedOperationException", "frames with live values are not supported")
	}
	walker := t.Class("java/lang/StackStreamFactory$AbstractStackWalker")
	next, toSkip, inWalker := vm.Frame{FP: t.Top()}, skip, true
	for f := range t.Frames() {
		c := f.Method().Class
		if inWalker = inWalker && (c.Is(walker) || c.Name == "java/lang/StackWalker"); inWalker {
			continue
		}
		if toSkip--; toSkip < 0 {
			next = f
			break
		}
	}
	t.Walks = append(t.Walks, next)
	anchor := len(t.Walks)
	defer func() { t.Walks = t.Walks[:anchor-1] }()
	end := fillFrames(t, anchor-1, mode, a.Handle(5), int(start), int(batch))
	return t.Call(walker.Method("doStackWalk", "(JIIII)Ljava/lang/Object;"), a.Handle(0), vm.Long(anchor), vm.Int(skip), vm.Int(batch), vm.Int(start), vm.Int(end))
}

// fillFrames describes the next count frames of a walk, and returns the index after the last.
func fillFrames(t *vm.Thread, walk int, mode int64, buffer vm.Handle, start, count int) int {
	index, end, scope := start, min(start+count, buffer.Ref().Length()), t.Scope()
	first := t.Walks[walk]
	t.Walks[walk] = vm.Frame{FP: t.Top()}
	for f := range t.FramesFrom(first) {
		switch m := f.Method(); {
		case index == end:
			t.Walks[walk] = f
			return index
		case f.Is(meta.Hidden) && (mode&showHidden == 0 || mode&callerOnly != 0):
			continue
		case mode&classesOnly == 0:
			info := t.Element(buffer.Ref(), index)
			*frameBCI.At(info) = int32(f.Location().BCI())
			invoke.DescribeMethod(t, t.Handle(frameMember.Get(t, info)), m)
		case mode&callerOnly != 0 && index == start && m.IsCallerSensitive():
			t.Throwf("java/lang/UnsupportedOperationException", "StackWalker::getCallerClass called from @CallerSensitive '%s' method",
				class.MethodName(m.Class.Name, m.Name, m.Descriptor))
		default:
			t.SetElement(buffer, index, vm.Mirror{Class: m.Class})
		}
		t.Release(scope)
		index++
	}
	return index
}
