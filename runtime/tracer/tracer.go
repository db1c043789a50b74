// Package tracer watches the calls of the methods of one name: their number, times, values and callees.
//
//  1. A pause gives each method its probed twin for a body (code.Probes), and invalidates the code that inlined it. The
//     twin is interpreted and compiled like any other body, but never inlined. The same happens to a class of the name
//     that is linked or redefined later.
//  2. The probes keep a stack of open calls for each Java thread, and add those that end to the summary (calls.go).
//  3. Another pause puts the old bodies back, with their profiles, and the callers are compiled again. A frame that is
//     still in a twin moves out of it at its next probe or loop. The twin is kept for the next trace.
//
// Start and Stop stop the world. A probe reaches no safepoint, so it runs no Java code and can hold raw references.
package tracer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf16"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/code"
	"govm/runtime/debug"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/intrinsic"
	"govm/runtime/loader"
	"govm/runtime/thread"
)

// Tracer is one trace. Several may watch the same method.
type Tracer struct {
	vm *env.VM
	// className and methodName are as class files have them.
	className, methodName string
	// keep is how many of the slowest calls the summary has.
	keep    int
	cancels []func()

	// bodies and stopped change only in a pause.
	bodies  map[*code.Body]*watched
	stopped bool

	// mu guards the rest. Its holder reaches no safepoint.
	mu         sync.Mutex
	began, end int64
	summary    Summary
	// innermost has the open call of each Java thread that has one, by the thread's id.
	innermost map[int64]*openCall
	spare     []*openCall
}

// watched is a probed body, with what a trace needs to know of its method. It names no class, which may be unloaded.
type watched struct {
	name string
	// parameters and result are descriptors. The receiver is not among the parameters.
	parameters []string
	result     string
	// callees and passes are by probe point: what a Calling point calls, and how often it has.
	callees []string
	passes  []atomic.Int64
}

// Start watches the methods of a name in all classes of a name, which has dots. It fails only if there are such
// classes, and none declares such a method. The caller is no Java thread.
func Start(vm *env.VM, className, methodName string, keep int) (*Tracer, error) {
	tr := &Tracer{
		vm: vm, className: symbol(strings.ReplaceAll(className, ".", "/")), methodName: symbol(methodName), keep: keep,
		bodies: map[*code.Body]*watched{}, innermost: map[int64]*openCall{},
		summary: Summary{Thrown: map[string]uint64{}},
	}
	tr.cancels = []func(){
		vm.Events.Probe.Subscribe(tr.pass),
		vm.Events.ClassRedefined.Subscribe(tr.watchClass),
		vm.Events.ClassPrepared.Subscribe(func(e event.ThreadClass) {
			if e.Class.Name == tr.className {
				vm.StopTheWorld(env.ThreadOf(&e.Thread.Mutator), func() { tr.watchClass(e.Class) })
			}
		}),
	}
	var err error
	vm.StopTheWorld(nil, func() {
		classes := tr.loadedClasses()
		err = tr.checkDeclared(classes)
		for _, c := range classes {
			tr.watchClass(c)
		}
		tr.began = thread.Now()
	})
	if err != nil {
		tr.Stop()
		return nil, err
	}
	return tr, nil
}

func symbol(text string) string { return classfile.EncodeUTF16(utf16.Encode([]rune(text))) }

// Stop takes the probes away, unless another trace uses them. It is called once.
func (tr *Tracer) Stop() {
	tr.vm.StopTheWorld(nil, func() {
		tr.stopped = true
		for body := range tr.bodies {
			body.Probes.Users--
		}
		clear(tr.bodies)
		for _, c := range tr.loadedClasses() {
			for _, m := range tr.methodsOf(c) {
				if body := m.Body.Load(); body != nil && body.IsIdle() {
					debug.Undiverted(tr.vm, m, func() { tr.vm.Compiler.SwapTwins(m, body.Probes.Twin) })
				}
			}
		}
		tr.mu.Lock()
		defer tr.mu.Unlock()
		tr.end = thread.Now()
	})
	for _, cancel := range tr.cancels {
		cancel()
	}
}

// loadedClasses revives no other class of the start-up snapshot. The world is stopped.
func (tr *Tracer) loadedClasses() []*class.Class {
	classes := slices.DeleteFunc(loader.Defined(), func(c *class.Class) bool {
		return c.Name != tr.className || c.Mirror() == 0
	})
	if saved := tr.vm.Boot.Find(tr.className); saved != nil && !slices.Contains(classes, saved) {
		classes = append(classes, saved)
	}
	return classes
}

