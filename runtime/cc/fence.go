package cc

import (
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// The commands of membarrier.
const fenceProcess, allowFencingProcess, allowSynchronizingCores = 1 << 3, 1 << 4, 1 << 6

var canFenceAll bool

// allowFenceAll runs while the process has one thread. Later it would take milliseconds. It is bare.
//
//go:nosplit
func allowFenceAll() {
	if runtime.GOARCH == "amd64" { // elsewhere the fences that it spares also keep other accesses in order
		_, _, errno := syscall.RawSyscall6(unix.SYS_MEMBARRIER, allowFencingProcess, 0, 0, 0, 0, 0)
		canFenceAll = errno == 0
	} else { // the code cache will ask for this again, and then get its answer at once
		_, _, _ = syscall.RawSyscall6(unix.SYS_MEMBARRIER, allowSynchronizingCores, 0, 0, 0, 0, 0)
	}
}

// CanFenceAll reports whether FenceAll works.
func CanFenceAll() bool { return canFenceAll }

// FenceAll acts as if each thread of the process ran a full fence now. It takes microseconds.
func FenceAll() {
	if _, _, errno := syscall.RawSyscall6(unix.SYS_MEMBARRIER, fenceProcess, 0, 0, 0, 0, 0); errno != 0 {
		panic("the system no longer allows membarrier: " + errno.Error())
	}
}
