package threads

import (
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

func registerTraces(t *jvmti.Table) {
	t.Add(
		jvmti.InLivePhase(16, "GetFrameCount", 0, func(c *jvmti.Call) {
			c.WithStack(c.ThreadObject(1), func(s jvmti.Stack) { c.SetInt(2, s.Count()) })
		}),
		jvmti.InLivePhase(19, "GetFrameLocation", 0, getFrameLocation),
		jvmti.InLivePhase(100, "GetAllStackTraces", 0, getAllStackTraces),
		jvmti.InLivePhase(101, "GetThreadListStackTraces", 0, getListStackTraces),
		jvmti.InLivePhase(104, "GetStackTrace", 0, getStackTrace),
	)
}

func getFrameLocation(c *jvmti.Call) {
	c.WithStack(c.ThreadObject(1), func(s jvmti.Stack) {
		at := jvmti.LocationOf(s.Frame(c.Int(2)))
		*jvmti.Out[jni.MethodID](c, 3), *jvmti.Out[int64](c, 4) = at.Method, at.BCI
	})
}

// trace returns up to limit frames from a depth on.
func trace(s jvmti.Stack, start, limit int) (frames []jvmti.Location) {
	for f := range s.Frames {
		switch {
		case start > 0:
			start--
		case len(frames) == limit:
			return frames
		default:
			frames = append(frames, jvmti.LocationOf(f))
		}
	}
	return frames
}

func getStackTrace(c *jvmti.Call) {
	object := c.ThreadObject(1)
	start, buffer := c.Int(2), jvmti.List[jvmti.Location](c, 3, 4)
	c.WithStack(object, func(s jvmti.Stack) {
		if start != 0 {
			count := s.Count()
			jvmti.Require(start >= -count && start < count, jvmti.ErrIllegalArgument)
			start = (start + count) % count // a negative one counts from the bottom
		}
		c.SetInt(5, copy(buffer, trace(s, start, len(buffer))))
	})
}

func getAllStackTraces(c *jvmti.Call) {
	jvmti.Require(c.Int(1) >= 0, jvmti.ErrIllegalArgument)
	result := jvmti.Out[uintptr](c, 2)
	c.Pause(func() {
		var objects []heap.Ref
		for _, t := range liveThreads(c.Thread.VM) {
			objects = append(objects, t.Object)
		}
		c.SetInt(3, len(objects))
		*result = newStackInfos(c, objects, c.Int(1))
	})
}

func getListStackTraces(c *jvmti.Call) {
	threads := threadList(c, 1)
	jvmti.Require(c.Int(3) >= 0, jvmti.ErrIllegalArgument)
	result := jvmti.Out[uintptr](c, 4)
	c.Pause(func() { *result = newStackInfos(c, refsOf(threads), c.Int(3)) })
}

// threadList returns the jthreads of an array whose length is the argument count, and which is the next argument.
func threadList(c *jvmti.Call, count int) (threads []env.Handle) {
	for _, o := range jvmti.List[jni.Object](c, count, count+1) {
		threads = append(threads, c.ThreadOf(o))
	}
	return threads
}

func refsOf(handles []env.Handle) (objects []heap.Ref) {
	for _, h := range handles {
		objects = append(objects, h.Ref())
	}
	return objects
}

// stackInfo is jvmtiStackInfo.
type stackInfo struct {
	thread jni.Object
	state  int32
	frames uintptr
	count  int32
}

// newStackInfos returns an array that has its frames behind it, in the same block. The world is stopped.
func newStackInfos(c *jvmti.Call, objects []heap.Ref, limit int) uintptr {
	const infoSize, frameSize = unsafe.Sizeof(stackInfo{}), unsafe.Sizeof(jvmti.Location{})
	traces := make([][]jvmti.Location, len(objects))
	size := uintptr(len(objects)) * infoSize
	for i, object := range objects {
		if s, isAlive := c.StackOf(object); isAlive {
			traces[i] = trace(s, 0, limit)
			size += uintptr(len(traces[i])) * frameSize
		}
	}
	block := jvmti.NewArray(c, make([]byte, size))
	frames := block + uintptr(len(objects))*infoSize
	for i, object := range objects {
		info := stackInfo{c.JNI.Local(object), stateOf(c, object), frames, int32(len(traces[i]))}
		*jvmti.At[stackInfo](block + uintptr(i)*infoSize) = info
		for _, at := range traces[i] {
			*jvmti.At[jvmti.Location](frames) = at
			frames += frameSize
		}
	}
	return block
}
