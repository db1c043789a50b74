package file

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

func watchService(m env.Methods) {
	m.Add("eventSize()I", env.Constant(env.Int(unix.SizeofInotifyEvent)))
	m.Add("eventOffsets()[I", func(t *env.Thread, _ env.Args) env.Value {
		var e unix.InotifyEvent
		return sys.NewInts(t, int32(unsafe.Offsetof(e.Wd)), int32(unsafe.Offsetof(e.Mask)),
			int32(unsafe.Offsetof(e.Cookie)), int32(unsafe.Offsetof(e.Len)), unix.SizeofInotifyEvent)
	})
	m.Add("inotifyInit()I", direct(unix.SYS_INOTIFY_INIT1, fixed(unix.IN_CLOEXEC)))
	m.Add("inotifyAddWatch(IJI)I", direct(unix.SYS_INOTIFY_ADD_WATCH, intArg(0), longArg(1), intArg(2)))
	m.Add("inotifyRmWatch(II)V", direct(unix.SYS_INOTIFY_RM_WATCH, intArg(0), intArg(1)))
	m.Add("configureBlocking(IZ)V", func(t *env.Thread, a env.Args) env.Value {
		checkUnix(t, unix.SetNonblock(int(a.Int(0)), !a.Bool(1)))
		return env.Void
	})
	m.Add("socketpair([I)V", func(t *env.Thread, a env.Args) env.Value {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		checkUnix(t, err)
		copy(heap.Elements[int32](a.Ref(0)), []int32{int32(pair[0]), int32(pair[1])})
		return env.Void
	})
	m.Add("poll(II)I", func(t *env.Thread, a env.Args) env.Value {
		watched := []unix.PollFd{{Fd: a.Int(0), Events: unix.POLLIN}, {Fd: a.Int(1), Events: unix.POLLIN}}
		ready, err := sys.Poll(t, -1, watched)
		if sys.Errno(err) == unix.EINTR {
			return env.Int(0)
		}
		checkUnix(t, err)
		return env.Int(ready)
	})
}
