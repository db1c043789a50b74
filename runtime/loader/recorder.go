package loader

import (
	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// Flight Recorder may start at any time, and then replaces the code of event classes. A redefinition cannot add
// members, so each event class gets them when it is defined. A few classes of the jdk.jfr module are changed as well,
// for the natives in vmd/recorder.

const (
	libraryEvent = "jdk/internal/event/Event"
	programEvent = "jdk/jfr/Event"
)

// EventSettingsField names the static field in which an event class has what the library keeps about it.
func EventSettingsField(vm *env.VM, c *class.Class) (name, descriptor string) {
	name, descriptor = "eventConfiguration", "Ljdk/jfr/internal/event/EventConfiguration;"
	if vm.Feature < 21 {
		name, descriptor = "eventHandler", "Ljdk/jfr/internal/handlers/EventHandler;"
	}
	if !extends(c, programEvent) { // java.base must not depend on jdk.jfr
		descriptor = "Ljava/lang/Object;"
	}
	return name, descriptor
}

func extends(c *class.Class, bootName string) bool {
	for super := c.Super; super != nil; super = super.Super {
		if super.Name == bootName && super.Loader.IsBoot() {
			return true
		}
	}
	return false
}

// adaptForRecorder returns the changed bytes of a file for c, or nil if it stays as it is.
func adaptForRecorder(vm *env.VM, c *class.Class, file *classfile.File) []byte {
	if !file.Flags.Has(classfile.Abstract) && extends(c, libraryEvent) {
		return withEventMembers(vm, c, file)
	}
	if !c.Loader.IsBoot() {
		return nil
	}
	switch c.Name {
	case programEvent: // its methods are final only so that no program overrides them
		return editMethods(file, "", func(e *classfile.Editor, i int) {
			e.SetFlags(i, file.Methods[i].Flags&^classfile.Final)
		})
	case "jdk/jfr/internal/MetadataLoader": // it would read the types of HotSpot's events
		return editMethods(file, "createTypes", func(e *classfile.Editor, i int) {
			e.SetFlags(i, file.Methods[i].Flags|classfile.Native)
			e.SetBody(i)
		})
	case "jdk/jfr/internal/StringPool": // so that an event holds its texts itself, whichever chunk it ends up in
		return editMethods(file, "addString", func(e *classfile.Editor, i int) {
			e.SetBody(i, classfile.Lconst0, classfile.Lreturn)
		})
	case "jdk/jfr/internal/WriteableUserPath", "jdk/jfr/internal/WriteablePath": // to keep recordings private
		e := file.Edit()
		e.Divert("java/nio/file/Files", "newBufferedWriter",
			"(Ljava/nio/file/Path;[Ljava/nio/file/OpenOption;)Ljava/io/BufferedWriter;")
		return e.Bytes()
	}
	return nil
}

// editMethods changes the methods of a name, or all if that is empty.
func editMethods(file *classfile.File, name string, change func(e *classfile.Editor, method int)) []byte {
	e := file.Edit()
	for i, m := range file.Methods {
		if name == "" || m.Name == name {
			change(e, i)
		}
	}
	return e.Bytes()
}

func withEventMembers(vm *env.VM, c *class.Class, file *classfile.File) []byte {
	const field, method = classfile.Private | classfile.Synthetic, classfile.Public | classfile.Synthetic
	e := file.Edit()
	name, descriptor := EventSettingsField(vm, c)
	e.AddField(field|classfile.Static, name, descriptor)
	e.AddField(field|classfile.Transient, "startTime", "J")
	e.AddField(field|classfile.Transient, "duration", "J")
	for _, name := range []string{"begin", "end", "commit"} {
		e.AddMethod(method, name, "()V", classfile.Return)
	}
	for _, name := range []string{"isEnabled", "shouldCommit"} {
		e.AddMethod(method, name, "()Z", classfile.Iconst0, classfile.Ireturn)
	}
	return e.Bytes()
}

// registerEvent is the first thing that the initialiser of a program's event class does.
func registerEvent(t *env.Thread, c *class.Class) {
	if c.Flags.Has(classfile.Abstract) || c.Hidden || !extends(c, programEvent) {
		return
	}
	mirror, annotation := t.Handle(c.Mirror()), env.Mirror{Class: t.Class("jdk/jfr/Registered")}
	const lookUp = "(Ljava/lang/Class;)Ljava/lang/annotation/Annotation;"
	registered := t.Handle(t.CallVirtual(mirror, "getAnnotation", lookUp, annotation).Ref())
	if registered.IsNull() || t.CallVirtual(registered, "value", "()Z").Bool() {
		t.CallStatic("jdk/jfr/FlightRecorder", "register", "(Ljava/lang/Class;)V", mirror)
	}
}
