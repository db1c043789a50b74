package management

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/misc"
)

// tick is the unit of /proc/stat on every architecture that Go supports.
const tick = time.Second / 100

// processorTime is how long processors have existed, and how much of that was spent on something.
type processorTime struct{ busy, total time.Duration }

// system is the operating-system bean. A load is measured since it was last asked for.
type system struct {
	mu sync.Mutex
	// previous is keyed by the name of a line of /proc/stat, or "process".
	previous map[string]processorTime
}

func (s *system) natives(m env.Methods) {
	addVoid(m, "initialize0()V", func(*env.Thread, env.Args) { s.processLoad() })
	for name, of := range map[string]func(*unix.Sysinfo_t) uint64{
		"getTotalMemorySize0":    func(info *unix.Sysinfo_t) uint64 { return info.Totalram },
		"getFreeMemorySize0":     func(info *unix.Sysinfo_t) uint64 { return info.Freeram },
		"getTotalSwapSpaceSize0": func(info *unix.Sysinfo_t) uint64 { return info.Totalswap },
		"getFreeSwapSpaceSize0":  func(info *unix.Sysinfo_t) uint64 { return info.Freeswap },
	} {
		m.Add(name+"()J", misc.SystemMemory(of))
	}
	addLong(m, "getCommittedVirtualMemorySize0", func(t *env.Thread) (pages int64) {
		text, err := os.ReadFile("/proc/self/statm")
		t.Check(err)
		_, err = fmt.Sscan(string(text), &pages)
		t.Check(err)
		return pages * int64(os.Getpagesize())
	})
	addLong(m, "getMaxFileDescriptorCount0", descriptorLimit)
	addLong(m, "getOpenFileDescriptorCount0", func(t *env.Thread) int64 {
		open, err := os.ReadDir("/proc/self/fd")
		if errors.Is(err, unix.EMFILE) {
			return descriptorLimit(t)
		}
		t.Check(err)
		return int64(len(open)) - 1 // the listing itself took one
	})
	addLong(m, "getProcessCpuTime0", func(*env.Thread) int64 { return int64(processTime()) })
	addLong(m, "getHostTotalCpuTicks0", func(*env.Thread) int64 {
		if all, known := processorTimes()["cpu"]; known {
			return int64(all.total)
		}
		return undefined
	})
	m.Add("getProcessCpuLoad0()D", func(*env.Thread, env.Args) env.Value { return env.Double(s.processLoad()) })
	m.Add("getCpuLoad0()D", func(*env.Thread, env.Args) env.Value {
		return env.Double(s.load("cpu", processorTimes()["cpu"]))
	})
	m.Add("getSingleCpuLoad0(I)D", func(_ *env.Thread, a env.Args) env.Value {
		name := "cpu" + strconv.Itoa(int(a.Int(1)))
		return env.Double(s.load(name, processorTimes()[name]))
	})
	m.Add("getHostOnlineCpuCount0()I", func(*env.Thread, env.Args) env.Value {
		return env.Int(len(processorTimes()) - 1)
	})
	m.Add("getHostConfiguredCpuCount0()I", func(*env.Thread, env.Args) env.Value {
		configured, _ := filepath.Glob("/sys/devices/system/cpu/cpu[0-9]*") // the pattern is well-formed
		return env.Int(max(len(configured), len(processorTimes())-1))
	})
}

func descriptorLimit(t *env.Thread) int64 {
	var limit unix.Rlimit
	t.Check(unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	return int64(min(limit.Cur, math.MaxInt64))
}

func processTime() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) // every Linux has this clock
	return time.Duration(used.Nano())
}

func (s *system) processLoad() float64 {
	return s.load("process", processorTime{processTime(), processorTimes()["cpu"].total})
}

// load returns the busy share of the time since the last call, or -1 if the kernel does not tell.
func (s *system) load(name string, now processorTime) float64 {
	if now.total == 0 {
		return undefined
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.previous == nil {
		s.previous = make(map[string]processorTime)
	}
	previous := s.previous[name]
	if now.total <= previous.total {
		return 0
	}
	s.previous[name] = now
	return min(1, max(0, float64(now.busy-previous.busy)/float64(now.total-previous.total)))
}

// MachineTime returns how long all processors have been busy, and have existed. Both are 0 if the kernel does not tell.
func MachineTime() (busy, total time.Duration) {
	all := processorTimes()["cpu"]
	return all.busy, all.total
}

func processorTimes() map[string]processorTime {
	stat, _ := os.ReadFile("/proc/stat") // without it, every figure is reported as unknown
	return parseProcessorTimes(string(stat))
}

// parseProcessorTimes reads the line "cpu", which is the sum, and "cpuN" for each processor that is online.
func parseProcessorTimes(stat string) map[string]processorTime {
	times := make(map[string]processorTime)
	for line := range strings.Lines(stat) {
		if !strings.HasPrefix(line, "cpu") {
			break
		}
		var name string
		var user, nice, kernel, idle, waiting, interrupts, softInterrupts, stolen uint64
		_, err := fmt.Sscan(line, &name, &user, &nice, &kernel, &idle, &waiting, &interrupts, &softInterrupts, &stolen)
		if err == nil {
			busy := user + nice + kernel + interrupts + softInterrupts
			times[name] = processorTime{time.Duration(busy) * tick, time.Duration(busy+idle+waiting+stolen) * tick}
		}
	}
	return times
}
