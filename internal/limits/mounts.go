package limits

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// mount shows a group, and all below it, at a mount point.
type mount struct {
	group, point string
	version2     bool
	// options name the controllers of version 1.
	options string
}

// parseMounts picks the control groups from the lines of mountinfo, which are like
// "36 27 0:33 /docker/a /sys/fs/cgroup/cpu rw shared:9 - cgroup cgroup rw,cpu,cpuacct".
func parseMounts(mountInfo string) (mounts []mount) {
	for line := range strings.Lines(mountInfo) {
		before, after, _ := strings.Cut(line, " - ")
		if !strings.HasPrefix(after, "cgroup") {
			continue
		}
		place, kind := strings.Split(before, " "), strings.Fields(after)
		if len(place) < 5 {
			continue
		}
		m := mount{unescape(place[3]), unescape(place[4]), kind[0] == "cgroup2", kind[len(kind)-1]}
		mounts = slices.DeleteFunc(mounts, func(covered mount) bool { return covered.point == m.point })
		mounts = append(mounts, m)
	}
	return mounts
}

func unescape(field string) string {
	if !strings.Contains(field, `\`) {
		return field
	}
	return strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace(field)
}

// locate returns the mount point that shows the most ancestors of a group, and the group's path from there.
func (c Cgroups) locate(controller, name string, version2 bool) (point, below string) {
	other := "/sys/fs/cgroup" // the usual place, for want of mountinfo
	if !version2 {
		other += "/" + controller
	}
	for _, m := range slices.Backward(c.mounts) {
		if m.version2 != version2 || !version2 && !lists(m.options, controller) {
			continue
		}
		other = m.point
		rest, shows := strings.CutPrefix(name+"/", strings.TrimSuffix(m.group, "/")+"/")
		rest = path.Join("/", rest)
		if shows && len(rest) >= len(below) {
			point, below = m.point, rest
		}
	}
	if point != "" {
		return point, below
	}
	return other, c.existingTail(other, name)
}

// existingTail returns the longest end of a group's name that is a folder under the mount point. It is for a mount
// that was made in another cgroup namespace, and so names groups otherwise than the process does.
func (c Cgroups) existingTail(point, name string) string {
	for tail := path.Join("/", name)[1:]; tail != ""; _, tail, _ = strings.Cut(tail, "/") {
		if _, err := fs.Stat(c.root, path.Join(".", point, tail)); err == nil {
			return "/" + tail
		}
	}
	return "/"
}
