package work

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Task is one piece of a trace. Its meaning is up to the trace.
type Task uint64

const (
	taskSize = unsafe.Sizeof(Task(0))
	// keptTasks is the capacity that a stack starts with, and goes back to after a collection.
	keptTasks = 64 << 10
)

// Stack is a stack of tasks outside Go's heap, so that it can grow in a pause. The zero value is empty.
type Stack struct {
	// Tasks may be resliced within its capacity.
	Tasks []Task
}

// Reserve makes space for count more tasks. It may move Tasks.
func (s *Stack) Reserve(count int) {
	if len(s.Tasks)+count > cap(s.Tasks) {
		s.remap(2 * (len(s.Tasks) + count))
	}
}

// Push adds a task.
func (s *Stack) Push(task Task) {
	s.Reserve(1)
	s.Tasks = append(s.Tasks, task)
}

// PushAll adds tasks from elsewhere.
func (s *Stack) PushAll(tasks []Task) {
	s.Reserve(len(tasks))
	s.Tasks = append(s.Tasks, tasks...)
}

// Reset empties the stack, and gives back the memory of one that grew.
func (s *Stack) Reset() {
	s.Tasks = s.Tasks[:0]
	if cap(s.Tasks) > keptTasks {
		s.remap(keptTasks)
	}
}

func (s *Stack) memory() (unsafe.Pointer, uintptr) {
	return unsafe.Pointer(unsafe.SliceData(s.Tasks)), uintptr(cap(s.Tasks)) * taskSize
}

func (s *Stack) remap(capacity int) {
	capacity = max(capacity, keptTasks)
	start, size := s.memory()
	var err error
	if size == 0 {
		start, err = unix.MmapPtr(-1, 0, nil, uintptr(capacity)*taskSize, unix.PROT_READ|unix.PROT_WRITE,
			unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	} else {
		start, err = unix.MremapPtr(start, size, nil, uintptr(capacity)*taskSize, unix.MREMAP_MAYMOVE)
	}
	if err != nil {
		panic(fmt.Errorf("no native memory for the collector's work list: %w", err))
	}
	s.Tasks = unsafe.Slice((*Task)(start), capacity)[:len(s.Tasks)]
}

// Free unmaps the stack.
func (s *Stack) Free() {
	if start, size := s.memory(); size != 0 {
		_ = unix.MunmapPtr(start, size) // the range is one that mmap returned
		s.Tasks = nil
	}
}
