package limits

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestCgroups(t *testing.T) {
	type limits struct {
		memory        uintptr
		cpus, threads int
	}
	machine := limits{8 << 30, 8, 5000}
	for name, c := range map[string]struct {
		groups string
		files  map[string]string
		want   limits
	}{
		"none": {want: machine},
		"v2, limited above": {"0::/a/b\n", map[string]string{
			"a/b/memory.max": "max", "a/memory.max": "1073741824",
			"a/b/cpu.max": "150000 100000", "a/cpu.max": "max 100000",
			"a/b/pids.max": "100", "a/b/pids.current": "10", "a/pids.max": "200", "a/pids.current": "170",
		}, limits{1 << 30, 2, 30}},
		"v1, the container's group as root": {"4:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n0::/\n", map[string]string{
			"memory/memory.limit_in_bytes": "268435456",
			"cpu/cpu.cfs_quota_us":         "50000", "cpu/cpu.cfs_period_us": "100000",
		}, limits{256 << 20, 1, 5000}},
		"v1, unlimited": {"4:memory:/\n2:cpu:/\n1:pids:/\n", map[string]string{
			"memory/memory.limit_in_bytes": "9223372036854771712", "cpu/cpu.cfs_quota_us": "-1", "pids/pids.max": "max",
		}, machine},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.groups)}}
		for path, text := range c.files {
			root["sys/fs/cgroup/"+path] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
		groups := FindCgroups(root)
		got := limits{groups.memory(machine.memory), groups.cpus(machine.cpus), groups.threadsLeft(machine.threads)}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestThreadsAreCounted(t *testing.T) {
	own, err := os.ReadDir("/proc/self/task")
	if err != nil {
		t.Fatal(err)
	}
	if user, all := threadsOf(os.Getuid()), allThreads(); user < len(own) || all < len(own) {
		t.Errorf("the user has %d threads and the machine %d, but this process has %d", user, all, len(own))
	}
	if left := ThreadsLeft(Cgroups{}); left <= 0 || left > 1<<22 {
		t.Errorf("%d threads left", left)
	}
}

func TestMemoryUseIsThatOfTheGroupWithTheLimit(t *testing.T) {
	root := fstest.MapFS{
		"proc/7/cgroup":                 {Data: []byte("0::/a/b\n")},
		"sys/fs/cgroup/a/memory.max":    {Data: []byte("1048576\n")},
		"sys/fs/cgroup/a/memory.stat":   {Data: []byte("anon 5000\nfile 900000\nshmem 20\n")},
		"sys/fs/cgroup/a/b/memory.stat": {Data: []byte("anon 3000\n")},
	}
	if used, limit := CgroupsOf(root, "7").MemoryUse(); used != 5020 || limit != 1<<20 {
		t.Errorf("got %d of %d", used, limit)
	}
	if used, limit := CgroupsOf(root, "8").MemoryUse(); used != 0 || limit != 0 {
		t.Errorf("without a group, got %d of %d", used, limit)
	}
}
