package threads

import (
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/jni"
	"govm/runtime/jvmti"
)

const groupClass = "java/lang/ThreadGroup"

var (
	groupParent      = env.RefField{Class: groupClass, Name: "parent"}
	groupName        = env.RefField{Class: groupClass, Name: "name"}
	groupChildren    = env.RefField{Class: groupClass, Name: "groups"}
	groupMaxPriority = env.Field[int32]{Class: groupClass, Name: "maxPriority"}
	groupDaemon      = env.Field[bool]{Class: groupClass, Name: "daemon"}
)

func registerGroups(t *jvmti.Table) {
	t.Add(
		jvmti.InLivePhase(13, "GetTopThreadGroups", 0, func(c *jvmti.Call) {
			jvmti.Results(c, 1, []jni.Object{c.Local(t.VM.Known.SystemGroup)})
		}),
		jvmti.InLivePhase(14, "GetThreadGroupInfo", 0, getGroupInfo),
		jvmti.InLivePhase(15, "GetThreadGroupChildren", 0, getGroupChildren),
	)
}

func groupOf(c *jvmti.Call) env.Handle {
	group := c.Handle(1)
	jvmti.Require(c.Thread.IsInstance(group, groupClass), jvmti.ErrInvalidThreadGroup)
	return group
}

// groupInfo is jvmtiThreadGroupInfo.
type groupInfo struct {
	parent      jni.Object
	name        uintptr
	maxPriority int32
	isDaemon    bool
}

func getGroupInfo(c *jvmti.Call) {
	group := groupOf(c).Ref()
	*jvmti.Out[groupInfo](c, 2) = groupInfo{
		parent:      c.JNI.Local(groupParent.Get(c.Thread, group)),
		name:        newName(c, groupName.Get(c.Thread, group)),
		maxPriority: *groupMaxPriority.At(group),
		isDaemon:    *groupDaemon.At(group),
	}
}

func getGroupChildren(c *jvmti.Call) {
	group := groupOf(c)
	jvmti.Results(c, 2, platformThreads(c, func(t *env.Thread) bool {
		return threadGroup.Get(c.Thread, t.Holder) == group.Ref()
	}))
	jvmti.Results(c, 4, subgroups(c, group))
}

func subgroups(c *jvmti.Call, group env.Handle) (groups []jni.Object) {
	const lister, descriptor = "subgroupsAsArray", "()[L" + groupClass + ";"
	t := c.Thread
	array := groupChildren.Get(t, group.Ref())
	if m := class.Of(group.Ref()).FindMethod(lister, descriptor); m != nil { // since 19, which holds some weakly
		array = t.Call(m, group).Ref()
	}
	for i := 0; array != 0 && i < array.Length(); i++ {
		if child := t.Element(array, i); child != 0 {
			groups = append(groups, c.JNI.Local(child))
		}
	}
	return groups
}
