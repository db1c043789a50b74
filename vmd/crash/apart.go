package crash

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/sigaction"
)

// Item reports whether to write the next of a section's items. A section that fails in one is run again, for those
// that come after it.
func (r *Report) Item() bool {
	r.item++
	if r.item <= *r.tried() {
		return false
	}
	*r.tried() = r.item
	return true
}

// tried is the last item that any copy has begun.
func (r *Report) tried() *int { return (*int)(unsafe.Add(nil, r.shared)) }

// writeApart has copies of the process write a section.
func (r *Report) writeApart(section func(*Report)) {
	r.shared = uintptr(unsafe.Pointer(&r.unshared))
	const access, sharing = unix.PROT_READ | unix.PROT_WRITE, unix.MAP_SHARED | unix.MAP_ANONYMOUS
	if page, _, errno := syscall.RawSyscall6(unix.SYS_MMAP, 0, 1, access, sharing, 0, 0); errno == 0 {
		r.shared = page
	}
	const attempts = 20
	for range attempts {
		before := *r.tried()
		status := inCopy(section)
		// A thread that was not copied held a lock, such as the allocator's. By now it has probably let go.
		if status == stuck && *r.tried() == before {
			status = inCopy(section)
		}
		if status == 0 {
			return
		}
		r.Print(" (cannot be read)\n")
		if *r.tried() == before {
			return
		}
	}
}

// stuck is the wait status of a copy whose time has run out.
const stuck = int32(unix.SIGALRM)

// inCopy has a forked process write the section, and returns its wait status.
func inCopy(section func(*Report)) int32 {
	child, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, 0, 0, 0, 0, 0, 0)
	if errno != 0 {
		return -1
	}
	if child == 0 {
		state.isCopy = true
		allowAllocation(state.processor)
		sigaction.Action{}.Set(unix.SIGALRM)
		unblock(unix.SIGALRM)
		setAlarm(secondsToRead)
		exitOn(unix.SIGSEGV)
		exitOn(unix.SIGBUS)
		section(&state.report)
		unix.RawSyscallNoError(unix.SYS_EXIT_GROUP, 0, 0, 0)
	}
	return await(child)
}

// await returns a child's wait status.
func await(child uintptr) int32 {
	status := int32(-1)
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = syscall.RawSyscall6(unix.SYS_WAIT4, child, uintptr(unsafe.Pointer(&status)), unix.WALL, 0, 0, 0)
	}
	return status
}
