package jvmti

import (
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"govm/runtime/cc"
	"govm/runtime/env"
	"govm/runtime/jni"
)

// Source makes the VM produce an event. Either part may be nil.
type Source struct {
	// Subscribe is called when the event gets its first listener, and its result when the last has gone. Neither may
	// reach a safepoint.
	Subscribe func() (cancel func())
	// Changed is called at the end of each call that changes who listens to the event, or on which threads.
	Changed func(c *Call)
}

type source struct {
	Source
	cancel func()
}

// Watch adds a source of an event.
func (t *Table) Watch(event Event, s Source) {
	t.sources[event] = append(t.sources[event], &source{Source: s})
}

// eventSet has a bit for each event.
type eventSet uint64

func (event Event) bit() eventSet { return 1 << (event - firstEvent) }

// listening is what an environment listens to.
type listening struct {
	callbacks [eventCount]atomic.Uintptr
	// everywhere is the events that are enabled globally, and anywhere those that are for at least one thread.
	everywhere, anywhere atomic.Uint64
	// byThread maps a ThreadKey to an eventSet that is not empty.
	byThread sync.Map
}

func (l *listening) ofThread(key ThreadKey) eventSet {
	set, _ := l.byThread.Load(key)
	enabled, _ := set.(eventSet)
	return enabled
}

// ListensAnywhere reports whether e has a callback for the event, and has enabled it for some thread.
func (e *Environment) ListensAnywhere(event Event) bool {
	return eventSet(e.anywhere.Load())&event.bit() != 0 && e.callbacks[event].Load() != 0
}

// Listens reports whether e would now get the event from the thread, or for the key 0 from any.
func (e *Environment) Listens(event Event, key ThreadKey) bool {
	if !e.ListensAnywhere(event) || event.rule().phases&e.Phase() == 0 {
		return false
	}
	return (eventSet(e.everywhere.Load())|e.ofThread(key))&event.bit() != 0
}

// Listeners yields the environments that listen to the event from the thread, oldest first.
func Listeners(event Event, key ThreadKey) iter.Seq[*Environment] {
	return func(yield func(*Environment) bool) {
		for _, e := range Environments() {
			if e.Listens(event, key) && !yield(e) {
				return
			}
		}
	}
}

// IsWanted reports whether the event from the thread has a listener. Any goroutine may ask.
func IsWanted(event Event, key ThreadKey) bool {
	return slices.ContainsFunc(Environments(), func(e *Environment) bool { return e.Listens(event, key) })
}

// HasListener is IsWanted for any thread and any phase.
func HasListener(event Event) bool {
	return slices.ContainsFunc(Environments(), func(e *Environment) bool { return e.ListensAnywhere(event) })
}

// Arguments makes those of a callback's arguments that follow the JNIEnv and the jthread, if it has those. It may make
// local references, from handles. A jvalue is one word.
type Arguments func(j *jni.Env) []uintptr

// Post sends an event from the running thread t to all who listen. It may reach a safepoint, and throws nothing.
// The arguments may be nil.
func Post(t *env.Thread, event Event, arguments Arguments) {
	if isUnborn(t) {
		return
	}
	for e := range Listeners(event, KeyOf(t.Current)) {
		e.Send(t, event, arguments)
	}
}

// Send is Post for one of the Listeners. It drops an exception that the callback leaves pending.
func (e *Environment) Send(t *env.Thread, event Event, arguments Arguments) {
	callback := e.callbacks[event].Load()
	if callback == 0 {
		return
	}
	defer t.Release(t.Scope())
	unwinding := t.Handle(t.Pending)
	t.Pending = 0
	j := jni.Of(t)
	j.TryCallC(callback, func() []uintptr {
		words := []uintptr{e.Pointer()}
		if event.rule().traits&withoutJNI == 0 {
			words = append(words, j.Pointer())
		}
		if event.rule().traits&threadless == 0 {
			words = append(words, uintptr(j.Local(t.Current)))
		}
		if arguments != nil {
			words = append(words, arguments(j)...)
		}
		return words
	})
	t.Pending = unwinding.Ref()
}

// Description makes the Arguments of an event that has no references among them, and pins what they point to.
type Description func(pinned *runtime.Pinner) []uintptr

// PostLater sends an event from the thread of Later, to those who listen by then.
func PostLater(event Event, d Description) {
	Later(func(t *env.Thread) {
		for e := range Listeners(event, 0) {
			e.SendDescribed(t, event, d)
		}
	})
}

// SendDescribed is Send for a Description.
func (e *Environment) SendDescribed(t *env.Thread, event Event, d Description) {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	e.Send(t, event, func(*jni.Env) []uintptr { return d(&pinned) })
}

// PostBare sends an event whose callback has no JNIEnv. The caller's state stays as it is, so unless the callback may
// use only Heapless functions, a Java thread calls it in a safe region.
func PostBare(event Event, arguments ...uintptr) {
	for e := range Listeners(event, 0) {
		e.SendBare(event, arguments...)
	}
}

