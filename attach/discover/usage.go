package discover

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Age is the time since the process started.
func (p *Process) Age() time.Duration {
	const startTimeField = 19
	fields := p.statFields(p.statName())
	var now unix.Timespec
	if len(fields) <= startTimeField || unix.ClockGettime(unix.CLOCK_BOOTTIME, &now) != nil {
		return time.Duration(1<<63 - 1)
	}
	return time.Duration(now.Nano()) - time.Duration(fields[startTimeField])*tick
}

// tick is the unit of times in a stat file: USER_HZ is fixed.
const tick = 10 * time.Millisecond

// statFields counts from the field after the name.
func (p *Process) statFields(name string) []int {
	stat, _ := p.readProc(name)
	return numbers(stat[strings.LastIndexByte(stat, ')')+1:])
}

// IsEnding tells that the process is gone, or that the kernel is taking it down.
func (p *Process) IsEnding() bool {
	const flagsField, exiting = 6, 0x4 // PF_EXITING
	fields := p.statFields("stat")
	return len(fields) <= flagsField || fields[flagsField]&exiting != 0
}

// Usage is the CPU time that the process has had and the memory that it holds, or zeros if it is gone.
func (p *Process) Usage() (cpu time.Duration, resident uint64) {
	const userField, systemField, pagesField = 11, 12, 21
	fields := p.statFields("stat")
	if len(fields) <= pagesField {
		return 0, 0
	}
	return time.Duration(fields[userField]+fields[systemField]) * tick, uint64(fields[pagesField] * os.Getpagesize())
}

// ContainerID is the 64 hex digits with which Docker, containerd, CRI-O and Podman name a control group, or "".
func (p *Process) ContainerID() string {
	groups, _ := p.readProc("cgroup")
	words := strings.FieldsFunc(groups, func(r rune) bool { return !strings.ContainsRune("0123456789abcdef", r) })
	for _, word := range slices.Backward(words) {
		if len(word) == 64 {
			return word
		}
	}
	return ""
}

// statName is the first thread's stat file.
// The process's own sums over all threads, which takes long if there are thousands.
func (p *Process) statName() string { return "task/" + strconv.Itoa(p.PID) + "/stat" }

// OutOfDescriptors reports whether the process is known to have as many files open as it may.
func (p *Process) OutOfDescriptors() bool {
	var limit unix.Rlimit
	if unix.Prlimit(p.PID, unix.RLIMIT_NOFILE, nil, &limit) != nil {
		return false
	}
	for fd := limit.Cur; fd > 0; fd-- { // from the top, where the first look nearly always finds a free one
		if _, err := os.Lstat(p.ProcPath("fd/" + strconv.FormatUint(fd-1, 10))); err != nil {
			return false
		}
	}
	return true
}
