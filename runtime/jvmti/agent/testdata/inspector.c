// An agent that walks the heap and watches the VM's work, for Inspected.java. Only tagged objects are printed, and a
// walk's lines are sorted, since its order is the VM's own.
#include <jvmti.h>
#include <jvmticmlr.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv *ti;

#define TI(function, ...) (*ti)->function(ti, __VA_ARGS__)
#define CHECK(function, ...) check(#function, TI(function, __VA_ARGS__))
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Inspected_##name(JNIEnv *jni, jclass self, ##__VA_ARGS__)

static void check(const char *function, jvmtiError error) {
	if (error) printf("%s: %d\n", function, error);
}

static char lines[200][100];
static int line_count;

static void note(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	if (line_count < 200) vsnprintf(lines[line_count++], sizeof lines[0], format, arguments);
	va_end(arguments);
}

static void print_notes(const char *title) {
	qsort(lines, line_count, sizeof lines[0], (int (*)(const void *, const void *))strcmp);
	printf("== %s\n", title);
	for (int i = 0; i < line_count; i++) puts(lines[i]);
	line_count = 0;
}

static long tag_of(jobject object) {
	jlong tag = 0;
	if (object) TI(GetTag, object, &tag);
	return tag;
}

// The heap.

static jint on_object(jlong class_tag, jlong size, jlong *tag, jint length, void *data) {
	note("object %ld of %ld, size %ld, length %d", *tag, class_tag, class_tag ? size : 0, length);
	return 0;
}

static jint on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
		jlong referrer_class, jlong size, jlong *tag, jlong *referrer, jint length, void *data) {
	if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && *tag < 10) {
		const jvmtiHeapReferenceInfoStackLocal *at = &info->stack_local;
		note("local %ld: thread %ld, depth %d, at %ld, slot %d", *tag, at->thread_tag, at->depth, at->location, at->slot);
	} else if (kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL || kind == JVMTI_HEAP_REFERENCE_THREAD) {
		note("root %ld of kind %d", *tag, kind);
	} else if (referrer && *referrer && *referrer < 30 && kind != JVMTI_HEAP_REFERENCE_CONSTANT_POOL) {
		note("%ld of %ld to %ld of %ld: kind %d, index %d, length %d, same %d", *referrer, referrer_class, *tag,
			class_tag, kind, info ? info->field.index : -1, length, tag == referrer);
	}
	return JVMTI_VISIT_OBJECTS;
}

static jint on_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag, jlong *tag,
		jvalue value, jvmtiPrimitiveType type, void *data) {
	double number = type == 'D' ? value.d : type == 'F' ? value.f : type == 'J' ? value.j : type == 'I' ? value.i : value.b;
	if (class_tag || *tag == 20) note("field %d of %ld: kind %d, %c %g", info->field.index, *tag, kind, type, number);
	return 0;
}

static jint on_array(jlong class_tag, jlong size, jlong *tag, jint count, jvmtiPrimitiveType type, const void *elements,
		void *data) {
	note("array %ld: size %ld, %d of %c, ending in %d", *tag, size, count, type, ((const jint *)elements)[count - 1]);
	return 0;
}

static jint on_text(jlong class_tag, jlong size, jlong *tag, const jchar *chars, jint length, void *data) {
	note("text %ld: %d chars, ending in %d", *tag, length, chars[length - 1]);
	return 0;
}

static jint count_and_abort(jlong class_tag, jlong size, jlong *tag, jint length, void *count) {
	++*(int *)count;
	return JVMTI_VISIT_ABORT;
}

static jint go_no_further(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
		jlong referrer_class, jlong size, jlong *tag, jlong *referrer, jint length, void *data) {
	note("%ld to %ld", *referrer, *tag);
	return 0;
}