func (tr *Tracer) methodsOf(c *class.Class) (methods []*class.Method) {
	for i := range c.Methods {
		if c.Methods[i].Name == tr.methodName {
			methods = append(methods, &c.Methods[i])
		}
	}
	return methods
}

func (tr *Tracer) checkDeclared(classes []*class.Class) error {
	declares := func(c *class.Class) bool { return len(tr.methodsOf(c)) > 0 }
	if len(classes) == 0 || slices.ContainsFunc(classes, declares) {
		return nil
	}
	name := classfile.Text(tr.methodName)
	for super := classes[0].Super; super != nil; super = super.Super {
		if declares(super) {
			return fmt.Errorf("%s does not declare %s, but %s does", classes[0], name, super)
		}
	}
	return fmt.Errorf("%s does not declare %s", classes[0], name)
}

// watchClass passes over a class that is not verified yet, which comes again when it is. The world is stopped.
func (tr *Tracer) watchClass(c *class.Class) {
	if tr.stopped || c.Name != tr.className || !c.Linked.Load() {
		return
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	methods := tr.methodsOf(c)
	isBridge := func(m *class.Method) bool { return m.Flags.Has(classfile.Bridge) }
	if others := slices.DeleteFunc(slices.Clone(methods), isBridge); len(others) > 0 {
		methods = others // a bridge leads to one of them, so its calls would count twice
	}
	for _, m := range methods {
		if err := tr.watch(m); err != nil {
			addOnce(&tr.summary.Notes, fmt.Sprintf("%s cannot be watched: %v.", nameOf(m), err))
		} else {
			addOnce(&tr.summary.Methods, nameOf(m))
		}
	}
}

func addOnce(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func nameOf(m *class.Method) string {
	return fmt.Sprintf("%s.%s(%s)", m.Class, classfile.Text(m.Name), classfile.JavaParams(m.Descriptor))
}

func (tr *Tracer) watch(m *class.Method) error {
	switch {
	case m.Flags.Has(classfile.Abstract):
		return errors.New("it is abstract, so name a class that implements it")
	case m.Flags.Has(classfile.Native):
		return errors.New("it is native")
	case m.IsObjectInit() || intrinsic.Of(m).Has != 0:
		return errors.New("the VM runs its own code in place of it")
	case m.ChangesThread():
		return errors.New("it begins in one thread and ends in another")
	}
	body, err := probedBody(m)
	if err != nil || tr.bodies[body] != nil {
		return err
	}
	if body != m.Body.Load() {
		debug.Undiverted(tr.vm, m, func() {
			for point := range body.Probes.Points {
				body.SetProbe(point, true)
			}
			tr.vm.Compiler.SwapTwins(m, body)
		})
	}
	body.Probes.Users++
	tr.bodies[body] = describe(m, body)
	return nil
}

// probedBody returns the one that is current, or else that of an earlier trace, or else a new one.
func probedBody(m *class.Method) (*code.Body, error) {
	arena := m.Class.Pool().Arena()
	if m.Body.Load() == nil {
		first, err := code.Translate(m.Class.File, m.Member, m.Class.Meta, arena)
		if err != nil {
			return nil, err
		}
		m.Body.Store(first)
	}
	current := m.Body.Load()
	if current.Probes != nil {
		return current, nil
	}
	if kept := current.Previous; kept != nil && kept.Probes != nil && kept.Probes.Twin == current {
		return kept, nil
	}
	probed, err := current.WithProbes(m.Class.Meta, arena)
	if err == nil && m.Diverted {
		_, err = m.PlainOf(probed)
	}
	return probed, err
}

func describe(m *class.Method, body *code.Body) *watched {
	points := body.Probes.Points
	w := &watched{
		name: nameOf(m), result: strings.Clone(classfile.Result(m.Descriptor)),
		parameters: slices.Collect(classfile.Params(strings.Clone(m.Descriptor))),
		callees:    make([]string, len(points)), passes: make([]atomic.Int64, len(points)),
	}
	for i, point := range points {
		if point.Kind == code.Calling {
			w.callees[i] = calleeAt(body, body.BCI(body.PC(point.Index)))
		}
	}
	return w
}

// calleeAt names a method as the call does, which may run one that overrides it.
func calleeAt(body *code.Body, bci int) string {
	pool, bytes := &body.File().Pool, body.Bytecode.Bytes
	owner, name, _ := pool.Member(classfile.ConstantIndex(bytes, bci))
	if classfile.Op(bytes[bci]) == classfile.Invokedynamic {
		return "invokedynamic " + classfile.Text(name)
	}
	return class.Dotted(pool.Text(owner)) + "." + classfile.Text(name)
}
