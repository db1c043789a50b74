package threads

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"govm/attach/discover"
)

// Running names the threads of a process that hardly rest for a while. It asks only the kernel, which knows the first
// 15 bytes of a name.
func Running(ctx context.Context, process *discover.Process, length time.Duration) (names []string) {
	before := taskUsages(process)
	select {
	case <-ctx.Done():
		return nil
	case <-time.After(length):
	}
	after := taskUsages(process)
	for _, task := range slices.Sorted(maps.Keys(before)) {
		used := usage{after[task].cpu - before[task].cpu, after[task].queued - before[task].queued}
		name, err := os.ReadFile(process.ProcPath("task/" + task + "/comm"))
		if err == nil && used.busy(length) >= 0.7 {
			names = append(names, quoted(strings.TrimSuffix(string(name), "\n")))
		}
	}
	return names
}

func taskUsages(process *discover.Process) map[string]usage {
	usages := map[string]usage{}
	entries, _ := os.ReadDir(process.ProcPath("task"))
	for _, entry := range entries {
		if used, ok := taskUsage(process, entry.Name()); ok {
			usages[entry.Name()] = used
		}
	}
	return usages
}

func taskUsage(process *discover.Process, task string) (u usage, ok bool) {
	text, _ := os.ReadFile(process.ProcPath("task/" + task + "/schedstat")) // the thread may have ended
	_, err := fmt.Sscan(string(text), &u.cpu, &u.queued)
	return u, err == nil
}
