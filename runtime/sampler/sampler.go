package sampler

import (
	"errors"
	"slices"
	"sync"
	"time"

	"govm/runtime/env"
)

// Kind is what can be sampled.
type Kind uint8

// The kinds. The interval of CPU and Wall is in nanoseconds, and that of Allocation in bytes.
const (
	CPU Kind = iota
	Wall
	Allocation
	kinds
)

// ShortestTime is the shortest interval for CPU and Wall.
const ShortestTime = time.Millisecond

// requests has the intervals that are asked for.
var requests struct {
	mu        sync.Mutex
	intervals [kinds][]int64
	// timed runs while CPU or Wall is asked for.
	timed *timedSampler
}

// Start has samples of a kind published until stop is called. They come at the shortest interval that anybody asks
// for; see the events' Thin. The samples taken so far are published before stop returns.
//
// The library has booted. Start and stop wait for a pause in progress, so a Java thread calls them in a safe region.
func Start(vm *env.VM, kind Kind, interval int64) (stop func(), err error) {
	if interval <= 0 || kind != Allocation && interval < int64(ShortestTime) {
		return nil, errors.New("the interval is too short")
	}
	requests.mu.Lock()
	defer requests.mu.Unlock()
	if kind != Allocation && requests.timed == nil {
		requests.timed, err = startTimed(vm)
		if err != nil {
			return nil, err
		}
	}
	list := &requests.intervals[kind]
	*list = append(*list, interval)
	withdraw := func() {
		i := slices.Index(*list, interval)
		*list = slices.Delete(*list, i, i+1)
		_ = apply(vm) // whoever still samples was told of a failure when it started
	}
	if err := apply(vm); err != nil {
		withdraw()
		return nil, err
	}
	return sync.OnceFunc(func() {
		requests.mu.Lock()
		defer requests.mu.Unlock()
		withdraw()
	}), nil
}

func shortest(kind Kind) int64 {
	if len(requests.intervals[kind]) == 0 {
		return 0
	}
	return slices.Min(requests.intervals[kind])
}

func apply(vm *env.VM) error {
	vm.AllocationInterval.Store(shortest(Allocation))
	timed := requests.timed
	if timed == nil {
		return nil
	}
	cpu, wall := time.Duration(shortest(CPU)), time.Duration(shortest(Wall))
	err := timed.setIntervals(cpu, wall)
	if cpu == 0 && wall == 0 {
		timed.close()
		requests.timed = nil
	}
	return err
}

// Lost counts the samples of CPU and wall time that have found no room, since the process started.
func Lost() uint64 { return shared.lost.Load() }
