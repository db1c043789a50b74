package socket

import (
	"encoding/binary"
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

func ioUtil(m env.Methods) {
	m.Empty("initIDs()V")
	m.Add("iovMax()I", env.Constant(env.Int(1024)))
	m.Add("writevMax()J", env.Constant(env.Long(math.MaxInt32)))
	m.Add("fdVal("+fdType+")I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(sys.FD(t.NonNull(a.Ref(0))))
	})
	m.Add("setfdVal("+fdType+"I)V", func(t *env.Thread, a env.Args) env.Value {
		sys.SetFD(t.NonNull(a.Ref(0)), int(a.Int(1)))
		return env.Void
	})
	m.Add("fdLimit()I", func(t *env.Thread, _ env.Args) env.Value {
		var limit unix.Rlimit
		sys.CheckIO(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
		return env.Int(int(min(limit.Max, math.MaxInt32)))
	})
	m.Add("configureBlocking("+fdType+"Z)V", func(t *env.Thread, a env.Args) env.Value {
		// One call, where fcntl needs two.
		sys.CheckIO(t, unix.IoctlSetPointerInt(sys.FD(a.Ref(0)), nonBlockingRequest, int(env.Bool(!a.Bool(1)))))
		return env.Void
	})
	m.Add("makePipe(Z)J", func(t *env.Thread, a env.Args) env.Value {
		flags, ends := unix.O_CLOEXEC, make([]int, 2)
		if blocking := a.Bool(0); !blocking {
			flags |= unix.O_NONBLOCK
		}
		sys.CheckIO(t, unix.Pipe2(ends, flags))
		return env.Long(ends[0]<<32 | ends[1])
	})
	m.Add("write1(IB)I", func(t *env.Thread, a env.Args) env.Value {
		return writeSignal(t, a.Int(0), []byte{byte(a.Int(1))})
	})
	m.Add("drain1(I)I", func(t *env.Thread, a env.Args) env.Value {
		return env.Int(drain(t, a.Int(0), make([]byte, 1)))
	})
	m.Add("drain(I)Z", func(t *env.Thread, a env.Args) env.Value {
		var space [16]byte
		first := drain(t, a.Int(0), space[:])
		for n := first; n == len(space); {
			n = drain(t, a.Int(0), space[:])
		}
		return env.Bool(first > 0)
	})
}

// nonBlockingRequest is FIONBIO.
const nonBlockingRequest = 0x5421

func writeSignal(t *env.Thread, fd int32, signal []byte) env.Value {
	n, err := sys.Once(t, func() (int, error) { return unix.Write(int(fd), signal) })
	return env.Int(sys.Status(t, n, err))
}

func drain(t *env.Thread, fd int32, space []byte) int {
	n, err := sys.Retry(t, func() (int, error) { return unix.Read(int(fd), space) })
	return max(0, sys.Status(t, n, err))
}

func nativeThread(m env.Methods) {
	m.Add("init()V", func(*env.Thread, env.Args) env.Value {
		sys.PrepareToWake()
		return env.Void
	})
	m.Add("supportPendingSignals0()Z", env.Constant(env.Bool(false))) // a signal that comes before the call is lost
	m.Add("current()J", func(t *env.Thread, _ env.Args) env.Value { return env.Long(int(t.TID.Load())) })
	m.Add("signal(J)V", func(t *env.Thread, a env.Args) env.Value {
		sys.CheckIO(t, sys.Wake(int(a.Long(0))))
		return env.Void
	})
}

func epoll(m env.Methods) {
	var event unix.EpollEvent
	addConstants(m, map[string]uintptr{
		"eventSize()I":    unsafe.Sizeof(event),
		"eventsOffset()I": unsafe.Offsetof(event.Events),
		"dataOffset()I":   unsafe.Offsetof(event.Fd),
	})
	m.Add("create()I", func(t *env.Thread, _ env.Args) env.Value {
		fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		sys.CheckIO(t, err)
		return env.Int(fd)
	})
	m.Add("ctl(IIII)I", func(_ *env.Thread, a env.Args) env.Value {
		event := unix.EpollEvent{Events: uint32(a.Int(3)), Fd: a.Int(2)}
		err := unix.EpollCtl(int(a.Int(0)), int(a.Int(1)), int(a.Int(2)), &event)
		return env.Int(int(sys.Errno(err)))
	})
	m.Add("wait(IJII)I", func(t *env.Thread, a env.Args) env.Value {
		n, err := sys.Raw(t, unix.SYS_EPOLL_PWAIT, int64(a.Int(0)), a.Long(1), int64(a.Int(2)), int64(a.Int(3)))
		return env.Int(sys.Status(t, n, err))
	})
}

func eventFD(m env.Methods) {
	m.Add("eventfd0()I", func(t *env.Thread, _ env.Args) env.Value {
		fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
		sys.CheckIO(t, err)
		return env.Int(fd)
	})
	m.Add("set0(I)I", func(t *env.Thread, a env.Args) env.Value {
		var one [8]byte
		binary.NativeEndian.PutUint64(one[:], 1)
		return writeSignal(t, a.Int(0), one[:])
	})
}

func pollSelector(m env.Methods) {
	m.Add("poll(JII)I", func(t *env.Thread, a env.Args) env.Value {
		descriptors := unsafe.Slice((*unix.PollFd)(unsafe.Pointer(uintptr(a.Long(0)))), a.Int(1))
		n, err := sys.Poll(t, int64(a.Int(2)), descriptors)
		return env.Int(sys.Status(t, n, err))
	})
}
