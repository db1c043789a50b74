package jni

import "govm/runtime/env"

// maxLocalCapacity is the most local references that C may ask for at once. It may make more.
const maxLocalCapacity = 65536

func ensureLocalCapacity(_ *Env, a arguments) uint64 {
	if a.int(1) < 0 || a.int(1) > maxLocalCapacity {
		return failed
	}
	return ok
}

func pushLocalFrame(e *Env, a arguments) uint64 {
	result := ensureLocalCapacity(e, a)
	if result == ok {
		e.pushed = append(e.pushed, e.locals.push())
	}
	return result
}

func popLocalFrame(e *Env, a arguments) uint64 {
	result := e.Ref(a.object(1))
	e.popFrame()
	return uint64(e.Local(result))
}

func (e *Env) popFrame() {
	if last := len(e.pushed) - 1; last >= e.firstPushed {
		e.locals.pop(e.locals.base, e.pushed[last])
		e.pushed = e.pushed[:last]
	}
}

func newLocalRef(e *Env, a arguments) uint64 { return uint64(e.Local(e.Ref(a.object(1)))) }

func deleteLocalRef(_ *Env, a arguments) uint64 {
	a.object(1).delete()
	return 0
}

// delete ignores all but a local reference.
func (o Object) delete() {
	if o != 0 && o.kind() == localKind {
		*o.slot() = 0
	}
}

func newGlobalRef(e *Env, a arguments) uint64 { return uint64(NewGlobal(e.Ref(a.object(1)))) }

func deleteGlobalRef(_ *Env, a arguments) uint64 {
	DeleteGlobal(a.object(1))
	return 0
}

func newWeakGlobalRef(e *Env, a arguments) uint64 {
	return uint64(weaks.add(e.Ref(a.object(1)), weakKind))
}

func deleteWeakGlobalRef(_ *Env, a arguments) uint64 {
	weaks.remove(a.object(1), weakKind)
	return 0
}

func isSameObject(_ *Env, a arguments) uint64 { return truth(a.object(1).peek() == a.object(2).peek()) }

func getObjectRefType(e *Env, a arguments) uint64 {
	o := a.object(1)
	switch {
	case !e.IsValid(o):
		return 0
	case o.kind() == argumentKind:
		return uint64(localKind) + 1
	}
	return uint64(o.kind()) + 1
}

func monitorEnter(e *Env, a arguments) uint64 {
	t, object := e.Thread, e.nonNull(a.object(1))
	env.AnnounceIfBlocked(t, func(blocked func(wait func())) { t.EnterUnframed(object, blocked) })
	return ok
}

func monitorExit(e *Env, a arguments) uint64 {
	if !e.Thread.ExitUnframed(e.nonNull(a.object(1))) {
		e.Thread.Throw(env.IllegalMonitorState, "current thread is not owner")
	}
	return ok
}
