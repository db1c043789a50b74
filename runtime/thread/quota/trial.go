package quota

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// gate is what trial threads wait on: each ends once gate no longer has the value that it was given. Go's runtime
// does not know of them, and they have no stack, so they start with all signals blocked.
var gate atomic.Uint32

// cloneWaiter starts a trial thread, and returns its id or a negative error number.
func cloneWaiter(gate *atomic.Uint32, value uint32) int

// try starts up to count trial threads at once, and lets them go. It returns their ids.
func try(count int) (ids []int, refused bool) {
	ids = make([]int, max(count, 0))
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	all, before := unix.Sigset_t{Val: [16]uint64{^uint64(0)}}, unix.Sigset_t{}
	if unix.PthreadSigmask(unix.SIG_SETMASK, &all, &before) != nil {
		return nil, false
	}
	defer unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) //nolint:errcheck // it has just worked
	started, errno := holdAndRelease(ids)
	return ids[:started], errno == unix.EAGAIN || errno == unix.ENOMEM
}

// holdAndRelease may hold the last tasks, so it must not yield to Go's scheduler, which could need a thread to resume
// it. With signals blocked and no stack check, it cannot.
//
//go:nosplit
//go:norace
func holdAndRelease(ids []int) (started int, errno unix.Errno) {
	const futexWakePrivate = 129
	for started < len(ids) {
		id := cloneWaiter(&gate, gate.Load())
		if id < 0 {
			errno = unix.Errno(-id)
			break
		}
		ids[started] = id
		started++
	}
	gate.Add(1)
	unix.RawSyscallNoError(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&gate)), futexWakePrivate, uintptr(len(ids)))
	return started, errno
}

// canStartOne does not wait for its thread to end, since Go tries for a fifth of a second to start one.
func canStartOne() bool {
	_, refused := try(1)
	return !refused
}

// measureCapacity returns how many threads, up to count, the system lets the process add.
func measureCapacity(count int) int {
	ids, refused := try(count)
	deadline := time.Now().Add(time.Second) // a debugger may keep a thread that has ended, or another may get its id
	for _, id := range ids {
		for unix.Tgkill(unix.Getpid(), id, 0) == nil && time.Now().Before(deadline) {
			_ = unix.Nanosleep(&unix.Timespec{Nsec: 20_000}, nil) // a shorter sleep does no harm
		}
	}
	if refused {
		return len(ids)
	}
	return count
}
