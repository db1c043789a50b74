package jni

import (
	"slices"
	"sync"

	"govm/runtime/cc"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/javathread"
)

// The versions of JNI that are named here.
const (
	version1 = 0x10001
	version8 = 0x10008
)

// From release 9 on, a version is the number of the release that brought it.
var (
	earlyVersions = [...]int{version1, 0x10002, 0x10004, 0x10006, version8}
	laterVersions = [...]int{9 << 16, 10 << 16, 19 << 16, 20 << 16, 21 << 16, 24 << 16}
)

func isSupported(version int) bool {
	return slices.Contains(earlyVersions[:], version) ||
		slices.Contains(laterVersions[:], version) && version>>16 <= theVM.Feature
}

func getVersion(*Env, arguments) (newest uint64) {
	for _, version := range laterVersions {
		if isSupported(version) {
			newest = uint64(version)
		}
	}
	return newest
}

// JavaVM returns the JavaVM pointer. C must be available.
func JavaVM() uintptr { return addressOf(&tables().javaVM) }

func getJavaVM(_ *Env, a arguments) uint64 {
	*at[uintptr](a.Pointer(1)) = JavaVM()
	return ok
}

const reservedInvocationSlots = 3

// invocationFunctions lists the functions of the JavaVM table, in the order of jni.h.
func invocationFunctions() []cc.Handler {
	return []cc.Handler{
		answering(func(arguments) uint64 { return failed }), // DestroyJavaVM is the launcher's to call
		answering(func(a arguments) uint64 { return attachCurrentThread(a, false) }),
		answering(detachCurrentThread),
		answering(getEnv),
		answering(func(a arguments) uint64 { return attachCurrentThread(a, true) }),
	}
}

func addInvocationShortcuts(functions []uintptr) {
	for i, shortcut := range [...]cc.Shortcut{1: quickAttach, 3: quickGetEnv, 4: quickAttach} {
		cc.AddShortcut(functions[i], shortcut)
	}
}

// invocationExports are the functions of the invocation interface that libjvm.so has.
func invocationExports() map[string]cc.Handler {
	return map[string]cc.Handler{
		"JNI_CreateJavaVM":      answering(func(arguments) uint64 { return alreadyExists }),
		"JNI_GetCreatedJavaVMs": answering(getCreatedJavaVMs),
		"JNI_GetDefaultJavaVMInitArgs": answering(func(a arguments) uint64 {
			if version := int(*at[int32](a.Pointer(0))); version == version1 || !isSupported(version) {
				return failed
			}
			return ok
		}),
	}
}

func answering(f func(a arguments) uint64) cc.Handler {
	return func(in *cc.Incoming) { in.Return(f(arguments{in})) }
}

func getCreatedJavaVMs(a arguments) uint64 {
	if a.int(1) > 0 {
		*at[uintptr](a.Pointer(0)) = JavaVM()
	}
	if a.Int[2] != 0 {
		*at[int32](a.Pointer(2)) = 1
	}
	return ok
}

// Interface answers GetEnv for the versions that are its own, with a pointer and a status.
type Interface func(version int32) (pointer uintptr, status int32, isOwn bool)

var interfaces struct {
	sync.Mutex
	all []Interface
}

// AddInterface lets GetEnv give an interface other than JNI. It is asked in C's safe region, or on no Java thread.
func AddInterface(i Interface) {
	interfaces.Lock()
	defer interfaces.Unlock()
	interfaces.all = append(interfaces.all, i)
}

func getEnv(a arguments) uint64 {
	result, version := at[uintptr](a.Pointer(1)), a.int(2)
	*result = 0
	e := Current()
	if e != nil && isSupported(version) {
		*result = e.Pointer()
		return ok
	}
	interfaces.Lock()
	others := interfaces.all
	interfaces.Unlock()
	for _, other := range others {
		if pointer, status, isOwn := other(int32(version)); isOwn {
			*result = pointer
			return uint64(status)
		}
	}
	if e == nil {
		return notAttached
	}
	return wrongVersion
}

// attachArguments is JavaVMAttachArgs.
type attachArguments struct {
	version int32
	name    uintptr
	group   Object
}

func attachCurrentThread(a arguments, daemon bool) uint64 {
	e := Current()
	if e == nil {
		var name string
		var group Object
		if given := at[attachArguments](a.Pointer(2)); given != nil && isSupported(int(given.version)) {
			name, group = classfile.Text(cc.GoString(given.name)), given.group
		}
		e = Attach(name, group, daemon)
	}
	*at[uintptr](a.Pointer(1)) = e.Pointer()
	if e == nil {
		return failed
	}
	return ok
}

// Attach makes the calling thread, which C started, a Java thread until it detaches or ends. The name and the group,
// a global reference, may be empty. The thread is left in a safe region. The result is nil after a failure.
func Attach(name string, group Object, daemon bool) *Env {
	if !theVM.ModulesUp.Load() {
		return nil
	}
	t, err := javathread.Attach(theVM, name, daemon, func(t *env.Thread) env.Handle {
		if Of(t).Ref(group) == 0 {
			return theVM.Known.MainGroup
		}
		return Of(t).Handle(group)
	})
	if err != nil {
		return nil
	}
	e := Of(t)
	e.attached = true
	t.Release(0)
	t.EnterSafe()
	return e
}

func detachCurrentThread(arguments) uint64 {
	e := Current()
	switch {
	case e == nil:
	case !e.attached || e.Thread.FP != e.Thread.Top():
		return failed
	default:
		e.detach()
	}
	return ok
}

func (e *Env) detach() {
	t := e.Thread
	t.LeaveSafe()
	exception := t.Handle(e.pending)
	e.pending = 0
	javathread.ReportUncaught(t, exception)
	javathread.Detach(t)
}

// threadEnds runs when a thread ends that is still attached. Many libraries detach in the destructor of a key of their
// own, so it lets those run first.
func threadEnds(pointer uintptr) {
	const roundsForOthers = 2
	e := at[Env](pointer)
	if !e.attached || e.Thread.FP != e.Thread.Top() {
		return
	}
	tables().current.Set(pointer)
	e.endings++
	if e.endings > roundsForOthers {
		e.detach()
	}
}
