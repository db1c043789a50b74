package vm

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// threadRoom keeps Java's threads from taking the last of the system's. Go's runtime dies
// when it is refused one, where the program should get an OutOfMemoryError.
type threadRoom struct {
	// allowed is how many threads may start before the system is asked again.
	allowed int
	// starting counts the threads whose goroutines have not run yet, and which the system cannot know of.
	starting atomic.Int32
	// processors is the most that GOMAXPROCS may be, as Go may start a thread for each. 0 is not known yet.
	processors int
}

const (
	// A program with fewer threads does not pay for asking.
	unaskedThreads = 6
	// spareThreads are for the compiler, signals, and attach calls that wait in the kernel.
	spareThreads = 8
	// spareAddresses let Go's heap grow by an arena, and its tables and the collector's work lists a little.
	spareAddresses = 96 << 20
	maxProcessors  = 256
)

// reserveThread reports whether the system has room for one more thread, and keeps Go's scheduler out of the way:
// with a processor for each thread, the kernel does the scheduling.
func (vm *VM) reserveThread(stackSize uintptr) bool {
	table := &vm.threads
	table.mu.Lock()
	defer table.mu.Unlock()
	room := &table.room
	if table.live >= unaskedThreads && vm.Hooks.ThreadRoom != nil {
		if !vm.MayMap(stackSize) || room.allowed <= 0 && !room.renew(vm.Hooks.ThreadRoom) {
			return false
		}
		room.allowed--
	}
	// The library's own three threads hardly ever run.
	if processors := runtime.GOMAXPROCS(0); int(table.live)-2 >= processors && processors < maxProcessors {
		if more := min(max(8, 2*processors), cmp.Or(room.processors, maxProcessors)); more > processors {
			runtime.GOMAXPROCS(more)
		}
	}
	return true
}

// renew asks the system, and does not take no for an answer while the count is in doubt.
func (r *threadRoom) renew(free func() int) bool {
	for {
		starting := int(r.starting.Load()) // first, so that one that arrives meanwhile counts twice and not never
		if allowed := r.share(free() - starting); allowed || starting == 0 {
			return allowed
		}
		time.Sleep(time.Millisecond)
	}
}

// share shares out the threads that the system has free. Other processes may take some meanwhile.
func (r *threadRoom) share(free int) bool {
	const askEvery = 256
	debug.SetMaxThreads(1 << 30)
	if r.processors = max(2, free/4); runtime.GOMAXPROCS(0) > r.processors {
		runtime.GOMAXPROCS(r.processors)
	}
	r.allowed = min(askEvery, (free-r.processors-spareThreads+1)/2)
	return r.allowed > 0
}

// MayMap reports whether the program may take so much address space. Go's runtime dies if it finds none left,
// and the code cache may have yet to map its second view.
func (vm *VM) MayMap(size uintptr) bool {
	return vm.Hooks.AddressRoom == nil || vm.Hooks.AddressRoom() >= size+spareAddresses+uintptr(vm.Compilation.CacheSize)
}
