// Package waits reads from a heap dump what a thread dump cannot show: whom a thread joins, who holds a read lock, and
// how much work waits for an executor.
package waits

import (
	"cmp"
	"slices"
	"strings"

	"govm/tools/hprof"
	"govm/tools/objects"
	"govm/tools/profile"
)

// Heap is the threads.Objects of a dump.
type Heap struct {
	heap *objects.Heap
	// stacks is by the threads' ids.
	stacks map[int64]*hprof.Stack
}

// Of indexes a heap's threads.
func Of(heap *objects.Heap) *Heap {
	h := &Heap{heap, map[int64]*hprof.Stack{}}
	for _, stack := range heap.Stacks() {
		h.stacks[h.idOf(stack.Thread)] = stack
	}
	return h
}

func (h *Heap) idOf(thread uint32) int64 {
	if thread == 0 {
		return 0
	}
	return int64(h.heap.Value(thread, "tid"))
}

// blocker is what a thread is parked for, or 0.
func (h *Heap) blocker(thread int64) uint32 {
	if stack := h.stacks[thread]; stack != nil {
		return h.heap.Follow(stack.Thread, "parkBlocker")
	}
	return 0
}

// local is a variable of a class in one of a thread's calls of a method, or 0.
func (h *Heap) local(thread int64, method, class string) uint32 {
	stack := h.stacks[thread]
	if stack == nil {
		return 0
	}
	for _, frame := range stack.Frames {
		for _, node := range frame.Locals {
			if strings.HasPrefix(frame.Method, method) && h.heap.Class(node).Is(class) {
				return node
			}
		}
	}
	return 0
}

// Awaited is the thread that one joins, or that runs the task whose result it waits for, or 0.
func (h *Heap) Awaited(thread int64) int64 {
	if task := h.blocker(thread); task != 0 {
		return h.idOf(h.heap.Follow(task, "runner"))
	}
	return h.idOf(h.local(thread, "java.lang.Thread.join(", "java.lang.Thread"))
}

// Readers are the two holders that a read lock remembers: the first, and the last to take it.
func (h *Heap) Readers(thread int64) (readers []int64) {
	lock := h.blocker(thread)
	if lock == 0 {
		return nil
	}
	if first := h.heap.Follow(lock, "firstReader"); first != 0 {
		readers = append(readers, h.idOf(first))
	}
	if last := h.heap.Follow(lock, "cachedHoldCounter"); last != 0 && h.heap.Value(last, "count") > 0 {
		readers = append(readers, int64(h.heap.Value(last, "tid")))
	}
	return readers
}

// Backlog counts the tasks in the queue of the executor that a thread works for.
func (h *Heap) Backlog(thread int64) (tasks int64, known bool) {
	if stack := h.stacks[thread]; stack != nil {
		if pool := h.heap.Follow(stack.Thread, "pool"); h.heap.Class(pool).Is("java.util.concurrent.ForkJoinPool") {
			return h.forkJoinBacklog(pool), true
		}
	}
	const executor = "java.util.concurrent.ThreadPoolExecutor"
	worker := h.local(thread, executor, executor+"$Worker")
	if worker == 0 {
		return 0, false
	}
	queue, known := h.heap.Collection(h.heap.Follow(worker, "this$0", "workQueue"))
	if !known {
		return 0, false
	}
	return queue.Size(), true
}

// forkJoinBacklog adds up the workers' own queues and those for submissions.
func (h *Heap) forkJoinBacklog(pool uint32) (tasks int64) {
	queues := cmp.Or(h.heap.Follow(pool, "queues"), h.heap.Follow(pool, "workQueues")) // the name until JDK 16
	for _, element := range h.heap.Array(queues).All() {
		if queue := h.heap.Target(element); queue != 0 {
			queued := int32(h.heap.Value(queue, "top") - h.heap.Value(queue, "base")) // both may have wrapped round
			tasks += int64(max(queued, 0))
		}
	}
	return tasks
}

// Field names the program's field that has what a thread is parked for, or is "". It looks outward from the blocker,
// through the parts of the lock or queue.
func (h *Heap) Field(thread int64) string {
	const deepest, widest = 3, 16
	parts := []uint32{h.blocker(thread)}
	for depth := 0; depth < deepest && len(parts) > 0 && len(parts) <= widest && parts[0] != 0; depth++ {
		var outer []uint32
		for from, to := range h.heap.Referrers(parts...) {
			if from == 0 || !h.heap.Reachable(from) {
				continue
			}
			name, owner := h.heap.Edge(from, to)
			switch {
			case owner == nil || name == "":
			case !(profile.Frame{Method: owner.Name}).InJDK() && !owner.IsHidden() && !strings.Contains(name, "$"):
				return owner.Name + "." + name
			case strings.HasPrefix(owner.Name, "java.util.concurrent.") && !slices.Contains(outer, from):
				outer = append(outer, from)
			}
		}
		parts = outer
	}
	return ""
}
