package limits

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/sys/unix"
)

// layout takes mounts as "GROUP POINT TYPE OPTIONS", and files as "PATH=TEXT".
func layout(list string, mounts, files []string) Cgroups {
	mountInfo := "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
	for _, m := range mounts {
		words := strings.Fields(m)
		mountInfo += fmt.Sprintf("30 22 0:30 %s %s rw shared:9 - %s cgroup %s\n",
			words[0], words[1], words[2], words[3])
	}
	root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(list)}, "proc/self/mountinfo": {Data: []byte(mountInfo)}}
	for _, file := range files {
		path, text, _ := strings.Cut(file, "=")
		root[path] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	return FindCgroups(root)
}

func TestLayouts(t *testing.T) {
	const v1 = "/memory.limit_in_bytes="
	for name, c := range map[string]struct {
		list          string
		mounts, files []string
	}{
		"mounted elsewhere": {"4:memory:/box\n", []string{`/ /my\040groups cgroup rw,memory`},
			[]string{"my groups/box" + v1 + "100"}},
		"with another controller": {"4:cpu,memory:/a:b\n",
			[]string{"/ /c cgroup rw,cpuset", "/ /m cgroup rw,cpu,memory"},
			[]string{"m/a:b" + v1 + "100"}},
		"below the container's group": {"4:memory:/box/job\n", []string{"/box /m cgroup rw,memory"},
			[]string{"m" + v1 + "200", "m/job" + v1 + "100", "m/box/job" + v1 + "1"}},
		"limited by a hidden parent": {"4:memory:/pod/box\n", []string{"/pod/box /m cgroup rw,memory"},
			[]string{"m" + v1 + "200", "m/memory.stat=cache 1\nhierarchical_memory_limit 100"}},
		"mounted twice": {"4:memory:/pod/box\n", []string{"/ /host cgroup rw,memory", "/pod/box /m cgroup rw,memory"},
			[]string{"m" + v1 + "200", "host/pod" + v1 + "100"}},
		"mounted over": {"4:memory:/box/job\n", []string{"/ /m cgroup rw,memory", "/box /m cgroup rw,memory"},
			[]string{"m/job" + v1 + "100"}},
		"beside a group with a shorter name": {"0::/box2\n", []string{"/box /a cgroup2 rw", "/box2 /b cgroup2 rw"},
			[]string{"a/memory.max=1", "b/memory.max=100"}},
		"hybrid, in version 1": {"0::/a\n4:memory:/b\n", []string{"/ /u cgroup2 rw", "/ /m cgroup rw,memory"},
			[]string{"m/b" + v1 + "100"}},
		"hybrid, in version 2": {"3:cpu:/b\n0::/a\n", []string{"/ /c cgroup rw,cpu", "/ /u cgroup2 rw"},
			[]string{"u/a/memory.max=100"}},
		"mounted in another namespace": {"0::/pod/box/job\n", []string{"/../x /u cgroup2 rw"},
			[]string{"u/job/memory.max=100"}},
	} {
		if got := layout(c.list, c.mounts, c.files).memory(1000); got != 100 {
			t.Errorf("%s: the limit is %d, want 100", name, got)
		}
	}
}

func FuzzLayout(f *testing.F) {
	f.Add("4:memory:/box/job\n0::/../a", `30 22 0:30 /box /m\040 rw - cgroup cgroup rw,memory`)
	f.Fuzz(func(t *testing.T, list, mountInfo string) {
		groups := Cgroups{fstest.MapFS{}, list, parseMounts(mountInfo)}
		if groups.memory(1000) != 1000 || groups.cpus(8) != 8 {
			t.Error("a limit without a file")
		}
	})
}

func TestTheProcessorCountFollowsChanges(t *testing.T) {
	runtime.LockOSThread() // for good, so the thread ends with the test
	var all, one unix.CPUSet
	if unix.SchedGetaffinity(0, &all) != nil || all.Count() == 1 {
		t.Skip("the count cannot change")
	}
	quota := &fstest.MapFile{}
	root := fstest.MapFS{"proc/self/cgroup": {Data: []byte("0::/\n")}, "sys/fs/cgroup/cpu.max": quota}
	count := FollowCPUs(FindCgroups(root), all.Count())
	await := func(want int) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); count() != want; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%d processors, want %d", count(), want)
			}
		}
	}
	quota.Data = []byte("100000 100000")
	await(1)
	quota.Data = []byte("max 100000")
	await(all.Count())
	for cpu := 0; one.Count() == 0; cpu++ {
		if all.IsSet(cpu) {
			one.Set(cpu)
		}
	}
	if err := unix.SchedSetaffinity(0, &one); err != nil {
		t.Fatal(err)
	}
	await(1)
}
