package inspect

import (
	"time"

	"golang.org/x/sys/unix"
)

// CPUTime returns the processor time that the thread has used, if the system has started it.
func (t *Thread) CPUTime() (time.Duration, bool) { return TotalTime.Read(t.TID.Load()) }

// Clock is one of the kernel's clocks of a thread's processor time.
type Clock int32

// The clocks: CPUCLOCK_PERTHREAD_MASK with CPUCLOCK_VIRT, and with CPUCLOCK_SCHED.
const UserTime, TotalTime Clock = 5, 6

// Read reads the clock of the process's thread that has the given id, if there is one. It needs no pause.
func (c Clock) Read(tid int32) (time.Duration, bool) {
	var used unix.Timespec
	if tid == 0 || unix.ClockGettime(^tid<<3|int32(c), &used) != nil {
		return 0, false
	}
	return time.Duration(used.Nano()), true
}
