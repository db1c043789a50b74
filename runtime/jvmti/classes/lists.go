package classes

import (
	"slices"

	"govm/runtime/class"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/loader"
)

func registerLists(t *jvmti.Table) {
	t.Add(
		jvmti.InLivePhase(78, "GetLoadedClasses", 0, func(c *jvmti.Call) { listClasses(c, 1, loader.Classes) }),
		jvmti.InLivePhase(79, "GetClassLoaderClasses", 0, getClassLoaderClasses),
	)
}

// listClasses gives the agent the classes that find returns in a pause, without the primitive types.
func listClasses(c *jvmti.Call, count int, find func() []*class.Class) {
	var mirrors []jni.Object
	c.Pause(func() {
		for _, k := range find() {
			if k.Primitive == 0 && k.Mirror() != 0 {
				mirrors = append(mirrors, c.LocalClass(k))
			}
		}
	})
	jvmti.Results(c, count, mirrors)
}

func getClassLoaderClasses(c *jvmti.Call) {
	l := loaderAt(c, 1)
	listClasses(c, 2, func() (all []*class.Class) {
		for _, k := range slices.Concat(initiatedBy(l), jvmti.VM().Known.Primitives[:]) {
			for ; k != nil; k = k.Array.Load() {
				all = append(all, k)
			}
		}
		return all
	})
}

// initiatedBy runs in a pause.
func initiatedBy(l *class.Loader) []*class.Class {
	if !l.IsBoot() {
		return l.Initiated()
	}
	return slices.DeleteFunc(loader.Classes(), func(k *class.Class) bool {
		return k.Loader != l || k.File == nil || k.Hidden
	})
}

// loaderAt returns the loader for an argument, where NULL stands for the boot loader.
func loaderAt(c *jvmti.Call, i int) *class.Loader {
	object := c.Handle(i)
	jvmti.Require(object.IsNull() || c.Thread.IsInstance(object, loader.LoaderClass), jvmti.ErrIllegalArgument)
	return loader.LoaderFor(c.Thread, object.Ref())
}
