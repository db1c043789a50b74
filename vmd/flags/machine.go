package flags

import (
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// machine is what the process may use.
type machine struct {
	memory uintptr
	cpus   int
}

// hardware counts the processors of the affinity mask, and so of any cpuset.
func hardware() machine {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only for a bad address
	return machine{uintptr(info.Totalram) * uintptr(info.Unit), runtime.NumCPU()}
}

// withinCgroup lowers m to the limits of the process's cgroups and of their ancestors. Going up also finds the
// limits of a container that sees its own group mounted as the root.
func (m machine) withinCgroup(root fs.FS) machine {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // no cgroups, no limits
	for line := range strings.Lines(string(groups)) {
		parts := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3)
		if len(parts) < 3 {
			continue
		}
		controllers := strings.Split(parts[1], ",")
		for group := path.Join("/", parts[2]); ; group = path.Dir(group) {
			read := func(mount, file string) string {
				data, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", mount, group, file))
				return strings.TrimSpace(string(data))
			}
			if parts[1] == "" { // version 2
				m.limitMemory(read("", "memory.max"))
				quota, period, _ := strings.Cut(read("", "cpu.max"), " ")
				m.limitCPUs(quota, period)
			}
			if slices.Contains(controllers, "memory") {
				m.limitMemory(read("memory", "memory.limit_in_bytes"))
			}
			if slices.Contains(controllers, "cpu") {
				if quota := read("cpu", "cpu.cfs_quota_us"); quota != "-1" {
					m.limitCPUs(quota, read("cpu", "cpu.cfs_period_us"))
				}
			}
			if group == "/" {
				break
			}
		}
	}
	return m
}

// positive returns 0 for what means "no limit": a missing file, "max" or -1.
func positive(text string) int {
	n, _ := strconv.Atoi(text)
	return max(n, 0)
}

func (m *machine) limitMemory(text string) {
	if limit := positive(text); limit > 0 {
		m.memory = min(m.memory, uintptr(limit))
	}
}

func (m *machine) limitCPUs(quotaText, periodText string) {
	if quota, period := positive(quotaText), positive(periodText); quota > 0 && period > 0 {
		m.cpus = min(m.cpus, (quota-1)/period+1)
	}
}
