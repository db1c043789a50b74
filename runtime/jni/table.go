package jni

import (
	"slices"
	"sync"

	"govm/runtime/cc"
)

// The results of the functions that return a status.
const (
	ok            = 0
	failed        = 1<<32 - 1
	notAttached   = 1<<32 - 2
	wrongVersion  = 1<<32 - 3
	alreadyExists = 1<<32 - 5
)

// arguments are those of a function of the interface. The first is the JNIEnv.
type arguments struct{ *cc.Incoming }

func (a arguments) object(i int) Object { return Object(a.Int[i]) }
func (a arguments) int(i int) int       { return int(int32(a.Int[i])) }
func (a arguments) text(i int) string   { return cc.GoString(a.Pointer(i)) }

// setFlag stores a jboolean where an argument points, unless that is NULL.
func (a arguments) setFlag(i int, value bool) {
	if a.Int[i] != 0 {
		*at[bool](a.Pointer(i)) = value
	}
}

type body func(e *Env, a arguments) uint64

// row describes a function of the JNIEnv table.
type row struct {
	name string
	run  body
	// parameters has a letter for each argument after the JNIEnv that -Xcheck:jni looks at. See checkArgument.
	parameters string
	traits     traits
	// letter is the Java type that the function is for, if it is one of a family.
	letter byte
	// calls is the shortcut of a function that calls Java.
	calls cc.Shortcut
}

type traits uint8

const (
	// status functions return -1, and not 0, when they throw.
	status traits = 1 << iota
	// heapless functions run in the safe region.
	heapless
	// tolerant functions may be called with an exception pending.
	tolerant
	// critical functions may be called in a critical section.
	critical
	// callsJava functions must be followed by a check for an exception, and checksException functions are one.
	callsJava
	checksException
)

func plain(name, parameters string, run body, traits traits) row {
	return row{name: name, parameters: parameters, run: run, traits: traits}
}

// The types of the families of functions, in the table's order.
const (
	primitiveTypes = "ZBCSIJFD"
	valueTypes     = "L" + primitiveTypes
)

func typeName(letter byte) string {
	names := [...]string{"Object", "Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double", "Void"}
	return names[slices.Index([]byte(valueTypes+"V"), letter)]
}

// family returns a row for each type.
func family(prefix, types, suffix, parameters string, bodyFor func(letter byte) body, traits traits) (rows []row) {
	for _, letter := range []byte(types) {
		rows = append(rows, row{prefix + typeName(letter) + suffix, bodyFor(letter), parameters, traits, letter, nil})
	}
	return rows
}

// reservedSlots is how many words of the JNIEnv table come before its functions.
const reservedSlots = 4

// rows lists the functions in the order of jni.h.
func rows() []row {
	return slices.Concat(
		[]row{
			plain("GetVersion", "", getVersion, heapless),
			plain("DefineClass", "-O", defineClass, 0),
			plain("FindClass", "", findClass, 0),
			plain("FromReflectedMethod", "o", fromReflectedMethod, 0),
			plain("FromReflectedField", "o", fromReflectedField, 0),
			plain("ToReflectedMethod", "cm", toReflectedMethod, 0),
			plain("GetSuperclass", "c", getSuperclass, 0),
			plain("IsAssignableFrom", "cc", isAssignableFrom, 0),
			plain("ToReflectedField", "c", toReflectedField, 0),
			plain("Throw", "t", throw, status),
			plain("ThrowNew", "T", throwNew, status),
			plain("ExceptionOccurred", "", exceptionOccurred, tolerant|checksException),
			plain("ExceptionDescribe", "", exceptionDescribe, tolerant|checksException),
			plain("ExceptionClear", "", exceptionClear, tolerant|checksException),
			plain("FatalError", "", fatalError, tolerant),
			plain("PushLocalFrame", "", pushLocalFrame, tolerant|status),
			plain("PopLocalFrame", "O", popLocalFrame, tolerant),
			plain("NewGlobalRef", "O", newGlobalRef, 0),
			plain("DeleteGlobalRef", "g", deleteGlobalRef, tolerant),
			plain("DeleteLocalRef", "l", deleteLocalRef, tolerant),
			plain("IsSameObject", "OO", isSameObject, tolerant),
			plain("NewLocalRef", "O", newLocalRef, 0),
			plain("EnsureLocalCapacity", "", ensureLocalCapacity, heapless),
			plain("AllocObject", "c", allocObject, 0),
		},
		callForms("NewObject", "cm", construct, 'L'),
		[]row{
			plain("GetObjectClass", "o", getObjectClass, 0),
			plain("IsInstanceOf", "Oc", isInstanceOf, 0),
			plain("GetMethodID", "c", getMethodID(false), 0),
		},
		callFamily("Call", "oi", virtual),
		callFamily("CallNonvirtual", "oci", nonvirtual),
		[]row{plain("GetFieldID", "c", getFieldID(false), 0)},
		family("Get", valueTypes, "Field", "of", getField, 0),
		family("Set", valueTypes, "Field", "ofv", setField, 0),
		[]row{plain("GetStaticMethodID", "c", getMethodID(true), 0)},
		callFamily("CallStatic", "cI", static),
		[]row{plain("GetStaticFieldID", "c", getFieldID(true), 0)},
		family("GetStatic", valueTypes, "Field", "cF", getField, 0),
		family("SetStatic", valueTypes, "Field", "cFv", setField, 0),
		stringAndArrayRows(),
		laterRows(),
	)
}

