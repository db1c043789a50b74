package sampler

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// cpuTimers are a timer for each thread, by the kernel's id. One timer for the process would favour some threads,
// and lose signals when many run at once.
type cpuTimers struct {
	interval time.Duration
	byThread map[int32]int32
}

// signalEvent is the kernel's sigevent.
type signalEvent struct {
	_                   uint64
	signal, notify, tid int32
	_                   [11]int32
}

// add gives a thread a timer, unless it has one or has ended.
func (timers *cpuTimers) add(tid int32) error {
	if _, known := timers.byThread[tid]; known || timers.interval == 0 {
		return nil
	}
	const toThread, threadClock = 4, 6
	how := signalEvent{signal: int32(unix.SIGPROF), notify: toThread, tid: tid}
	var id int32
	_, _, errno := unix.RawSyscall(unix.SYS_TIMER_CREATE,
		uintptr(^tid<<3|threadClock), uintptr(unsafe.Pointer(&how)), uintptr(unsafe.Pointer(&id)))
	switch {
	case errors.Is(errno, unix.EINVAL):
		return nil
	case errno != 0:
		return fmt.Errorf("cannot make a timer for a thread's CPU time: %w", errno)
	}
	timers.byThread[tid] = id
	// The first interval is cut at random, so that a thread with a short life has its fair chance.
	setting := unix.ItimerSpec{
		Interval: unix.NsecToTimespec(int64(timers.interval)),
		Value:    unix.NsecToTimespec(1 + rand.N(int64(timers.interval))),
	}
	// This fails only if the thread has ended.
	_, _, _ = unix.RawSyscall6(unix.SYS_TIMER_SETTIME, uintptr(id), 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	return nil
}

func (timers *cpuTimers) remove(tid int32) {
	if id, known := timers.byThread[tid]; known {
		_, _, _ = unix.RawSyscall(unix.SYS_TIMER_DELETE, uintptr(id), 0, 0)
		delete(timers.byThread, tid)
	}
}

// keepOnly removes the timers of all other threads.
func (timers *cpuTimers) keepOnly(wanted func(tid int32) bool) {
	for tid := range timers.byThread {
		if !wanted(tid) {
			timers.remove(tid)
		}
	}
}

// processThreads lists the kernel's ids of all threads, and not only of those that the VM knows.
func processThreads() (map[int32]bool, error) {
	entries, err := os.ReadDir("/proc/self/task")
	tids := make(map[int32]bool, len(entries))
	for _, entry := range entries {
		if tid, err := strconv.ParseInt(entry.Name(), 10, 32); err == nil {
			tids[int32(tid)] = true
		}
	}
	return tids, err
}

func hasEnded(tid int32) bool { return errors.Is(unix.Tgkill(unix.Getpid(), int(tid), 0), unix.ESRCH) }
