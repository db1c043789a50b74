// Package limits finds how much memory, address space and disk, and how many processors and threads, the process
// may use.
package limits

import (
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Memory returns the machine's memory in bytes, or the groups' limit if that is lower.
func Memory(groups Cgroups) uintptr {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only for a bad address
	return groups.memory(uintptr(info.Totalram) * uintptr(info.Unit))
}

// AddressesLeft returns how many more bytes the process may map, if ulimit -v or ulimit -d limits that.
func AddressesLeft() (left uintptr, limited bool) {
	left = math.MaxUint
	for _, l := range [...]struct{ resource, statmWord int }{{unix.RLIMIT_AS, 0}, {unix.RLIMIT_DATA, 5}} {
		var limit unix.Rlimit
		if unix.Getrlimit(l.resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY {
			used := group{root: os.DirFS("/proc"), folder: "self"}.number("statm", l.statmWord) * os.Getpagesize()
			left, limited = min(left, uintptr(limit.Cur-min(limit.Cur, uint64(used)))), true
		}
	}
	return left, limited
}

// ThreadsLeft returns how many more threads the kernel, the groups and RLIMIT_NPROC allow. The VM must ask first,
// because a Go program dies when the kernel refuses it a thread.
func ThreadsLeft(groups Cgroups) int {
	const plenty = 1000
	all := allThreads()
	left := math.MaxInt
	kernel := group{root: os.DirFS("/proc"), folder: "sys/kernel"}
	for _, setting := range []string{"threads-max", "pid_max"} {
		if limit := kernel.number(setting, 0); limit > 0 {
			left = min(left, limit-all)
		}
	}
	var limit unix.Rlimit
	if uid := os.Getuid(); uid != 0 && unix.Getrlimit(unix.RLIMIT_NPROC, &limit) == nil && limit.Cur < math.MaxInt {
		// Counting the user's threads is slow, so it waits until everybody's come near the limit.
		used := all
		if int(limit.Cur)-all < plenty {
			used = threadsOf(uid)
		}
		left = min(left, int(limit.Cur)-used)
	}
	return groups.threadsLeft(left)
}

// allThreads reads the total in a load average such as "0.1 0.2 0.3 2/150 999".
func allThreads() int {
	load, _ := os.ReadFile("/proc/loadavg") // without /proc only the limits themselves are known
	_, rest, _ := strings.Cut(string(load), "/")
	total, _, _ := strings.Cut(rest, " ")
	n, _ := strconv.Atoi(total)
	return n
}

// threadsOf relies on /proc/PID/task having a link for each thread, beside the usual two.
func threadsOf(uid int) (n int) {
	processes, _ := os.ReadDir("/proc")
	for _, process := range processes {
		var task unix.Stat_t
		name := process.Name()
		if name[0] <= '9' && unix.Stat("/proc/"+name+"/task", &task) == nil && int(task.Uid) == uid {
			n += int(task.Nlink) - 2
		}
	}
	return n
}
