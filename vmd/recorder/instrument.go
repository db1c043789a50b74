package recorder

import (
	"math"
	"slices"
	"sync"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/loader"
	"govm/runtime/redefine"
	"govm/vmd/recorder/schema"
)

// An event class is defined with empty methods. When a recording enables it, the library has it retransformed, and
// writes the new code itself. JDK 17 and 21 do the same to the classes of files, sockets and exceptions.

// eventClasses is what is known of the classes that the library has asked about.
type eventClasses struct {
	addTransformer sync.Once

	// mu guards what follows. Its holder reaches no safepoint.
	mu       sync.Mutex
	all      map[*class.Class]*eventClass
	lastID   int64
	unloaded int64
}

type eventClass struct {
	// id is that of its type in a recording.
	id                           int64
	isRegistered, isInstrumented bool
}

// update returns what is known of a class, after a change that may be nil.
func (classes *eventClasses) update(c *class.Class, change func(*eventClass)) eventClass {
	classes.mu.Lock()
	defer classes.mu.Unlock()
	known := classes.all[c]
	if known == nil {
		classes.lastID++
		known = &eventClass{id: schema.FirstFree + classes.lastID}
		classes.all[c] = known
	}
	if change != nil {
		change(known)
	}
	return *known
}

func (classes *eventClasses) forget(unloaded event.Class) {
	classes.mu.Lock()
	defer classes.mu.Unlock()
	if known := classes.all[unloaded.Class]; known != nil && known.isRegistered {
		classes.unloaded++
	}
	delete(classes.all, unloaded.Class)
}

func (classes *eventClasses) countUnloaded() int64 {
	classes.mu.Lock()
	defer classes.mu.Unlock()
	return classes.unloaded
}

// registered returns a list of them.
func (classes *eventClasses) registered(t *env.Thread) env.Handle {
	var mirrors []env.Handle
	classes.mu.Lock()
	for c, known := range classes.all {
		if mirror := c.Mirror(); known.isRegistered && mirror != 0 {
			t.KeepAlive(mirror)
			mirrors = append(mirrors, t.Handle(mirror))
		}
	}
	slices.SortFunc(mirrors, func(a, b env.Handle) int {
		return int(classes.all[env.ClassFor(a.Ref())].id - classes.all[env.ClassFor(b.Ref())].id)
	})
	classes.mu.Unlock()
	list := t.New("java/util/ArrayList", "()V")
	for _, mirror := range mirrors {
		t.CallVirtual(list, "add", "(Ljava/lang/Object;)Z", mirror)
	}
	return list
}

// settingsField is nil for a class that cannot be recorded.
func settingsField(t *env.Thread, c *class.Class) *class.Field {
	if f := c.FindField(loader.EventSettingsField(t.VM, c)); f != nil && f.Class == c && f.IsStatic() {
		return f
	}
	return nil
}

func (r *Recorder) retransform(t *env.Thread, mirrors env.Handle) {
	r.classes.addTransformer.Do(func() {
		// It comes after every agent, and stays, so that an agent's retransformation does not undo its work.
		loader.AddTransformer(loader.Transformer{Retransformable: true, Order: math.MaxInt32, Transform: r.instrument})
	})
	var classes []*class.Class
	for i := range mirrors.Ref().Length() {
		if c := env.ClassFor(t.Element(mirrors.Ref(), i)); redefine.IsModifiable(c) {
			r.classes.update(c, func(known *eventClass) { known.isInstrumented = true })
			classes = append(classes, c)
		}
	}
	if err := redefine.Retransform(t, classes); err != nil {
		t.Throw("java/lang/RuntimeException", "Could not instrument for Flight Recorder: "+err.Error())
	}
}

func (r *Recorder) instrument(t *env.Thread, file loader.ClassFile) (changed []byte) {
	if file.Redefined == nil {
		return nil
	}
	known := r.classes.update(file.Redefined, nil)
	if !known.isInstrumented {
		return nil
	}
	failure := t.Try(func() {
		unused, descriptor := []env.Arg{env.Bool(false), env.Bool(false)}, "(JZZLjava/lang/Class;[B)[B"
		if t.VM.Feature < 21 {
			unused, descriptor = unused[:1], "(JZLjava/lang/Class;[B)[B"
		}
		args := append([]env.Arg{env.Long(known.id)}, unused...)
		// An agent's file lacks the members that the VM gives an event class.
		whole := loader.ParseVersion(t, file.Redefined, file.Bytes).Pool.File()
		args = append(args, env.Mirror{Class: file.Redefined}, t.NewBytes(whole))
		result := t.CallStatic("jdk/jfr/internal/JVMUpcalls", "onRetransform", descriptor, args...)
		changed = slices.Clone(heap.Elements[byte](t.NonNull(result.Ref())))
	})
	if !failure.IsNull() {
		r.logError("Could not instrument " + file.Redefined.String() + ": " + t.DescribeException(failure).Error())
	}
	return changed
}

// createTypes is MetadataLoader's, with govmd's table in the place of HotSpot's.
func createTypes(t *env.Thread, _ env.Args) env.Value {
	element := t.Class(metadataLoader + "$TypeElement")
	dialect := schema.Dialect{
		Internal: element.FieldNamed("internal") != nil, Level: element.FieldNamed("level") != nil,
	}
	table := schema.Encode(dialect, func(id schema.ID) bool {
		// From JDK 21 on, the library records sleeps itself.
		return id == schema.ThreadSleep && t.VM.Feature >= 21 || id == schema.CPUTimeSample && t.VM.Feature < 25
	})
	bytes := t.New("java/io/ByteArrayInputStream", "([B)V", t.NewBytes(table))
	input := t.New("java/io/DataInputStream", "(Ljava/io/InputStream;)V", bytes)
	types := t.New(metadataLoader, "(Ljava/io/DataInputStream;)V", input)
	return t.CallVirtual(types, "buildTypes", "()Ljava/util/List;")
}