// SendBare is PostBare for one of the Listeners.
func (e *Environment) SendBare(event Event, arguments ...uintptr) {
	if callback := e.callbacks[event].Load(); callback != 0 {
		cc.Call(callback, append([]uintptr{e.Pointer()}, arguments...)...)
	}
}

func registerEvents(t *Table) {
	t.Add(
		Function{Index: 2, Name: "SetEventNotificationMode", Phases: OnLoad | Live, Run: setEventNotificationMode},
		Function{Index: 122, Name: "SetEventCallbacks", Phases: OnLoad | Live, Run: setEventCallbacks},
	)
}

func setEventCallbacks(c *Call) {
	Require(c.Int(2) >= 0, ErrIllegalArgument)
	var given [eventCount - VMInit]uintptr
	if c.Pointer(1) != 0 {
		copy(given[:], unsafe.Slice(Out[uintptr](c, 1), c.Int(2)/int(unsafe.Sizeof(given[0]))))
	}
	c.changeListening(func() {
		for i, callback := range given {
			c.Env.callbacks[VMInit+Event(i)].Store(callback)
		}
	})
}

// SetExtensionCallback sets the callback of an extension event, and enables the event unless that is NULL.
func (c *Call) SetExtensionCallback(event Event, callback uintptr) {
	c.changeListening(func() {
		c.Env.callbacks[event].Store(callback)
		c.Env.enable(event, 0, callback != 0)
	})
}

func setEventNotificationMode(c *Call) {
	enabled, event := c.Int(1) == 1, Event(c.Int(2))
	var key ThreadKey
	if c.Pointer(3) != 0 {
		Require(c.Thread != nil, ErrInvalidThread)
		key = c.keyToKeep(c.LiveThread(3))
	}
	rule := event.rule()
	Require(rule.phases != 0 && (event < VirtualThreadStart || table.VM.Feature > 17), ErrInvalidEventType)
	Require(key == 0 || rule.traits&global == 0, ErrIllegalArgument)
	Require(!enabled || c.Env.Has(rule.needs), ErrMustPossessCapability)
	c.changeListening(func() { c.Env.enable(event, key, enabled) }, event)
}

// enable is for a caller that holds the lock of the environments.
func (l *listening) enable(event Event, key ThreadKey, enabled bool) {
	edit := func(set eventSet) eventSet {
		if enabled {
			return set | event.bit()
		}
		return set &^ event.bit()
	}
	if key == 0 {
		l.everywhere.Store(uint64(edit(eventSet(l.everywhere.Load()))))
	} else if set := edit(l.ofThread(key)); set != 0 {
		l.byThread.Store(key, set)
	} else {
		l.byThread.Delete(key)
	}
	l.sumUp()
}

func (l *listening) sumUp() {
	union := eventSet(l.everywhere.Load())
	for _, set := range l.byThread.Range {
		union |= set.(eventSet)
	}
	l.anywhere.Store(uint64(union))
}

// ForgetThread drops what was enabled and stored for a thread that has ended.
func ForgetThread(t *env.Thread, key ThreadKey) {
	for _, e := range Environments() {
		e.threadStorage.Delete(key)
		if e.ofThread(key) != 0 {
			c := &Call{Env: e, JNI: jni.Of(t), Thread: t}
			c.changeListening(func() {
				e.byThread.Delete(key)
				e.sumUp()
			})
		}
	}
}

// heard returns the events to which e listens on some thread.
func (e *Environment) heard() (set eventSet) {
	for event := firstEvent; event < eventCount; event++ {
		if e.ListensAnywhere(event) && !e.IsDisposed() {
			set |= event.bit()
		}
	}
	return set
}

// changeListening runs edit, and brings the sources up to date: those of the events that the caller's environment has
// begun or ceased to listen to, and of any that are named.
func (c *Call) changeListening(edit func(), named ...Event) {
	environments.mu.Lock()
	before := c.Env.heard()
	edit()
	changed := before ^ c.Env.heard()
	var wanted eventSet
	for _, e := range Environments() {
		wanted |= e.heard()
	}
	var toTell []*source
	for event := firstEvent; event < eventCount; event++ {
		if changed&event.bit() != 0 || slices.Contains(named, event) {
			for _, s := range table.sources[event] {
				s.update(wanted&event.bit() != 0)
				toTell = append(toTell, s)
			}
		}
	}
	environments.mu.Unlock()
	for _, s := range toTell {
		if s.Changed != nil {
			s.Changed(c)
		}
	}
}

func (s *source) update(wanted bool) {
	switch {
	case wanted && s.cancel == nil && s.Subscribe != nil:
		s.cancel = s.Subscribe()
	case !wanted && s.cancel != nil:
		s.cancel()
		s.cancel = nil
	}
}
