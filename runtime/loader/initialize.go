package loader

import (
	"sync"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

const initializerError = "java/lang/ExceptionInInitializerError"

// erroneous is a class record's Initializer after its initialiser has failed.
const erroneous = meta.Initialized - 1

// IsErroneous reports whether c's initialiser has failed.
func IsErroneous(c *class.Class) bool { return c.Record.Initializer.Load() == erroneous }

// initializerEnded is signalled whenever a class's initialiser ends.
var initializerEnded sync.Cond

// Initialize returns once c is initialised, or is being initialised by t (JVMS 5.5).
func (Service) Initialize(t *env.Thread, c *class.Class) {
	for state := &c.Record.Initializer; ; {
		switch initializer := state.Load(); initializer {
		case meta.Initialized, t.ID:
			return
		case erroneous:
			throwFailure(t, &c.FirstPool, c.Failure.Load())
		case 0:
			Link(t, c)
			awaitAnnouncement(t, c)
			if state.CompareAndSwap(0, t.ID) {
				runInitializer(t, c)
			}
		default:
			done := &initializerEnded
			t.AwaitedClass = c
			t.Blocked(func() {
				done.L.Lock()
				defer done.L.Unlock()
				for state.Load() == initializer {
					done.Wait()
				}
			})
			t.AwaitedClass = nil
		}
	}
}

func runInitializer(t *env.Thread, c *class.Class) {
	if !t.Initializing { // the outermost initialiser's time includes the others'
		t.Initializing = true
		defer func(start int64) {
			t.Initializing = false
			registry.initNanos.Add(thread.Now() - start)
		}(thread.Now())
	}
	scope := t.Scope()
	exception := t.Try(func() {
		setConstantValues(t, c)
		initializeSupertypes(t, c)
		registerEvent(t, c)
		if m := c.StaticInitializer(); m != nil {
			t.Call(m)
		}
	})
	outcome := meta.Initialized
	if !exception.IsNull() {
		outcome = erroneous
		recordInitFailure(t, c, exception)
	}
	done := &initializerEnded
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
		t.Rethrow(t.New(initializerError, "(Ljava/lang/Throwable;)V", exception))
	}
}

func setConstantValues(t *env.Thread, c *class.Class) {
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
			t.SetField(f, 0, env.Value(pool.Bits(index)))
		}
	}
}

func initializeSupertypes(t *env.Thread, c *class.Class) {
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
