package recorder

import (
	"govm/gc/heap"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/vmd/recorder/chunk"
	"govm/vmd/recorder/schema"
)

var (
	threadGroup = env.RefField{Class: env.ThreadClass, Name: "group"}
	groupParent = env.RefField{Class: "java/lang/ThreadGroup", Name: "parent"}
	groupName   = env.RefField{Class: "java/lang/ThreadGroup", Name: "name"}
)

func (k *constants) group(t *env.Thread, group heap.Ref) *chunk.Constant {
	if group == 0 {
		return nil
	}
	fields := new(chunk.Record).Ref(k.group(t, groupParent.Get(t, group)))
	if name := groupName.Get(t, group); name != 0 {
		return k.with(schema.ThreadGroup, fields.Text(t.String(name)))
	}
	return k.with(schema.ThreadGroup, fields.NoText())
}

// workerKeys keep the keys of the VM's own threads apart from those of Java's, which are their ids.
const workerKeys = 1 << 40

func newThread(id event.Identity, group *chunk.Constant, isVirtual bool) *chunk.Constant {
	c := &chunk.Constant{Type: schema.Thread, Key: uint64(id.JavaID)}
	if isVirtual {
		c.NoText()
	} else {
		c.Text(id.Name)
	}
	c.Int(int(id.SystemID)).Text(id.Name).Long(id.JavaID).Ref(group).Bool(isVirtual)
	return c
}

func (k *constants) describeThread(t *env.Thread, object heap.Ref, systemID int32) *chunk.Constant {
	id, holder := env.Identify(t, object, systemID), t.HolderOf(object)
	if holder == 0 {
		return k.virtual(id)
	}
	return newThread(id, k.group(t, threadGroup.Get(t, holder)), false)
}

func (k *constants) virtual(id event.Identity) *chunk.Constant {
	return newThread(id, k.with(schema.ThreadGroup, new(chunk.Record).Ref(nil).Text("VirtualThreads")), true)
}

func (k *constants) notePlatform(t, other *env.Thread) {
	k.platform[*env.ThreadNumber.At(other.Object)] = k.describeThread(t, other.Object, other.TID.Load())
}

// threadEnded keeps the thread for a while, since its last samples are yet to come.
func (k *constants) threadEnded(id int64) {
	if c := k.platform[id]; c != nil {
		delete(k.platform, id)
		remember(k.passing, id, c)
	}
}

func (k *constants) knownThread(id int64) *chunk.Constant {
	if c := k.platform[id]; c != nil {
		return c
	}
	return k.passing[id]
}

// threadOf takes a java.lang.Thread, or null.
func (k *constants) threadOf(t *env.Thread, object heap.Ref) *chunk.Constant {
	if object == 0 {
		return nil
	}
	id := *env.ThreadNumber.At(object)
	c := k.knownThread(id)
	if c == nil && id != 0 { // its constructor has yet to number it
		c = k.describeThread(t, object, 0)
		remember(k.passing, id, c)
	}
	return c
}

// thread is threadOf without the heap.
func (k *constants) thread(id *event.Identity) *chunk.Constant {
	if id == nil || id.JavaID == 0 {
		return nil
	}
	c := k.knownThread(id.JavaID)
	switch {
	case c != nil:
		return c
	case id.SystemID == 0:
		c = k.virtual(*id)
	default:
		c = newThread(*id, nil, false)
	}
	remember(k.passing, id.JavaID, c)
	return c
}

// worker returns a thread for work that Go moves between the system's threads.
func (k *constants) worker(name string) *chunk.Constant {
	c := k.with(schema.Thread, new(chunk.Record).Text(name).Int(0).NoText().Int(0).Ref(nil).Bool(false))
	if c.Key < workerKeys { // it is new
		c.Key += workerKeys
	}
	return c
}
