package vm

import (
	"fmt"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// erroneous is a class record's Initializer after its initialiser has failed.
const erroneous = meta.Initialized - 1

// Initialize returns once c is initialised, or is being initialised by t (JVMS 5.5).
func (t *Thread) Initialize(c *class.Class) {
	for state := &c.Record.Initializer; ; {
		switch initializer := state.Load(); initializer {
		case meta.Initialized, t.ID:
			return
		case erroneous:
			t.throwFailure(c, c.Failure.Load())
		case 0:
			if t.Link(c); state.CompareAndSwap(0, t.ID) {
				t.runInitializer(c)
			}
		default:
			done := &t.VM.initialized
			t.Blocked(func() {
				done.L.Lock()
				defer done.L.Unlock()
				for state.Load() == initializer {
					done.Wait()
				}
			})
		}
	}
}

func (t *Thread) runInitializer(c *class.Class) {
	if !t.initializing { // the outermost initialiser's time includes the others'
		t.initializing = true
		defer func(start int64) {
			t.initializing = false
			t.VM.registry.initNanos.Add(thread.Now() - start)
		}(thread.Now())
	}
	scope := t.Scope()
	exception := t.Try(func() {
		t.setConstantValues(c)
		t.initializeSupertypes(c)
		if m := c.StaticInitializer(); m != nil {
			t.Call(m)
		}
	})
	outcome := meta.Initialized
	if !exception.IsNull() {
		outcome = erroneous
		t.recordInitFailure(c, exception)
	}
	done := &t.VM.initialized
	done.L.Lock()
	c.Record.Initializer.Store(outcome)
	done.L.Unlock()
	done.Broadcast()
	switch {
	case exception.IsNull():
		t.Release(scope)
	case t.IsInstance(exception, "java/lang/Error"):
		t.Rethrow(exception)
	default:
		t.Rethrow(t.New("java/lang/ExceptionInInitializerError", "(Ljava/lang/Throwable;)V", exception))
	}
}

func (t *Thread) setConstantValues(c *class.Class) {
	fields := c.DeclaredFields()
	for i := range fields {
		f := &fields[i]
		if !f.IsStatic() {
			continue
		}
		switch index, pool := c.File.ConstantValue(f.Member), &c.File.Pool; {
		case index == 0:
		case pool.Tag(index) == classfile.TagString:
			t.SetField(f, 0, t.Intern(pool.Text(index)).Value())
		default:
			t.SetField(f, 0, Value(pool.Bits(index)))
		}
	}
}

func (t *Thread) initializeSupertypes(c *class.Class) {
	if c.IsInterface() || c.Super == nil {
		return
	}
	t.Initialize(c.Super)
	initialize := func(i *class.Class) {
		if !i.IsInitialized() && i.HasInstanceCode() {
			t.Initialize(i)
		}
	}
	// The superclass's interfaces are left to it, although this thread may be in the middle of them.
	for _, direct := range c.Interfaces {
		for _, i := range direct.AllInterfaces() {
			initialize(i)
		}
		initialize(direct)
	}
}

// recordInitFailure prepares the error for later uses of c. Its cause describes the exception without holding it,
// and is left out if there is no room to make it.
func (t *Thread) recordInitFailure(c *class.Class, exception Handle) {
	failure := &class.Failure{Class: t.VM.known.noClassDefFound, Message: new("Could not initialize class " + c.String())}
	t.Try(func() {
		const getTrace, setTrace = "()[Ljava/lang/StackTraceElement;", "([Ljava/lang/StackTraceElement;)V"
		cause := t.NewException("java/lang/ExceptionInInitializerError", fmt.Sprintf("Exception %v [in thread \"%s\"]", t.errorOf(exception), t.Name()))
		trace := t.Call(t.method(t.Class(throwable), "getStackTrace", getTrace), exception)
		t.CallVirtual(cause, "setStackTrace", setTrace, t.Handle(trace.Ref()))
		failure.Cause = t.addConstant(c, cause)
	})
	c.Failure.Store(failure)
}
