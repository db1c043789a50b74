package vm

import (
	"govm/gc/heap"
	"govm/runtime/class"
)

// This file has what the VM does differently for the libraries of JDK 17, 21 and 25. It goes by the fields and the
// descriptors that the library has, never by its version. Package native does the same for natives that moved.

// maxClassVersion is that of the library's own classes, and 0 while the first of them loads.
func (vm *VM) maxClassVersion() uint16 {
	if vm.known.object == nil {
		return 0
	}
	return vm.known.object.File.Major
}

// IsAtLeast goes by the version after all. It is for the texts of the JDK's C code, of which its classes give no sign.
func (vm *VM) IsAtLeast(release uint16) bool {
	const versionOfRelease0 = 44
	return vm.maxClassVersion() >= versionOfRelease0+release
}

// Since 21, a platform thread's priority, status and the like are in an object of their own.
const threadHolderClass = threadClass + "$FieldHolder"

var threadHolder = RefField{Class: threadClass, Name: "holder"}

// declaresFieldsOf reports whether c has the fields that JDK 17 has in the class named owner.
func declaresFieldsOf(c *class.Class, owner string) bool {
	return c.Name == owner || owner == threadClass && c.Name == threadHolderClass
}

// holderOf returns the object that has a java.lang.Thread's status, or null if its constructor has yet to make one.
func (t *Thread) holderOf(object heap.Ref) heap.Ref {
	if t.VM.Boot.Find(threadHolderClass) == nil {
		return object
	}
	return threadHolder.Get(t, object)
}

// newHolder returns what has the status of a java.lang.Thread while its constructor runs.
func (t *Thread) newHolder(object Handle) Handle {
	if class.Of(object.Ref()).FieldNamed(threadHolder.Name) == nil {
		return object
	}
	return t.Allocate(t.Class(threadHolderClass))
}

// newMainGroup uses the constructor that asks no security manager, in the releases that have one.
func (t *Thread) newMainGroup() Handle {
	const group, unchecked = "java/lang/ThreadGroup", "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
	if t.Class(group).Method("<init>", unchecked) != nil {
		return t.New(group, unchecked, Null, t.VM.known.systemGroup, t.NewString("main"))
	}
	return t.New(group, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", t.VM.known.systemGroup, t.NewString("main"))
}

// joinGroup adds t to its group. Since 21, groups ask the VM for their members.
func (t *Thread) joinGroup(group Handle) {
	if add := class.Of(group.Ref()).Method("add", "(Ljava/lang/Thread;)V"); add != nil {
		t.Call(add, group, t.Handle(t.Object))
	}
}

var (
	mirrorModifiers = Field[uint16]{Class: mirrorClass, Name: "modifiers"}
	mirrorPrimitive = Field[bool]{Class: mirrorClass, Name: "primitive"}
)

// describeInMirror fills the fields that have replaced natives of Class in 25.
func (vm *VM) describeInMirror(c *class.Class, mirror heap.Ref) {
	if vm.known.class.FieldNamed(mirrorPrimitive.Name) != nil {
		*mirrorModifiers.At(mirror), *mirrorPrimitive.At(mirror) = uint16(c.Modifiers()), c.Primitive != 0
	}
}

// prepareReflection initialises java.lang.invoke if reflection is built on it, as it is since 21.
func (t *Thread) prepareReflection() {
	if t.Class("jdk/internal/misc/VM").FieldNamed("javaLangInvokeInited") != nil {
		t.initializeAll("java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", methodHandleNatives)
	}
}

// linkerArguments returns the parameters and the arguments of linkCallSite or linkDynamicConstant, given what follows
// those parameters in its descriptor. Until 21 they include the constant's index.
func (t *Thread) linkerArguments(name, rest string, c *class.Class, index uint16) (parameters string, args []Arg) {
	const tail = anyObject + anyObject + anyObject + anyObject
	if t.Class(methodHandleNatives).Method(name, "("+anyObject+"I"+tail+rest) != nil {
		return anyObject + "I" + tail, append([]Arg{Mirror{c}, Int(index)}, t.bootstrap(c, index)...)
	}
	return anyObject + tail, append([]Arg{Mirror{c}}, t.bootstrap(c, index)...)
}

// mainKind returns what the library's launcher has found the main method to be.
func (t *Thread) mainKind() (isStatic, hasArguments bool) {
	const nonStatic, withoutArguments = 1, 2
	helper := t.Class(launcherHelper)
	if kind := helper.FieldNamed("mainType"); kind != nil {
		bits := t.GetField(kind, 0).Int()
		return bits&nonStatic == 0, bits&withoutArguments == 0
	}
	if static := helper.FieldNamed("isStaticMain"); static != nil {
		return t.GetField(static, 0).Bool(), !t.GetField(mustField(helper, "noArgMain"), 0).Bool()
	}
	return true, true
}
