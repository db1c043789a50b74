package limits

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Cgroups is the process's control groups, of version 1 or 2 or both. The zero value has none.
type Cgroups struct {
	root fs.FS
	// list is /proc/self/cgroup.
	list   string
	mounts []mount
}

// FindCgroups reads /proc of the given file system, and later the groups' folders in it.
func FindCgroups(root fs.FS) Cgroups { return CgroupsOf(root, "self") }

// CgroupsOf finds those of another process, as far as the caller's mounts show them.
func CgroupsOf(root fs.FS, pid string) Cgroups {
	list, _ := fs.ReadFile(root, "proc/"+pid+"/cgroup") // no cgroups, no limits
	mountInfo, _ := fs.ReadFile(root, "proc/self/mountinfo")
	return Cgroups{root, string(list), parseMounts(string(mountInfo))}
}

// group is the folder of one control group.
type group struct {
	root     fs.FS
	folder   string
	version2 bool
}

// membership names the process's group in the hierarchy that has a controller. Version 2 has those that no hierarchy
// of version 1 has taken.
func (c Cgroups) membership(controller string) (name string, version2 bool) {
	for line := range strings.Lines(c.list) {
		_, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
		controllers, member, _ := strings.Cut(rest, ":")
		if controllers == "" {
			name = member
		} else if lists(controllers, controller) {
			return member, false
		}
	}
	return name, true
}

func lists(list, word string) bool { return slices.Contains(strings.Split(list, ","), word) }

// of yields the process's group for a controller, and then those of its ancestors that are mounted.
func (c Cgroups) of(controller string) iter.Seq[group] {
	return func(yield func(group) bool) {
		name, version2 := c.membership(controller)
		if name == "" {
			return
		}
		point, below := c.locate(controller, name, version2)
		for yield(group{c.root, path.Join(".", point, below), version2}) && below != "/" {
			below = path.Dir(below)
		}
	}
}

// number returns a file's nth word, or 0 for what means "no limit": a missing file, "max" or -1.
func (g group) number(file string, n int) int {
	data, _ := fs.ReadFile(g.root, g.folder+"/"+file)
	words := strings.Fields(string(data))
	if n >= len(words) {
		return 0
	}
	value, _ := strconv.Atoi(words[n])
	return max(value, 0)
}

// statistic returns the number that follows a name in a file, or 0.
func (g group) statistic(file, name string) int {
	data, _ := fs.ReadFile(g.root, g.folder+"/"+file)
	for line := range strings.Lines(string(data)) {
		if text, found := strings.CutPrefix(line, name+" "); found {
			value, _ := strconv.Atoi(strings.TrimSpace(text))
			return value
		}
	}
	return 0
}

func (c Cgroups) memory(most uintptr) uintptr {
	var top group
	for g := range c.of("memory") {
		top = g
		file := "memory.limit_in_bytes"
		if g.version2 {
			file = "memory.max"
		}
		if limit := g.number(file, 0); limit > 0 {
			most = min(most, uintptr(limit))
		}
	}
	if top.root != nil && !top.version2 { // which also tells the limit of the ancestors that a container cannot see
		if limit := top.statistic("memory.stat", "hierarchical_memory_limit"); limit > 0 {
			most = min(most, uintptr(limit))
		}
	}
	return most
}

// MemoryUse returns the groups' limit, and how much of it is taken by memory that the kernel cannot simply drop.
// Both are 0 if only the machine limits the process.
func (c Cgroups) MemoryUse() (used, limit uint64) {
	most := Memory(c)
	if most == Memory(Cgroups{}) {
		return 0, 0
	}
	for g := range c.of("memory") {
		file, names := "memory.limit_in_bytes", []string{"total_rss", "total_shmem"}
		if g.version2 {
			file, names = "memory.max", []string{"anon", "shmem"}
		}
		used = uint64(g.statistic("memory.stat", names[0]) + g.statistic("memory.stat", names[1]))
		if uintptr(g.number(file, 0)) == most {
			break
		}
	}
	return used, uint64(most)
}

// CPUQuota is the CPU time that a group may use in each period, and the number of periods in which it ran out.
type CPUQuota struct {
	Quota, Period time.Duration
	Throttled     int
}

// CPUQuota returns the tightest of the groups' quotas, or zeros if there is none.
func (c Cgroups) CPUQuota() (tightest CPUQuota) {
	for g := range c.of("cpu") {
		quota, period := g.cpuQuota()
		q := CPUQuota{Quota: time.Duration(quota) * time.Microsecond, Period: time.Duration(period) * time.Microsecond}
		if quota > 0 && (tightest.Period == 0 || q.share() < tightest.share()) {
			q.Throttled = g.statistic("cpu.stat", "nr_throttled")
			tightest = q
		}
	}
	return tightest
}

func (q CPUQuota) share() float64 { return q.Quota.Seconds() / q.Period.Seconds() }

// cpuQuota is in microseconds. A quota of 0 is none.
func (g group) cpuQuota() (quota, period int) {
	if g.version2 {
		return g.number("cpu.max", 0), max(g.number("cpu.max", 1), 1)
	}
	return g.number("cpu.cfs_quota_us", 0), max(g.number("cpu.cfs_period_us", 0), 1)
}

func (c Cgroups) cpus(most int) int {
	for g := range c.of("cpu") {
		if quota, period := g.cpuQuota(); quota > 0 {
			most = min(most, (quota-1)/period+1)
		}
	}
	return most
}

func (c Cgroups) threadsLeft(most int) int {
	for g := range c.of("pids") {
		if limit := g.number("pids.max", 0); limit > 0 {
			most = min(most, limit-g.number("pids.current", 0))
		}
	}
	return most
}
