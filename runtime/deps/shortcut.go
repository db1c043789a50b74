package deps

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
)

// Shortcut is a linked call that does its callee's work in place: a CallEmpty, a CallGet32 or a CallObjectInit.
// Shortcuts are made only to a method's first body.
type Shortcut struct {
	Caller *class.Method
	BCI    int
	Instr  *code.Instr
}

// Dependency returns what the shortcut assumes.
func (s Shortcut) Dependency() Dependency { return Body(class.MethodAt(heap.Meta(s.Instr.X)), 0) }

// Shortcuts yields the shortcuts in every body of every class, old bodies too. It revives all classes of the start-up
// snapshot, so it is slow. The world is stopped.
func Shortcuts(yield func(Shortcut) bool) {
	for _, c := range class.All() {
		for i := range c.Methods {
			if !yieldShortcuts(&c.Methods[i], yield) {
				return
			}
		}
	}
}

func yieldShortcuts(m *class.Method, yield func(Shortcut) bool) bool {
	for body := m.Body.Load(); body != nil; body = body.Previous {
		for bci, instr := range body.Instrs {
			if instr.Op != code.CallEmpty && instr.Op != code.CallGet32 && instr.Op != code.CallObjectInit {
				continue
			}
			// A word of a switch's table can look like any instruction.
			op := classfile.Op(body.Bytecode.Bytes[bci])
			if op != classfile.Tableswitch && op != classfile.Lookupswitch && !yield(Shortcut{m, bci, instr}) {
				return false
			}
		}
	}
	return true
}

// MayHaveShortcuts reports whether calls of m can be linked as shortcuts.
func MayHaveShortcuts(m *class.Method) bool {
	return !m.IsStatic() && (m.IsEmpty() || m.Getter() != nil)
}

// UnlinkShortcuts turns the shortcuts to the methods into real calls. It comes before their bodies are replaced. Those
// to Object's constructor stay until it is rewritten, since they also register finalizers. The world is stopped.
func UnlinkShortcuts(methods ...*class.Method) {
	callees := make(map[heap.Meta]bool)
	for _, m := range methods {
		if MayHaveShortcuts(m) && (m.Rewritten || !m.IsObjectInit()) {
			callees[m.Meta] = true
		}
	}
	if len(callees) == 0 {
		return // which spares the search
	}
	for s := range Shortcuts {
		if callees[heap.Meta(s.Instr.X)] {
			s.Instr.Rewrite(code.CallDirect, s.Instr.N, s.Instr.X, 0)
		}
	}
}
