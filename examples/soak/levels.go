package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
)

// levels holds the samples of each resource that one process uses.
type levels [4][]int

func (l *levels) sample(pid int) error {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return err
	}
	stat, statErr := process.Stat()
	mappings, mapsErr := process.ProcMaps()
	descriptors, descriptorsErr := process.FileDescriptorsLen()
	for i, level := range [...]int{stat.ResidentMemory() >> 20, len(mappings), descriptors, stat.NumThreads} {
		l[i] = append(l[i], level)
	}
	return errors.Join(statErr, mapsErr, descriptorsErr)
}

// thirds returns the medians of the middle third and of the last. The first is for warming up.
func thirds(samples []int) (middle, last int) {
	median := func(part []int) int { return slices.Sorted(slices.Values(part))[len(part)/2] }
	third := len(samples) / 3
	return median(samples[third : 2*third+1]), median(samples[2*third:])
}

func (l levels) String() string {
	var cells []string
	for _, samples := range l {
		middle, last := thirds(samples)
		cells = append(cells, fmt.Sprint(middle, " → ", last))
	}
	return strings.Join(cells, " | ")
}

// judge allows for pools, for the compiler's records, which settle slowly, and for Go's heap, which swings by some
// 12 MB. One descriptor lost in each cycle of the tools is more than that.
func (l levels) judge(process string) (growth error) {
	for i, resource := range [...]struct {
		name  string
		slack int
	}{{"memory in MB", 16}, {"mappings", 6}, {"descriptors", 2}, {"threads", 4}} {
		if middle, last := thirds(l[i]); last > middle+resource.slack {
			growth = errors.Join(growth, fmt.Errorf("%s's %s grew from %d to %d", process, resource.name, middle, last))
		}
	}
	return growth
}
