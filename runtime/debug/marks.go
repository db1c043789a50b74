package debug

import (
	"cmp"
	"maps"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/deps"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/loader"
	"govm/runtime/stack"
)

// diversion is a method that has breakpoints, or accesses that may be to a watched field.
type diversion struct {
	// marks has code.StopBreakpoint and code.StopWatch by bytecode index.
	marks map[int]code.Stops
	// start is the method's entry now, and entry the one that it had, unless that was the start of its body.
	start, entry heap.Meta
}

// diversions changes only in a pause.
var diversions map[*class.Method]*diversion

func watchClasses(vm *env.VM) {
	diversions, watches = make(map[*class.Method]*diversion), make(map[*class.Field]Watch)
	vm.Events.ClassPrepared.Subscribe(func(e event.ThreadClass) {
		if t := env.ThreadOf(&e.Thread.Mutator); len(watches) > 0 && hasWatchedAccess(e.Class) {
			t.Try(func() { inPause(t, func() error { return markWatched(vm, e.Class) }) })
		}
	})
	vm.Events.ClassRedefined.Subscribe(func(c *class.Class) { // which clears its breakpoints, as on HotSpot
		for i := range c.Methods {
			restore(&c.Methods[i])
		}
		_ = markWatched(vm, c) // with no room for the twins, the watches miss this class
	})
	vm.Events.ClassUnloaded.Subscribe(func(e event.Class) {
		maps.DeleteFunc(diversions, func(m *class.Method, _ *diversion) bool { return m.Class == e.Class })
		maps.DeleteFunc(watches, func(f *class.Field, _ Watch) bool { return f.Class == e.Class })
	})
}

// inPause runs a function that needs a stopped world and allocates metadata. It throws if there is no room for that.
func inPause(t *env.Thread, f func() error) {
	loader.WithMetaspace(t, func() (err error) {
		t.VM.StopTheWorld(t, func() { err = f() })
		return err
	})
}

// SetBreakpoint sets or clears the breakpoint at a bytecode of a linked class's method, and reports whether that is a
// change. It reaches a safepoint, and may throw OutOfMemoryError.
func SetBreakpoint(t *env.Thread, m *class.Method, bci int, isSet bool) (changed bool) {
	inPause(t, func() error {
		marks := marksOf(m)
		changed = marks[bci]&code.StopBreakpoint != 0 != isSet
		if !changed {
			return nil
		}
		marks[bci] ^= code.StopBreakpoint
		return setMarks(t.VM, m, marks)
	})
	return changed
}

// ClearMarks clears all breakpoints, or all watches, or both. It reaches a safepoint.
func ClearMarks(t *env.Thread, stops code.Stops) {
	inPause(t, func() error {
		if stops&code.StopWatch != 0 {
			clear(watches)
		}
		for m := range diversions {
			if err := setMarks(t.VM, m, marksWithout(m, stops)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Undiverted runs a function that exchanges m's body for one that does the same, and carries the marks over. If m is
// diverted, the new body must have its plain twin already. The world is stopped.
func Undiverted(vm *env.VM, m *class.Method, exchange func()) {
	marks := marksOf(m)
	restore(m)
	exchange()
	_ = setMarks(vm, m, marks) // which fails only to make a twin
}

// marksOf returns a copy.
func marksOf(m *class.Method) map[int]code.Stops { return marksWithout(m, 0) }

func marksWithout(m *class.Method, stops code.Stops) map[int]code.Stops {
	marks := make(map[int]code.Stops)
	if d := diversions[m]; d != nil {
		for bci, mark := range d.marks {
			marks[bci] = mark &^ stops
		}
	}
	return marks
}

// setMarks diverts a method or restores it, or else fails and changes nothing. The world is stopped.
func setMarks(vm *env.VM, m *class.Method, marks map[int]code.Stops) error {
	maps.DeleteFunc(marks, func(_ int, mark code.Stops) bool { return mark == 0 })
	if len(marks) == 0 {
		restore(m)
		return nil
	}
	if diversions[m] == nil {
		twins, err := plainBodiesOf(m)
		if err != nil {
			return err
		}
		diversions[m] = divert(vm, m, twins)
	}
	diversions[m].marks = marks
	for body := m.Body.Load(); body != nil && !body.Obsolete; body = body.Previous {
		body.Plain().Mark(marks)
	}
	return nil
}

// plainBodiesOf returns the plain twin of m's current body, and then of each older one that does the same.
func plainBodiesOf(m *class.Method) (twins []*code.Plain, _ error) {
	if m.Body.Load() == nil {
		body, err := code.Translate(m.Class.File, m.Member, m.Class.Meta, m.Class.Pool().Arena())
		if err != nil {
			return nil, err
		}
		m.Body.Store(body)
	}
	for body := m.Body.Load(); body != nil && !body.Obsolete; body = body.Previous {
		twin, err := m.PlainOf(body)
		if err != nil {
			return nil, err
		}
		twins = append(twins, twin)
	}
	return twins, nil
}

func divert(vm *env.VM, m *class.Method, twins []*code.Plain) *diversion {
	deps.UnlinkShortcuts(m)
	if m.IsObjectInit() {
		for s := range deps.Shortcuts {
			if s.Instr.Op == code.CallObjectInit {
				s.Instr.Op = code.Resolve
			}
		}
	}
	m.Diverted = true
	compiler := vm.Compiler
	compiler.InvalidateForDebugger(compiler.Dependents(func(d deps.Dependency) bool { return d.IsOnBodyOf(m) })...)
	for _, twin := range twins {
		twin.Divert()
	}
	d, record := &diversion{start: twins[0].Start}, m.Record()
	if record.Entry != twins[0].Fused.Start {
		d.entry = record.Entry
	}
	record.Traits, record.Args = stack.TraitsOf(m), uint8(m.Args())
	if !m.IsObjectInit() { // whose entry may register finalizers
		record.Entry, record.Code = d.start, vm.FirstEntries.Code
	}
	return d
}

// restore ends a method's diversion, if it has one. The world is stopped.
func restore(m *class.Method) {
	d := diversions[m]
	if d == nil {
		return
	}
	delete(diversions, m)
	m.Diverted = false
	for body := m.Body.Load(); body != nil; body = body.Previous {
		if twin := body.Plain(); twin != nil {
			twin.Mark(nil)
			twin.Restore()
		}
	}
	if record := m.Record(); record.Entry == d.start {
		record.Entry = cmp.Or(d.entry, m.Body.Load().Start)
	}
}