static jvmtiIterationControl on_old_object(jlong class_tag, jlong size, jlong *tag, void *new_tag) {
	note("object %ld of %ld", *tag, class_tag);
	if (new_tag) *tag = (jlong)new_tag;
	return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl on_old_root(jvmtiHeapRootKind kind, jlong class_tag, jlong size, jlong *tag, void *data) {
	if (*tag && (kind == JVMTI_HEAP_ROOT_JNI_GLOBAL || kind == JVMTI_HEAP_ROOT_THREAD)) note("root %ld: %d", *tag, kind);
	return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl on_old_local(jvmtiHeapRootKind kind, jlong class_tag, jlong size, jlong *tag,
		jlong thread_tag, jint depth, jmethodID method, jint slot, void *data) {
	if (*tag == 1 && kind == JVMTI_HEAP_ROOT_STACK_LOCAL) note("local: %ld, depth %d, slot %d", thread_tag, depth, slot);
	return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl on_old_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size, jlong *tag,
		jlong referrer, jint index, void *data) {
	if (*tag && referrer) note("%ld to %ld: kind %d, index %d", referrer, *tag, kind, index);
	return kind == JVMTI_REFERENCE_CLASS ? JVMTI_ITERATION_IGNORE : JVMTI_ITERATION_CONTINUE;
}

NATIVE(void, tag, jobject object, jlong tag) { CHECK(SetTag, object, tag); }
NATIVE(void, hold, jobject object) { (*jni)->NewGlobalRef(jni, object); }

NATIVE(void, walk, jobject first, jclass base, jclass leaf) {
	jvmtiHeapCallbacks all = {on_object, on_reference, on_field, on_array, on_text};
	CHECK(FollowReferences, JVMTI_HEAP_FILTER_UNTAGGED, NULL, NULL, &all, NULL);
	print_notes("from the roots");
	CHECK(FollowReferences, 0, NULL, first, &(jvmtiHeapCallbacks){NULL, go_no_further}, NULL);
	print_notes("one step");
	CHECK(IterateThroughHeap, JVMTI_HEAP_FILTER_UNTAGGED, NULL, &all, NULL);
	print_notes("tagged");
	CHECK(IterateThroughHeap, JVMTI_HEAP_FILTER_TAGGED | JVMTI_HEAP_FILTER_CLASS_UNTAGGED, NULL, &all, NULL);
	print_notes("untagged, of a tagged class");
	CHECK(IterateThroughHeap, 0, base, &(jvmtiHeapCallbacks){on_object}, NULL);
	print_notes("of one class");
	int count = 0;
	CHECK(IterateThroughHeap, 0, NULL, &(jvmtiHeapCallbacks){count_and_abort}, &count);
	printf("aborted after %d\n", count);

	CHECK(IterateOverReachableObjects, on_old_root, on_old_local, NULL, NULL);
	CHECK(IterateOverObjectsReachableFromObject, first, on_old_reference, NULL);
	print_notes("references in 1.0");
	CHECK(IterateOverInstancesOfClass, base, JVMTI_HEAP_OBJECT_UNTAGGED, on_old_object, (void *)9);
	CHECK(IterateOverHeap, JVMTI_HEAP_OBJECT_TAGGED, on_old_object, NULL);
	print_notes("objects in 1.0");

	CHECK(FollowReferences, 0, NULL, NULL, NULL, NULL);
	CHECK(IterateOverHeap, JVMTI_HEAP_OBJECT_EITHER, NULL, NULL);
	CHECK(IterateOverObjectsReachableFromObject, NULL, on_old_reference, NULL);
}

// Collections.

static atomic_int started, finished;

static void on_start(jvmtiEnv *env) { started++; }
static void on_finish(jvmtiEnv *env) { finished++; }

NATIVE(void, collect) {
	int before = finished;
	check("ForceGarbageCollection", (*ti)->ForceGarbageCollection(ti));
	printf("collected %d, begun first %d\n", finished > before, finished <= started);
}

// Monitors and allocation. These callbacks call Java, which may collect.

static jclass program;

static void tell(JNIEnv *jni, const char *what, jobject object, jlong number) {
	jmethodID told = (*jni)->GetStaticMethodID(jni, program, "told", "(Ljava/lang/String;Ljava/lang/Object;J)V");
	(*jni)->CallStaticVoidMethod(jni, program, told, (*jni)->NewStringUTF(jni, what), object, number);
}

static void on_monitor(JNIEnv *jni, const char *what, jobject object, jlong number) {
	if (tag_of(object)) tell(jni, what, object, number);
}

static void on_enter(jvmtiEnv *env, JNIEnv *jni, jthread t, jobject o) { on_monitor(jni, "enter", o, 0); }
static void on_entered(jvmtiEnv *env, JNIEnv *jni, jthread t, jobject o) { on_monitor(jni, "entered", o, 0); }
static void on_wait(jvmtiEnv *env, JNIEnv *jni, jthread t, jobject o, jlong ms) { on_monitor(jni, "wait", o, ms); }
static void on_waited(jvmtiEnv *env, JNIEnv *jni, jthread t, jobject o, jboolean late) { on_monitor(jni, "waited", o, late); }

static void on_made(jvmtiEnv *env, JNIEnv *jni, jthread t, jobject object, jclass c, jlong size) {
	if (tag_of(c)) tell(jni, "made", object, size);
}

static void on_sampled(jvmtiEnv *env, JNIEnv *jni, jthread t, jobject object, jclass c, jlong size) {
	if (tag_of(c)) tell(jni, "sampled", object, size);
}

NATIVE(void, listen, jint event, jboolean enabled) {
	if (!program) program = (*jni)->NewGlobalRef(jni, self);
	CHECK(SetEventNotificationMode, enabled ? JVMTI_ENABLE : JVMTI_DISABLE, event, NULL);
}

NATIVE(void, sampleEvery, jint bytes) { CHECK(SetHeapSamplingInterval, bytes); }

NATIVE(void, enterFromC, jobject object) {
	(*jni)->MonitorEnter(jni, object);
	(*jni)->MonitorExit(jni, object);
}

// Code.

static atomic_int sound_loads, stubs;

// The code of a class that is to be unloaded. There are -1 unloads until it has been compiled.
static atomic_int unloads = -1;
static jmethodID transient_method;
static const void *transient_code;

static void on_load(jvmtiEnv *env, jmethodID method, jint size, const void *code, jint length,
		const jvmtiAddrLocationMap *map, const void *info) {
	char *name;
	jclass owner;
	if (!transient_code && !TI(GetMethodDeclaringClass, method, &owner) && !TI(GetClassSignature, owner, &name, NULL) &&
			strstr(name, "$Transient")) {
		transient_method = method;
		transient_code = code;
		unloads = 0;
	}
	if (TI(GetMethodName, method, &name, NULL, NULL) || strcmp(name, "hot")) return;
	const jvmtiCompiledMethodLoadInlineRecord *record = info;
	int sound = size > 0 && record->header.kind == JVMTI_CMLR_INLINE_INFO, inlines = 0;
	for (int i = 0; i < length; i++) sound &= map[i].start_address >= code && map[i].start_address <= code + size;
	for (int i = 0; i < record->numpcs; i++) {
		const PCStackInfo *at = &record->pcinfo[i];
		sound &= at->methods[at->numstackframes - 1] == method;
		inlines |= at->numstackframes > 1;
	}
	sound_loads += sound && inlines;
}

static void on_unload(jvmtiEnv *env, jmethodID method, const void *code) {
	unloads += method == transient_method && code == transient_code;
}

static void on_stub(jvmtiEnv *env, const char *name, const void *code, jint size) {
	stubs += *name && size > 0 && *(volatile const char *)code < 256;
}

NATIVE(jint, loads) { return sound_loads; }
NATIVE(jint, unloads) { return unloads; }

NATIVE(void, generate) {
	int loads = sound_loads, stubs_before = stubs;
	CHECK(GenerateEvents, JVMTI_EVENT_COMPILED_METHOD_LOAD);
	CHECK(GenerateEvents, JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
	CHECK(GenerateEvents, JVMTI_EVENT_VM_INIT);
	printf("stubs %d, again %d; code again %d\n", stubs_before > 0, stubs > stubs_before, sound_loads > loads);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
	setvbuf(stdout, NULL, _IOLBF, 0);
	(*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION);
	union {
		jvmtiCapabilities set;
		unsigned long word;
	} potential = {0};
	CHECK(GetPotentialCapabilities, &potential.set);
	printf("capabilities %lx\n", potential.word);
	jvmtiCapabilities wanted = {
		.can_tag_objects = 1, .can_generate_garbage_collection_events = 1, .can_generate_monitor_events = 1,
		.can_generate_vm_object_alloc_events = 1, .can_generate_sampled_object_alloc_events = 1,
		.can_generate_compiled_method_load_events = 1,
	};
	CHECK(AddCapabilities, &wanted);
	jvmtiEventCallbacks callbacks = {
		.GarbageCollectionStart = on_start, .GarbageCollectionFinish = on_finish, .MonitorContendedEnter = on_enter,
		.MonitorContendedEntered = on_entered, .MonitorWait = on_wait, .MonitorWaited = on_waited,
		.VMObjectAlloc = on_made, .SampledObjectAlloc = on_sampled, .CompiledMethodLoad = on_load,
		.CompiledMethodUnload = on_unload, .DynamicCodeGenerated = on_stub,
	};
	CHECK(SetEventCallbacks, &callbacks, sizeof callbacks);
	jvmtiEvent events[] = {JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH,
		JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_EVENT_COMPILED_METHOD_UNLOAD, JVMTI_EVENT_DYNAMIC_CODE_GENERATED};
	for (int i = 0; i < 5; i++) CHECK(SetEventNotificationMode, JVMTI_ENABLE, events[i], NULL);
	return JNI_OK;
}
