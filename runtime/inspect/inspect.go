// Package inspect reads a stopped VM: its threads and their locks, its objects by class, its class loaders, and
// the whole heap as HPROF.
//
// A walk of the heap also meets dead objects, whose references may dangle. So nothing here follows a reference
// out of a walked object: it is only compared or written down.
package inspect

import (
	"slices"

	"govm/gc"
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/loader"
	"govm/runtime/meta"
)

// World is a VM in a pause. The references and classes that its methods return are good until the pause ends.
type World struct {
	vm      *env.VM
	threads []*env.Thread
	// reader lends its barriers. Any thread will do, as none is running.
	reader *env.Thread
}

// Pause runs look while every thread of the booted VM is stopped. The caller self is nil if it is no Java thread.
func Pause(machine *env.VM, self *env.Thread, look func(*World)) {
	machine.StopTheWorld(self, func() {
		threads := javathread.Threads(machine)
		look(&World{machine, threads, threads[0]})
	})
}

// PauseCollected is Pause after a full collection, since which the program has not run. A Java thread calls it
// inside Blocked.
func PauseCollected(machine *env.VM, cause gc.Cause, look func(*World)) {
	machine.HoldThreads(func() {
		machine.Collector.Collect(nil, cause)
		Pause(machine, nil, look)
	})
}

// classes lists the classes that no collection has found dead.
func (w *World) classes() []*class.Class {
	return slices.DeleteFunc(loader.Classes(), func(c *class.Class) bool { return c.Mirror() == 0 })
}

// perClass holds a value for each class, for loops over all objects.
type perClass[T any] []T

func newPerClass[T any](classes []*class.Class) perClass[T] {
	var last uint32
	for _, c := range classes {
		last = max(last, c.Record.ID)
	}
	return make(perClass[T], last+2)
}

// of returns the value for an object's class. That of a class that was not listed is of no interest to anyone.
func (p perClass[T]) of(object heap.Ref) *T {
	return &p[min(int(meta.ClassAt(object.Class()).ID), len(p)-1)]
}
