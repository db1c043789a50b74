package socket

import (
	"encoding/binary"
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
	"govm/runtime/vm"
)

func ioUtil(m vm.Methods) {
	m.Empty("initIDs()V")
	m.Add("iovMax()I", vm.Constant(vm.Int(1024)))
	m.Add("writevMax()J", vm.Constant(vm.Long(math.MaxInt32)))
	m.Add("fdVal("+fdType+")I", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Int(sys.FD(t.NonNull(a.Ref(0)))) })
	m.Add("setfdVal("+fdType+"I)V", func(t *vm.Thread, a vm.Args) vm.Value {
		sys.SetFD(t.NonNull(a.Ref(0)), int(a.Int(1)))
		return vm.Void
	})
	m.Add("fdLimit()I", func(t *vm.Thread, _ vm.Args) vm.Value {
		var limit unix.Rlimit
		sys.CheckIO(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
		return vm.Int(int(min(limit.Max, math.MaxInt32)))
	})
	m.Add("configureBlocking("+fdType+"Z)V", func(t *vm.Thread, a vm.Args) vm.Value {
		// One call, where fcntl needs two.
		sys.CheckIO(t, unix.IoctlSetPointerInt(sys.FD(a.Ref(0)), nonBlockingRequest, int(vm.Bool(!a.Bool(1)))))
		return vm.Void
	})
	m.Add("makePipe(Z)J", func(t *vm.Thread, a vm.Args) vm.Value {
		flags, ends := unix.O_CLOEXEC, make([]int, 2)
		if blocking := a.Bool(0); !blocking {
			flags |= unix.O_NONBLOCK
		}
		sys.CheckIO(t, unix.Pipe2(ends, flags))
		return vm.Long(ends[0]<<32 | ends[1])
	})
	m.Add("write1(IB)I", func(t *vm.Thread, a vm.Args) vm.Value { return writeSignal(t, a.Int(0), []byte{byte(a.Int(1))}) })
	m.Add("drain1(I)I", func(t *vm.Thread, a vm.Args) vm.Value { return vm.Int(drain(t, a.Int(0), make([]byte, 1))) })
	m.Add("drain(I)Z", func(t *vm.Thread, a vm.Args) vm.Value {
		var space [16]byte
		first := drain(t, a.Int(0), space[:])
		for n := first; n == len(space); {
			n = drain(t, a.Int(0), space[:])
		}
		return vm.Bool(first > 0)
	})
}

// nonBlockingRequest is FIONBIO.
const nonBlockingRequest = 0x5421

func writeSignal(t *vm.Thread, fd int32, signal []byte) vm.Value {
	n, err := sys.Once(t, func() (int, error) { return unix.Write(int(fd), signal) })
	return vm.Int(sys.Status(t, n, err))
}

func drain(t *vm.Thread, fd int32, space []byte) int {
	n, err := sys.Retry(t, func() (int, error) { return unix.Read(int(fd), space) })
	return max(0, sys.Status(t, n, err))
}

func nativeThread(m vm.Methods) {
	m.Add("init()V", func(*vm.Thread, vm.Args) vm.Value {
		sys.PrepareToWake()
		return vm.Void
	})
	m.Add("supportPendingSignals0()Z", vm.Constant(vm.Bool(false))) // a signal that comes before the call is lost
	m.Add("current()J", func(t *vm.Thread, _ vm.Args) vm.Value { return vm.Long(int(t.TID.Load())) })
	m.Add("signal(J)V", func(t *vm.Thread, a vm.Args) vm.Value {
		sys.CheckIO(t, sys.Wake(int(a.Long(0))))
		return vm.Void
	})
}

func epoll(m vm.Methods) {
	var event unix.EpollEvent
	addConstants(m, map[string]uintptr{
		"eventSize()I": unsafe.Sizeof(event), "eventsOffset()I": unsafe.Offsetof(event.Events), "dataOffset()I": unsafe.Offsetof(event.Fd),
	})
	m.Add("create()I", func(t *vm.Thread, _ vm.Args) vm.Value {
		fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		sys.CheckIO(t, err)
		return vm.Int(fd)
	})
	m.Add("ctl(IIII)I", func(_ *vm.Thread, a vm.Args) vm.Value {
		err := unix.EpollCtl(int(a.Int(0)), int(a.Int(1)), int(a.Int(2)), &unix.EpollEvent{Events: uint32(a.Int(3)), Fd: a.Int(2)})
		return vm.Int(int(sys.Errno(err)))
	})
	m.Add("wait(IJII)I", func(t *vm.Thread, a vm.Args) vm.Value {
		n, err := sys.Raw(t, unix.SYS_EPOLL_PWAIT, int64(a.Int(0)), a.Long(1), int64(a.Int(2)), int64(a.Int(3)))
		return vm.Int(sys.Status(t, n, err))
	})
}

func eventFD(m vm.Methods) {
	m.Add("eventfd0()I", func(t *vm.Thread, _ vm.Args) vm.Value {
		fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
		sys.CheckIO(t, err)
		return vm.Int(fd)
	})
	m.Add("set0(I)I", func(t *vm.Thread, a vm.Args) vm.Value {
		var one [8]byte
		binary.NativeEndian.PutUint64(one[:], 1)
		return writeSignal(t, a.Int(0), one[:])
	})
}

func pollSelector(m vm.Methods) {
	m.Add("poll(JII)I", func(t *vm.Thread, a vm.Args) vm.Value {
		n, err := sys.Poll(t, int64(a.Int(2)), unsafe.Slice((*unix.PollFd)(unsafe.Pointer(uintptr(a.Long(0)))), a.Int(1)))
		return vm.Int(sys.Status(t, n, err))
	})
}
