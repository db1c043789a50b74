package env

import (
	"govm/gc"
	"govm/gc/heap"
)

// Unreported holds the new objects that a thread has yet to tell an agent of.
//
// An agent may run Java, which is not safe where an object is allocated: the object is incomplete, and its maker has a
// raw reference. So whoever runs an instruction, a native or a JNI function takes a Mark before, and afterwards reports
// what has been added since. The calls in between leave those objects alone, since their marks are later.
type Unreported struct {
	objects     []newObject
	isReporting bool
}

// Report tells of an object, which a bytecode or a JNI function has asked for if it isProgramsOwn.
type Report func(t *Thread, object Handle, isProgramsOwn bool)

type newObject struct {
	ref           heap.Ref
	report        Report
	isProgramsOwn bool
}

// Mark is a place in the list.
type Mark int

// Mark returns the end of the list.
func (u *Unreported) Mark() Mark { return Mark(len(u.objects)) }

// HasSince reports whether there are objects after the mark.
func (u *Unreported) HasSince(mark Mark) bool { return u.Mark() > mark }

// Add keeps an object of t's for report, unless a report has made it, or t runs neither Java nor C.
func (u *Unreported) Add(t *Thread, object heap.Ref, report Report) {
	if !u.isReporting && (t.upcalls > 0 || t.C != nil) {
		u.objects = append(u.objects, newObject{ref: object, report: report})
	}
}

// CreditToProgram says that the program has asked for the objects after the mark.
func (u *Unreported) CreditToProgram(mark Mark) {
	for i := mark; i < u.Mark(); i++ {
		u.objects[i].isProgramsOwn = true
	}
}

// Report tells of the objects after the mark. If there are any, it may reach a safepoint.
func (u *Unreported) Report(t *Thread, mark Mark) {
	if !u.HasSince(mark) {
		return
	}
	u.isReporting = true // so the list stays where it is
	defer func() { u.isReporting = false }()
	for i := mark; i < u.Mark(); i++ {
		object := &u.objects[i]
		object.report(t, Handle{&object.ref}, object.isProgramsOwn)
	}
	u.Drop(mark)
}

// ReportOwn is Report for objects that the program has asked for.
func (u *Unreported) ReportOwn(t *Thread, mark Mark) {
	u.CreditToProgram(mark)
	u.Report(t, mark)
}

// Drop forgets the objects after the mark.
func (u *Unreported) Drop(mark Mark) { u.objects = u.objects[:mark] }

func (u *Unreported) visit(visit gc.RootVisitor) {
	for i := range u.objects {
		visit(&u.objects[i].ref)
	}
}
