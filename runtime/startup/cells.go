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

// set does nothing for the zero cell, which stands for a field that this release lacks.
func (c cell) set(t *env.Thread, value env.Arg) {
	if c.object != 0 {
		t.Write(c.object, uintptr(c.offset), c.kind, value.Value())
	}
}

// processCells are the fields that resume sets, of classes that it needs for nothing else.
type processCells struct {
	processors, salt, isReversed cell
	loadersHome, filesHome       cell
	workingFolder, classPath     cell
}

// findCells returns raw references, which last since the builder never collects.
func findCells(t *env.Thread) processCells {
	in := func(object heap.Ref, className, name string) cell {
		f := env.MustField(t.Class(className), name)
		return cell{object, uint32(f.Offset), f.Descriptor[0]}
	}
	ofClass := func(className, name string) cell { return in(t.Class(className).Mirror(), className, name) }
	name := "fs"
	if !has(t, "java/io/File", name) {
		name = "FS"
	}
	fileSystem := static(t, "java/io/File", name).Ref()
	cells := processCells{
		processors:    ofClass(concurrentMap, "NCPU"),
		salt:          ofClass(immutables, "SALT32L"),
		isReversed:    ofClass(immutables, "REVERSE"),
		loadersHome:   ofClass(bootLoader, "JAVA_HOME"),
		workingFolder: in(fileSystem, unixFiles, "userDir"),
		classPath:     in(static(t, classLoaders, "APP_LOADER").Ref(), builtinLoader, "ucp"),
	}
	if has(t, unixFiles, "javaHome") {
		cells.filesHome = in(fileSystem, unixFiles, "javaHome")
	}
	return cells
}

// setPaths gives the library the places that it keeps.
func (p *processCells) setPaths(t *env.Thread, javaHome, workingFolder env.Arg) {
	p.loadersHome.set(t, javaHome)
	p.filesHome.set(t, javaHome)
	p.workingFolder.set(t, workingFolder)
}

// move makes the cells name their objects as those will lie in the snapshot.
func (p *processCells) move(moved func(heap.Ref) heap.Ref) {
	for _, c := range [...]*cell{
		&p.processors, &p.salt, &p.isReversed, &p.loadersHome, &p.filesHome, &p.workingFolder, &p.classPath,
	} {
		c.object = moved(c.object)
	}
}
