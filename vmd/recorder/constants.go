package recorder

import (
	"maps"
	"sync"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/javathread"
	"govm/runtime/loader"
	"govm/runtime/meta"
	"govm/runtime/sampler"
	"govm/runtime/thread"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

// constants finds the constant for a thing of the VM. Events hold those that they name, so these tables may forget at
// any time: the thing then gets a new constant.
//
// Samples come where the heap cannot be read. So platform threads and class loaders are described when they appear.
type constants struct {
	lastKey uint64
	// Classes and loaders stay until they are unloaded, and platform threads until they end. Those are by Java's id.
	classes  map[*class.Class]*classConstant
	loaders  map[*class.Loader]*chunk.Constant
	platform map[int64]*chunk.Constant
	// origins are those of the threads that have yet to run.
	origins map[*thread.Thread]origin
	// anyUnloaded is set until the loaders are next swept.
	anyUnloaded bool

	// passing has the other threads, frames has records without a key, and byContent has the rest.
	passing   map[int64]*chunk.Constant
	frames    map[event.Frame]*chunk.Record
	byContent map[content]*chunk.Constant
	// contentSize counts the bytes in byContent.
	contentSize int
	scratch     chunk.Record
}

type content struct {
	id    schema.ID
	bytes string
}

type classConstant struct {
	*chunk.Constant
	methods map[*class.Method]*chunk.Constant
}

// The bounds of the tables that nothing else keeps small.
const mostEntries, mostContent = 1 << 14, 4 << 20

// open is called in a pause.
func (k *constants) open(t *env.Thread) {
	k.forgetAll()
	for _, l := range loader.Loaders() {
		k.noteLoader(t, l)
	}
	for _, other := range javathread.Threads(t.VM) {
		k.notePlatform(t, other)
	}
}

func (k *constants) forgetAll() {
	k.classes = make(map[*class.Class]*classConstant)
	k.loaders = make(map[*class.Loader]*chunk.Constant)
	k.platform = make(map[int64]*chunk.Constant)
	k.passing = make(map[int64]*chunk.Constant)
	k.frames = make(map[event.Frame]*chunk.Record)
	k.byContent = make(map[content]*chunk.Constant)
	k.origins = make(map[*thread.Thread]origin)
	k.contentSize = 0
}

// forgetContent also suits the end of a chunk, since the next one has to spell out its stacks again anyway.
func (k *constants) forgetContent() {
	clear(k.byContent)
	k.contentSize = 0
}

func remember[Key comparable, Value any](table map[Key]Value, key Key, value Value) {
	if len(table) >= mostEntries {
		clear(table)
	}
	table[key] = value
}

func (k *constants) add(id schema.ID) *chunk.Constant {
	k.lastKey++
	return &chunk.Constant{Type: id, Key: k.lastKey}
}

// with returns the constant that has a record's fields.
func (k *constants) with(id schema.ID, fields *chunk.Record) *chunk.Constant {
	if c := k.byContent[content{id, string(fields.Bytes)}]; c != nil {
		return c
	}
	c := k.add(id)
	c.Append(fields)
	if k.contentSize > mostContent {
		k.forgetContent()
	}
	k.contentSize += len(c.Bytes)
	remember(k.byContent, content{id, string(c.Bytes)}, c)
	return c
}

// text returns a constant of a type that has one string, or nil for an empty one.
func (k *constants) text(id schema.ID, text string) *chunk.Constant {
	if text == "" {
		return nil
	}
	return k.with(id, new(chunk.Record).Text(text))
}

func (k *constants) symbol(name string) *chunk.Constant {
	return k.text(schema.Symbol, classfile.Text(name))
}

// noteLoader is for a thread that may read the heap.
func (k *constants) noteLoader(t *env.Thread, l *class.Loader) {
	if k.loaders[l] != nil || !l.IsBoot() && l.Object == 0 {
		return
	}
	var kind *class.Class
	name := "bootstrap"
	if !l.IsBoot() {
		kind, name = class.Of(l.Object), ""
		k.noteLoader(t, kind.Loader)
		if given := loader.LoaderName.Get(t, l.Object); given != 0 {
			name = t.String(given)
		}
	}
	c := k.add(schema.ClassLoader)
	c.Ref(k.class(kind)).Ref(k.text(schema.Symbol, name))
	k.loaders[l] = c
}

func (k *constants) loader(l *class.Loader) *chunk.Constant {
	if known := k.loaders[l]; known != nil {
		return known
	}
	// Another thread has run the loader's first class before the one that defined it has said so.
	return k.with(schema.ClassLoader, new(chunk.Record).Ref(nil).Ref(k.text(schema.Symbol, l.Label)))
}

func (k *constants) classUnloaded(c *class.Class) {
	for ; c != nil; c = c.Array.Load() {
		delete(k.classes, c)
	}
	k.anyUnloaded = true
}

// sweep is called in a pause.
func (k *constants) sweep() {
	if k.anyUnloaded {
		maps.DeleteFunc(k.loaders, func(l *class.Loader, _ *chunk.Constant) bool { return l.IsDead() })
		clear(k.frames)
		k.anyUnloaded = false
	}
}

func (k *constants) packageOf(c *class.Class) *chunk.Constant {
	p := c.Leaf().Package
	if p == nil || p.Name == "" || c.Leaf().Primitive != 0 {
		return nil
	}
	m := p.Module.Load()
	module := new(chunk.Record).Ref(k.symbol(m.Name)).Ref(k.symbol(m.Version)).Ref(k.symbol(m.Location))
	module.Ref(k.loader(m.Loader))
	fields := new(chunk.Record).Ref(k.symbol(p.Name)).Ref(k.with(schema.Module, module))
	return k.with(schema.Package, fields.Bool(p.IsExportedTo(&class.Module{Name: "any"})))
}

// class takes nil too.
func (k *constants) class(c *class.Class) *chunk.Constant {
	if c == nil {
		return nil
	}
	if known := k.classes[c]; known != nil {
		return known.Constant
	}
	made := k.add(schema.Class)
	made.Ref(k.loader(c.Loader)).Ref(k.symbol(c.Name)).Ref(k.packageOf(c)).Int(int(c.Modifiers())).Bool(c.Hidden)
	k.classes[c] = &classConstant{Constant: made}
	return made
}

// classOf returns that of an object, which may be null.
func (k *constants) classOf(object heap.Ref) *chunk.Constant {
	if object == 0 {
		return nil
	}
	return k.class(class.Of(object))
}

func (k *constants) method(m *class.Method) *chunk.Constant {
	k.class(m.Class)
	owner := k.classes[m.Class]
	if known := owner.methods[m]; known != nil {
		return known
	}
	made := k.add(schema.Method)
	made.Ref(owner.Constant).Ref(k.symbol(m.Name)).Ref(k.symbol(m.Descriptor))
	made.Int(int(m.Flags)).Bool(m.Record().Traits&meta.Hidden != 0)
	if owner.methods == nil {
		owner.methods = make(map[*class.Method]*chunk.Constant)
	}
	owner.methods[m] = made
	return made
}

var frameTypes = [...]string{
	event.InterpretedFrame: "Interpreted", event.CompiledFrame: "JIT compiled",
	event.InlinedFrame: "Inlined", event.NativeFrame: "Native",
}

func (k *constants) frame(f event.Frame) *chunk.Record {
	fields := k.frames[f]
	if fields == nil {
		bci, line := f.Position()
		fields = new(chunk.Record).Ref(k.method(f.Method)).Int(line).Int(bci)
		fields.Ref(k.text(schema.FrameType, frameTypes[f.Kind]))
		remember(k.frames, f, fields)
	}
	return fields
}

// stack leaves out the frames of Go and C, and is nil if no others remain.
func (k *constants) stack(s event.Stack, depth int) *chunk.Constant {
	frames := s.Frames
	for len(frames) > 0 && frames[0].Method == nil {
		frames = frames[1:]
	}
	if len(frames) == 0 {
		return nil
	}
	kept := frames[:min(len(frames), depth)]
	fields := k.scratch.Reset().Bool(s.Truncated || len(kept) < len(frames)).Int(len(kept))
	for _, f := range kept {
		fields.Append(k.frame(f))
	}
	return k.with(schema.StackTrace, fields)
}

// walked is the calling thread's stack, in borrowed room.
type walked struct {
	event.Stack
	room *[usualDepth]event.Frame
}

const usualDepth = 128

var rooms = sync.Pool{New: func() any { return new([usualDepth]event.Frame) }}

// walk returns as many frames as a recording keeps, and those that the caller means to skip.
func (r *Recorder) walk(t *env.Thread, skipped int) walked {
	room, _ := rooms.Get().(*[usualDepth]event.Frame)
	return walked{sampler.TopOf(t, room[:], r.settings.depth()+skipped), room}
}

func (w walked) release() { rooms.Put(w.room) }
