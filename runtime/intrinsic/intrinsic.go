// Package intrinsic is the one table of the library's methods that the VM treats specially: those that Go replaces,
// that the compiler builds itself, that the interpreter or a stub runs without a call to Go, and whose frames stack
// walks set apart.
//
// A row says which of these a method has. The parts themselves are found by the row's ID: the Go body in
// native/intrinsics, the builder in jit/front and the stub in jit/abi. The tests of each hold it to the table.
//
// The table is constant data, and a method outside the boot loader costs one test. Nothing here reaches a safepoint.
package intrinsic

import (
	"iter"
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/meta"
)

// Row describes one method. The zero Row is that of every ordinary method.
type Row struct {
	// Method is the name followed by the descriptor. A signature-polymorphic method has the name alone, and the row
	// is that of its specialised forms. A name and a bracket stand for any descriptor.
	Method string
	ID     ID
	// Since and Until are the first and the last supported release that have the method, or 0 if there is no bound.
	Since, Until uint8
	Has          Parts
	// Op is the interpreter's operation for the common case, if the method is native or has a Body.
	Op code.Op
	// Volatile is set for an access through Unsafe that is ordered with the accesses around it.
	Volatile bool
	// Traits say how stack walks treat the method's frames.
	Traits meta.Traits
	// Short says which calls are left to the bytecode although there is a Body.
	Short Short
}

// Parts is a set of the things that the VM has for a method.
type Parts uint8

// The parts.
const (
	// Body is Go code that runs in place of the method's bytecode, unless it declines.
	Body Parts = 1 << iota
	// Builder makes the compiler's graph for a call.
	Builder
	// Stub is machine code that compiled callers run, if the method is native or has a Body.
	Stub
	// PlainFrame is the promise that the method is never compiled or inlined, so its arguments stay in its frame.
	PlainFrame
)

// Short tells the calls that are quicker in compiled bytecode than by way of Go. The zero Short has none.
type Short struct {
	// Size is the argument that gives a call's size: an int, or an array by its length.
	Size    uint8
	IsArray bool
	// From, if not 0, is an argument to subtract from the int.
	From uint8
	// Below is the size from which a call is long.
	Below int32
}

type classRows struct {
	name string
	rows []Row
}

var ordinary Row

// Of returns m's row, which the caller must not change. It is never nil.
func Of(m *class.Method) *Row {
	switch {
	case !m.Class.Loader.IsBoot():
		return &ordinary
	case m.IsSpecialized():
		return Find(m.Class.Name, m.Name, "")
	case m.Rewritten && !m.Flags.Has(classfile.Native):
		return ofRewritten(m)
	}
	return Find(m.Class.Name, m.Name, m.Descriptor)
}

// ofRewritten leaves out the parts that stand for what m's bytecode did before an agent changed it.
func ofRewritten(m *class.Method) *Row {
	if m.IsObjectInit() { // every call has to pass its entry, which registers finalizers
		return &Row{Has: PlainFrame}
	}
	row := Find(m.Class.Name, m.Name, m.Descriptor)
	return &Row{Has: row.Has & PlainFrame, Traits: row.Traits}
}

// Find is Of for a method of the boot loader that is given by its names.
func Find(className, name, descriptor string) *Row {
	for i := range table {
		if table[i].name == className {
			return table[i].find(name, descriptor)
		}
	}
	return &ordinary
}

func (c *classRows) find(name, descriptor string) *Row {
	for i := range c.rows {
		if rest, isNamed := strings.CutPrefix(c.rows[i].Method, name); isNamed && (rest == descriptor || rest == "(") {
			return &c.rows[i]
		}
	}
	return &ordinary
}

// All lists the rows, each with the name of its class.
func All() iter.Seq2[string, *Row] {
	return func(yield func(string, *Row) bool) {
		for _, c := range table {
			for i := range c.rows {
				if !yield(c.name, &c.rows[i]) {
					return
				}
			}
		}
	}
}

// With reports whether the method has the given part.
func (r *Row) With(part Parts) bool { return r.Has&part != 0 }

// IsWhole reports whether the row's Op covers every case, so that the method needs no Go code.
func (r *Row) IsWhole() bool {
	switch r.Op {
	case code.GetClass, code.CurrentThread, code.FullFence, code.ReturnArgument:
		return true
	default:
		return false
	}
}

// Instr returns the instruction that is the whole of m in the interpreter. The row must be m's, and have an Op.
func (r *Row) Instr(m *class.Method) code.Instr {
	instr := code.Instr{Op: r.Op}
	switch {
	case r.Volatile:
		instr.N = code.Volatile
	case r.ID == PartialFence && !heap.WeakOrder:
		instr.Op = code.ReturnNothing
	case r.Op == code.LinkToDirect || r.Op == code.LinkToVirtual:
		instr.C = code.SlotOf(m.Args() - 1) // the MemberName
		if r.ID != LinkToStatic {
			instr.N = 1 // there is a receiver
		}
	}
	return instr
}

// FillsInTrace reports whether m is Throwable.fillInStackTrace, or would override it in a Throwable. It has no row,
// since any class may declare it.
func FillsInTrace(m *class.Method) bool { return m.Name == "fillInStackTrace" }

// IsAllocatingNative reports whether the method makes an object that an agent may want to hear of.
func (r *Row) IsAllocatingNative() bool {
	return r.ID == Clone || r.ID == NewArray || r.ID == AllocateInstance
}
