package hprof

import "fmt"

// RootKind is why an object is a root.
type RootKind byte

// The kinds, by their tags.
const (
	GlobalHandle RootKind = iota + 1
	LocalHandle
	LocalVariable
	NativeStack
	SystemClass
	ThreadBlock
	Monitor
	Thread
	OtherRoot RootKind = 0xFF
)

// extra is the number of bytes after the object's id, or -1 if the tag is no root's.
func (k RootKind) extra(idSize int64) int64 {
	switch k {
	case SystemClass, Monitor, OtherRoot:
		return 0
	case NativeStack, ThreadBlock:
		return 4
	case LocalHandle, LocalVariable, Thread:
		return 8
	case GlobalHandle:
		return idSize
	}
	return -1
}

// OnStack tells whether the root lasts only as long as a call.
func (k RootKind) OnStack() bool {
	return k == LocalHandle || k == LocalVariable || k == NativeStack || k == ThreadBlock || k == Monitor
}

// Root is a reference from outside the heap.
type Root struct {
	id uint64
	// Node is set when the graph is built, and stays 0 if the object is missing.
	Node uint32
	// thread is a serial number. The detail is a variable's frame, or a thread's trace.
	thread, detail uint32
	Kind           RootKind
}

func (d *Dump) noteRoot(w *window, kind RootKind, offset int64) {
	root := Root{Kind: kind, id: w.id(offset)}
	if kind == Thread || kind.OnStack() && kind != Monitor {
		root.thread, root.detail = w.u4(offset+d.idSize), w.u4(offset+d.idSize+4)
	}
	d.Roots = append(d.Roots, root)
}

// Place returns the node of a root's thread, or 0, and for a variable the frame as in a stack trace, or "".
func (d *Dump) Place(root Root) (thread uint32, frame string) {
	for _, owner := range d.Roots {
		if owner.Kind == Thread && owner.thread == root.thread && root.thread != 0 {
			if root.Kind == LocalVariable || root.Kind == LocalHandle {
				frame = d.frame(d.traces[owner.detail], int64(root.detail))
			}
			return owner.Node, frame
		}
	}
	return 0, ""
}

// Stack is a thread's stack, from the top.
type Stack struct {
	Thread uint32
	Frames []Frame
	// Others are the nodes that the thread holds outside any frame.
	Others []uint32
}

// Frame is a call, as in a stack trace, and the nodes in its variables. A dump has no names for those.
type Frame struct {
	Method string
	Locals []uint32
}

const traceHeader = 12

// Stacks returns the stack of each thread.
func (g *Graph) Stacks() (stacks []*Stack) {
	bySerial := map[uint32]*Stack{}
	for _, root := range g.Dump.Roots {
		if root.Kind == Thread && root.Node != 0 {
			stack, trace := &Stack{Thread: root.Node}, g.traces[root.detail]
			for depth := range (trace.length - traceHeader) / g.idSize {
				stack.Frames = append(stack.Frames, Frame{Method: g.frame(trace, depth)})
			}
			stacks, bySerial[root.thread] = append(stacks, stack), stack
		}
	}
	for _, root := range g.Dump.Roots {
		stack := bySerial[root.thread]
		switch {
		case stack == nil || root.Node == 0 || root.Kind != LocalVariable && root.Kind != LocalHandle:
		case int64(root.detail) < int64(len(stack.Frames)):
			stack.Frames[root.detail].Locals = append(stack.Frames[root.detail].Locals, root.Node)
		default:
			stack.Others = append(stack.Others, root.Node)
		}
	}
	return stacks
}

func (d *Dump) frame(trace span, depth int64) string {
	w, id := d.peek, d.idSize
	if traceHeader+(depth+1)*id > trace.length {
		return ""
	}
	frame, known := d.frames[w.id(trace.offset+traceHeader+depth*id)]
	if !known {
		return ""
	}
	at := frame.offset
	source := d.text(w.id(at + 3*id))
	if line := int32(w.u4(at + 4*id + 4)); line > 0 {
		source = fmt.Sprintf("%s:%d", source, line)
	}
	return fmt.Sprintf("%s.%s(%s)", d.className(d.serialNames[w.u4(at+4*id)]), d.text(w.id(at+id)), source)
}
