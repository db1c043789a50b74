package startup

import (
	"govm/gc/heap"
	"govm/runtime/env"
)

// cell is a field of one of the snapshot's objects. Finding it by name would have each run revive its class.
type cell struct {
	object heap.Ref
	offset uint32
	kind   byte
}

func (c cell) set(t *env.Thread, value env.Arg) {
	t.Write(c.object, uintptr(c.offset), c.kind, value.Value())
}

// processCells are the fields that resume sets, of classes that it needs for nothing else.
type processCells struct{ processors, salt, isReversed, workingFolder, classPath cell }

// findCells returns raw references, which last since the builder never collects.
func findCells(t *env.Thread) processCells {
	in := func(object heap.Ref, className, name string) cell {
		f := env.MustField(t.Class(className), name)
		return cell{object, uint32(f.Offset), f.Descriptor[0]}
	}
	ofClass := func(className, name string) cell { return in(t.Class(className).Mirror(), className, name) }
	fileSystem := "fs"
	if !has(t, "java/io/File", fileSystem) {
		fileSystem = "FS"
	}
	return processCells{
		processors:    ofClass(concurrentMap, "NCPU"),
		salt:          ofClass(immutables, "SALT32L"),
		isReversed:    ofClass(immutables, "REVERSE"),
		workingFolder: in(static(t, "java/io/File", fileSystem).Ref(), unixFiles, "userDir"),
		classPath:     in(static(t, classLoaders, "APP_LOADER").Ref(), builtinLoader, "ucp"),
	}
}

// moved returns the cells as they will lie in the snapshot.
func (p processCells) moved(move func(heap.Ref) heap.Ref) processCells {
	for _, c := range [...]*cell{&p.processors, &p.salt, &p.isReversed, &p.workingFolder, &p.classPath} {
		c.object = move(c.object)
	}
	return p
}
