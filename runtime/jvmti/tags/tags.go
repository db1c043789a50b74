// Package tags has JVMTI's object tags, and the event that tells of a tagged object's death. The functions that walk
// the heap use [Of].
package tags

import (
	"slices"

	"govm/gc"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
	"govm/runtime/thread"
)

// Register adds the family. It comes before whatever ends the live phase, so that the last deaths are still reported.
func Register(t *jvmti.Table) {
	const needs, started = jvmti.CanTagObjects, jvmti.Start | jvmti.Live
	t.Offer(needs | jvmti.CanGenerateObjectFreeEvents)
	t.Add(
		jvmti.Function{Index: 106, Name: "GetTag", Needs: needs, Phases: started, Run: getTag},
		jvmti.Function{Index: 107, Name: "SetTag", Needs: needs, Phases: started, Run: setTag},
		jvmti.Function{Index: 114, Name: "GetObjectsWithTags", Needs: needs, Phases: jvmti.Live, Run: getTagged},
	)
	t.VM.Events.Exiting.Subscribe(func(base *thread.Thread) { ReportFreed(env.ThreadOf(&base.Mutator)) })
}

func getTag(c *jvmti.Call) { *jvmti.Out[int64](c, 2) = Of(c.Env).Get(c.Object(1).Ref()) }

func setTag(c *jvmti.Call) { Of(c.Env).Set(c.Thread, c.Object(1).Ref(), c.Long(2)) }

func getTagged(c *jvmti.Call) {
	wanted := slices.Sorted(slices.Values(jvmti.List[int64](c, 1, 2)))
	count := jvmti.Out[int32](c, 3)
	jvmti.Require(!slices.Contains(wanted, 0), jvmti.ErrIllegalArgument)
	objectsOut, tagsOut := jvmti.Optional[uintptr](c, 4), jvmti.Optional[uintptr](c, 5)
	var objects []jni.Object
	var tags []int64
	for object, tag := range Of(c.Env).All {
		if _, isWanted := slices.BinarySearch(wanted, tag); !isWanted {
			continue
		}
		tags = append(tags, tag)
		if objectsOut != nil {
			c.Thread.KeepAlive(object)
			objects = append(objects, c.JNI.Local(object))
		}
	}
	*count = int32(len(tags))
	if objectsOut != nil {
		*objectsOut = jvmti.NewArray(c, objects)
	}
	if tagsOut != nil {
		*tagsOut = jvmti.NewArray(c, tags)
	}
}

func visitWeakRoots(visit gc.RootVisitor) {
	for _, e := range jvmti.Environments() {
		table := Of(e)
		table.visit(visit, e.ListensAnywhere(jvmti.ObjectFree))
		if len(table.freed) != 0 {
			jvmti.Later(ReportFreed)
		}
	}
}

// ReportFreed sends the ObjectFree events that are due, from the running thread t. It may reach a safepoint.
func ReportFreed(t *env.Thread) {
	for e := range jvmti.Listeners(jvmti.ObjectFree, 0) {
		freed := Of(e).takeFreed()
		jni.Of(t) // for the agent's GetEnv
		t.Blocked(func() {
			for _, tag := range freed {
				e.SendBare(jvmti.ObjectFree, uintptr(tag))
			}
		})
	}
}
