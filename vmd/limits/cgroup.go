package limits

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Cgroups is the process's control groups, of version 1 or 2. The zero value has none.
type Cgroups struct {
	root fs.FS
	list string
}

// FindCgroups reads /proc of the given file system, and later its /sys.
func FindCgroups(root fs.FS) Cgroups {
	list, _ := fs.ReadFile(root, "proc/self/cgroup") // no cgroups, no limits
	return Cgroups{root, string(list)}
}

// group is the folder of one control group.
type group struct {
	root     fs.FS
	folder   string
	version2 bool
}

// of yields the process's groups that may have a controller, and their ancestors. Going up also finds the limits
// of a container that sees its own group mounted as the root.
func (c Cgroups) of(controller string) iter.Seq[group] {
	return func(yield func(group) bool) {
		for line := range strings.Lines(c.list) {
			_, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ":")
			controllers, name, _ := strings.Cut(rest, ":")
			mount := controller
			if controllers == "" {
				mount = ""
			} else if !slices.Contains(strings.Split(controllers, ","), controller) {
				continue
			}
			for name = path.Join("/", name); ; name = path.Dir(name) {
				if !yield(group{c.root, path.Join("sys/fs/cgroup", mount, name), controllers == ""}) {
					return
				}
				if name == "/" {
					break
				}
			}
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

func (c Cgroups) memory(most uintptr) uintptr {
	for g := range c.of("memory") {
		file := "memory.limit_in_bytes"
		if g.version2 {
			file = "memory.max"
		}
		if limit := g.number(file, 0); limit > 0 {
			most = min(most, uintptr(limit))
		}
	}
	return most
}

func (c Cgroups) cpus(most int) int {
	for g := range c.of("cpu") {
		quotaFile, periodFile, periodWord := "cpu.cfs_quota_us", "cpu.cfs_period_us", 0
		if g.version2 {
			quotaFile, periodFile, periodWord = "cpu.max", "cpu.max", 1
		}
		if quota := g.number(quotaFile, 0); quota > 0 {
			most = min(most, (quota-1)/max(g.number(periodFile, periodWord), 1)+1)
		}
	}
	return most
}

func (c Cgroups) threadRoom(most int) int {
	for g := range c.of("pids") {
		if limit := g.number("pids.max", 0); limit > 0 {
			most = min(most, limit-g.number("pids.current", 0))
		}
	}
	return most
}
