package process

import (
	"os"
	"strconv"
	"strings"
	"sync"
)

// millisPerTick is fixed by the kernel's interface, whatever its real tick.
const millisPerTick = 10

// status is what /proc/PID/stat says of a process. Times are in milliseconds.
type status struct {
	parent, cpuTime, started int64
}

func procPath(pid int64, name string) string {
	return "/proc/" + strconv.FormatInt(pid, 10) + "/" + name
}

// readStatus reports whether the process exists. Its start is counted from the epoch.
func readStatus(pid int64) (status, bool) {
	text, _ := os.ReadFile(procPath(pid, "stat"))
	s, ok := parseStatus(string(text))
	s.started += bootTime()
	return s, ok
}

// parseStatus counts the start from the machine's boot.
func parseStatus(text string) (status, bool) {
	const parent, userTime, systemTime, started = 1, 11, 12, 19
	// The command's name may hold anything, so fields are counted from its closing parenthesis.
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) <= started {
		return status{}, false
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(fields[field], 10, 64)
		return n
	}
	cpuTicks := number(userTime) + number(systemTime)
	return status{number(parent), cpuTicks * millisPerTick, number(started) * millisPerTick}, true
}

// boot is read once: a start time identifies a process, so it must not follow the clock's adjustments.
var boot struct {
	sync.Once
	millis int64
}

func bootTime() int64 {
	boot.Do(func() {
		text, _ := os.ReadFile("/proc/stat")
		_, rest, _ := strings.Cut(string(text), "\nbtime ")
		line, _, _ := strings.Cut(rest, "\n")
		seconds, _ := strconv.ParseInt(line, 10, 64)
		boot.millis = seconds * 1000
	})
	return boot.millis
}