func stringAndArrayRows() []row {
	return slices.Concat(
		[]row{
			plain("NewString", "", newString, 0),
			plain("GetStringLength", "s", getStringLength, 0),
			plain("GetStringChars", "s", getStringChars, 0),
			plain("ReleaseStringChars", "s", releaseString, tolerant|heapless),
			plain("NewStringUTF", "", newStringUTF, 0),
			plain("GetStringUTFLength", "s", getStringUTFLength, 0),
			plain("GetStringUTFChars", "s", getStringUTFChars, 0),
			plain("ReleaseStringUTFChars", "s", releaseString, tolerant|heapless),
			plain("GetArrayLength", "a", getArrayLength, 0),
			plain("NewObjectArray", "-cO", newObjectArray, 0),
			{"GetObjectArrayElement", getObjectArrayElement, "a", 0, 'L', nil},
			{"SetObjectArrayElement", setObjectArrayElement, "a-O", 0, 'L', nil},
		},
		family("New", primitiveTypes, "Array", "", newArray, 0),
		family("Get", primitiveTypes, "ArrayElements", "a", forAll(getElements), 0),
		family("Release", primitiveTypes, "ArrayElements", "a", forAll(releaseElements), tolerant),
		family("Get", primitiveTypes, "ArrayRegion", "a", forAll(getRegion), 0),
		family("Set", primitiveTypes, "ArrayRegion", "a", forAll(setRegion), 0),
	)
}

func laterRows() []row {
	return []row{
		plain("RegisterNatives", "c", registerNatives, status),
		plain("UnregisterNatives", "c", unregisterNatives, status),
		plain("MonitorEnter", "O", monitorEnter, status),
		plain("MonitorExit", "O", monitorExit, status|tolerant),
		plain("GetJavaVM", "", getJavaVM, heapless),
		plain("GetStringRegion", "s", getStringRegion, 0),
		plain("GetStringUTFRegion", "s", getStringUTFRegion, 0),
		plain("GetPrimitiveArrayCritical", "p", getArrayCritical, critical),
		plain("ReleasePrimitiveArrayCritical", "p", releaseArrayCritical, critical|tolerant|heapless),
		plain("GetStringCritical", "s", getStringChars, critical),
		plain("ReleaseStringCritical", "s", releaseString, critical|tolerant|heapless),
		plain("NewWeakGlobalRef", "O", newWeakGlobalRef, 0),
		plain("DeleteWeakGlobalRef", "w", deleteWeakGlobalRef, tolerant),
		plain("ExceptionCheck", "", exceptionCheck, tolerant|heapless|checksException),
		{name: "NewDirectByteBuffer", run: newDirectByteBuffer, calls: quickNewBuffer},
		plain("GetDirectBufferAddress", "O", getDirectBufferAddress, 0),
		plain("GetDirectBufferCapacity", "O", getDirectBufferCapacity, 0),
		plain("GetObjectRefType", "", getObjectRefType, 0),
		plain("GetModule", "O", getModule, 0),
		plain("IsVirtualThread", "O", isVirtualThread, 0),
		plain("GetStringUTFLengthAsLong", "s", getStringUTFLengthAsLong, 0),
	}
}

func forAll(run body) func(byte) body { return func(byte) body { return run } }

// function returns what C calls.
func (r *row) function(bodies map[string]quickBody) uintptr {
	if theVM.CheckJNI {
		return must(cc.NewCallback(r.checkedHandler()))
	}
	function := must(cc.NewCallback(r.handler()))
	cc.AddShortcut(function, r.shortcut(bodies))
	return function
}

func (r *row) handler() cc.Handler {
	run := r.run
	if r.traits&heapless != 0 {
		return func(in *cc.Incoming) { in.Return(run(at[Env](in.Pointer(0)), arguments{in})) }
	}
	return func(in *cc.Incoming) {
		e := at[Env](in.Pointer(0))
		if e.direct.java.isUnfinished {
			e.finishJava(in)
			return
		}
		returned := e.Enter(func() {
			unreported := &e.Thread.Unreported
			mark := unreported.Mark()
			in.Return(run(e, arguments{in}))
			if unreported.HasSince(mark) {
				unreported.ReportOwn(e.Thread, mark)
			}
		})
		if !returned && r.traits&status != 0 {
			in.Return(failed)
		}
	}
}

// functionTables are what JNIEnv and JavaVM point to.
type functionTables struct {
	env [236]uintptr
	vm  [8]uintptr
	// javaVM points to vm.
	javaVM uintptr
	// current has each thread's Env.
	current cc.Key
	// direct is runDirectly as a C function.
	direct uintptr
}

var built struct {
	once sync.Once
	functionTables
}

// tables builds the tables when they are first needed.
func tables() *functionTables {
	built.once.Do(func() {
		bodies := quickBodies()
		for i, r := range rows() {
			built.env[reservedSlots+i] = r.function(bodies)
		}
		for i, handler := range invocationFunctions() {
			built.vm[reservedInvocationSlots+i] = must(cc.NewCallback(handler))
		}
		addInvocationShortcuts(built.vm[reservedInvocationSlots:])
		built.direct = must(cc.NewCallback(func(*cc.Incoming) {}))
		cc.AddShortcut(built.direct, runDirectly)
		built.javaVM = addressOf(&built.vm)
		built.current = must(cc.NewKey(threadEnds))
	})
	return &built.functionTables
}

// Functions returns the table that each JNIEnv points to, as long as it is in the JDK's release. Agents may change it.
func Functions() []uintptr {
	all := tables().env[:]
	switch {
	case theVM.Feature < 21:
		return all[:len(all)-2]
	case theVM.Feature < 24:
		return all[:len(all)-1]
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		cc.Abort("cannot set up JNI: " + err.Error())
	}
	return value
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
