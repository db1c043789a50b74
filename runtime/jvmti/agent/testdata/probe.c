// An agent that prints what JVMTI tells it, for Probed.java.
#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv *ti;
static jrawMonitorID lock;
static int waiting, signalled;

#define TI(function, ...) (*ti)->function(ti, __VA_ARGS__)
#define SHOW(function, ...) printf(#function ": %d\n", TI(function, __VA_ARGS__))

static const char *text(const char *s) { return s ? s : "-"; }

static int phase(void) {
	jvmtiPhase now;
	TI(GetPhase, &now);
	return now;
}

static unsigned checksum(const unsigned char *bytes, int length) {
	unsigned sum = 0;
	while (length-- > 0) sum = sum * 31 + *bytes++;
	return sum;
}

static void started(jvmtiEnv *env, JNIEnv *jni) { printf("start in phase %d\n", phase()); }
static void initialized(jvmtiEnv *env, JNIEnv *jni, jthread t) { printf("init in phase %d\n", phase()); }
static void dying(jvmtiEnv *env, JNIEnv *jni) { printf("death in phase %d\n", phase()); }

static void thread_event(JNIEnv *jni, jthread t, const char *what) {
	if (phase() != JVMTI_PHASE_LIVE) return;
	jmethodID get = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, t), "getName", "()Ljava/lang/String;");
	const char *name = (*jni)->GetStringUTFChars(jni, (*jni)->CallObjectMethod(jni, t, get), NULL);
	void *stored;
	TI(GetThreadLocalStorage, t, &stored);
	if (!strcmp(name, "main") || strstr(name, "probed")) printf("%s %s, with %s\n", name, what, text(stored));
	TI(SetThreadLocalStorage, NULL, "a note");
}

static void thread_started(jvmtiEnv *env, JNIEnv *jni, jthread t) { thread_event(jni, t, "starts"); }
static void thread_ended(jvmtiEnv *env, JNIEnv *jni, jthread t) { thread_event(jni, t, "ends"); }

static void class_event(jclass c, const char *what) {
	char *name;
	jint status;
	TI(GetClassSignature, c, &name, NULL);
	TI(GetClassStatus, c, &status);
	if (strstr(name, "Probed") && !strstr(name, "Lambda")) printf("%s %s, status %d\n", what, name, status);
	TI(Deallocate, (unsigned char *)name);
}

static void loaded(jvmtiEnv *env, JNIEnv *jni, jthread t, jclass c) { class_event(c, "load"); }
static void prepared(jvmtiEnv *env, JNIEnv *jni, jthread t, jclass c) { class_event(c, "prepare"); }

static void hook(jvmtiEnv *env, JNIEnv *jni, jclass old, jobject loader, const char *name, jobject domain,
		jint length, const unsigned char *bytes, jint *new_length, unsigned char **new_bytes) {
	if (name && (strstr(name, "Probed") || !strcmp(name, "java/lang/Object") || !strcmp(name, "java/util/jar/JarFile")))
		printf("hook %s in phase %d: %d %d %d %u\n", name, phase(), !!jni, !!loader, !!domain, checksum(bytes, length));
}

static void bound(jvmtiEnv *env, JNIEnv *jni, jthread t, jmethodID m, void *address, void **new_address);
JNIEXPORT void Java_Probed_signal(JNIEnv *jni, jclass self);

static void exhausted(jvmtiEnv *env, JNIEnv *jni, jint flags, const void *reserved, const char *description) {
	printf("exhausted %d: %s\n", flags, description);
}

static void dump(jvmtiEnv *env) { printf("dump\n"); }

static void unloaded(jvmtiEnv *env, JNIEnv *jni, const char *name) {
	if (!strcmp(name, "ProbedIdle")) Java_Probed_signal(jni, NULL);
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
	setvbuf(stdout, NULL, _IONBF, 0);
	if (options && !strcmp(options, "fail")) return 1;
	(*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_11);
	int early = options && !strcmp(options, "early");
	jvmtiCapabilities wanted = {
		.can_get_bytecodes = 1, .can_get_synthetic_attribute = 1, .can_get_source_file_name = 1,
		.can_get_line_numbers = 1, .can_get_source_debug_extension = 1, .can_maintain_original_method_order = 1,
		.can_generate_all_class_hook_events = 1, .can_set_native_method_prefix = 1, .can_get_constant_pool = 1,
		.can_get_current_thread_cpu_time = 1, .can_generate_resource_exhaustion_heap_events = 1,
		.can_generate_native_method_bind_events = 1, .can_access_local_variables = 1,
		.can_generate_early_vmstart = early, .can_generate_early_class_hook_events = early,
	};
	SHOW(AddCapabilities, &wanted);
	jvmtiEventCallbacks callbacks = {
		.VMStart = started, .VMInit = initialized, .VMDeath = dying, .ThreadStart = thread_started,
		.ThreadEnd = thread_ended, .ClassLoad = loaded, .ClassPrepare = prepared, .ClassFileLoadHook = hook,
		.ResourceExhausted = exhausted, .NativeMethodBind = bound, .DataDumpRequest = dump,
	};
	TI(SetEventCallbacks, &callbacks, sizeof callbacks);
	for (int event = JVMTI_EVENT_VM_INIT; event <= JVMTI_EVENT_VM_START; event++)
		TI(SetEventNotificationMode, JVMTI_ENABLE, event, NULL);
	TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_RESOURCE_EXHAUSTED, NULL);
	TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL);
	TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_DATA_DUMP_REQUEST, NULL);
	jint count;
	jvmtiExtensionEventInfo *events;
	TI(GetExtensionEvents, &count, &events);
	for (; count-- > 0; events++)
		if (strstr(events->id, "ClassUnload")) {
			SHOW(SetExtensionEventCallback, events->extension_event_index, (jvmtiExtensionEvent)unloaded);
			TI(SetEventNotificationMode, JVMTI_ENABLE, events->extension_event_index, NULL); // later releases need it
		}

	char *value;
	TI(GetSystemProperty, "probe.mood", &value);
	printf("load in phase %d, %s and %s\n", phase(), text(options), value);
	SHOW(SetSystemProperty, "probe.mood", "changed");
	SHOW(SetSystemProperty, "java.vm.name", "other");
	SHOW(GetSystemProperty, "missing", &value);
	SHOW(SetNativeMethodPrefix, "wrapped$");
	TI(CreateRawMonitor, "lock", &lock);
	SHOW(RawMonitorEnter, lock);
	return 0;
}

JNIEXPORT jint Agent_OnAttach(JavaVM *vm, char *options, void *reserved) {
	printf("attach in phase %d with %s\n", phase(), options);
	JNIEnv *jni;
	(*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_1_8);
	(*jni)->FindClass(jni, "Missing"); // only the result counts
	return atoi(options);
}

JNIEXPORT void Agent_OnUnload(JavaVM *vm) { printf("unload in phase %d\n", phase()); }

static void describe_method(jmethodID m) {
	char *name, *descriptor, *generic;
	jint modifiers, locals = 0, arguments = 0, count = 0;
	jboolean synthetic, native, obsolete;
	jlocation first = 0, last = 0;
	TI(GetMethodName, m, &name, &descriptor, &generic);
	TI(GetMethodModifiers, m, &modifiers);
	TI(IsMethodSynthetic, m, &synthetic);
	TI(IsMethodNative, m, &native);
	TI(IsMethodObsolete, m, &obsolete);
	printf("  %s%s %s %x %d%d%d", name, descriptor, text(generic), modifiers, synthetic, native, obsolete);
	int error = TI(GetMaxLocals, m, &locals);
	TI(GetArgumentsSize, m, &arguments);
	TI(GetMethodLocation, m, &first, &last);
	unsigned char *code = NULL;
	TI(GetBytecodes, m, &count, &code);
	printf(" [%d] %d %d %ld-%ld %d bytes\n   ", error, locals, arguments, (long)first, (long)last, count);
	jvmtiLineNumberEntry *lines;
	error = TI(GetLineNumberTable, m, &count, &lines);
	for (int i = 0; !error && i < count; i++) printf(" %ld:%d", (long)lines[i].start_location, lines[i].line_number);
	printf(" [%d]", error);
	jvmtiLocalVariableEntry *v;
	error = TI(GetLocalVariableTable, m, &count, &v);
	for (; !error && count-- > 0; v++)
		printf(" %s %s %s %d@%ld+%d", v->name, v->signature, text(v->generic_signature), v->slot,
			(long)v->start_location, v->length);
	printf(" [%d]\n", error);
}

static void describe_members(JNIEnv *jni, jclass c) {
	jint count, modifiers;
	jfieldID *fields;
	int error = TI(GetClassFields, c, &count, &fields);
	for (int i = 0; !error && i < count; i++) {
		char *name, *descriptor, *generic;
		jclass owner;
		TI(GetFieldName, c, fields[i], &name, &descriptor, &generic);
		TI(GetFieldModifiers, c, fields[i], &modifiers);
		TI(GetFieldDeclaringClass, c, fields[i], &owner);
		modifiers &= 0xFF; // HotSpot adds bits of its own
		printf("  %s %s %s %x %d\n", name, descriptor, text(generic), modifiers, (*jni)->IsSameObject(jni, c, owner));
	}
	jmethodID *methods;
	error = TI(GetClassMethods, c, &count, &methods);
	for (int i = 0; !error && i < count; i++) describe_method(methods[i]);
	jclass *interfaces;
	error = TI(GetImplementedInterfaces, c, &count, &interfaces);
	printf("  [%d] %d interfaces\n", error, error ? 0 : count);
}

JNIEXPORT void Java_Probed_describe(JNIEnv *jni, jclass self, jclass c, jboolean with_members) {
	char *name, *generic, *source = NULL, *extension;
	jint status, modifiers, minor = 0, major = 0, entries = 0, size = 0;
	jboolean interface, array, modifiable;
	jobject loader;
	unsigned char *pool = NULL;
	TI(GetClassSignature, c, &name, &generic);
	TI(GetClassStatus, c, &status);
	TI(GetClassModifiers, c, &modifiers);
	TI(IsInterface, c, &interface);
	TI(IsArrayClass, c, &array);
	TI(IsModifiableClass, c, &modifiable);
	TI(GetClassLoader, c, &loader);
	TI(GetSourceFileName, c, &source);
	TI(GetClassVersionNumbers, c, &minor, &major);
	TI(GetConstantPool, c, &entries, &size, &pool);
	printf("%s %s %d %x %d%d%d%d %s %d.%d [%d] pool %d %d %u\n", name, text(generic), status, modifiers, interface, array,
		modifiable, !!loader, text(source), major, minor, TI(GetSourceDebugExtension, c, &extension), entries, size,
		checksum(pool, size));
	if (with_members) describe_members(jni, c);
}

static int count_in(JNIEnv *jni, jobject wanted, jint count, jobject *list) {
	int found = 0;
	while (count-- > 0) found += (*jni)->IsSameObject(jni, wanted, list[count]);
	return found;
}

JNIEXPORT void Java_Probed_lists(JNIEnv *jni, jclass self, jobject loader, jobject base, jobject own) {
	const char *names[] = {"Probed", "java/lang/Object", "[Ljava/lang/String;", "[[I", "java/util/HashMap$Node"};
	jint all_count, own_count, boot_count;
	jclass *all, *initiated, *boot;
	TI(GetLoadedClasses, &all_count, &all);
	TI(GetClassLoaderClasses, loader, &own_count, &initiated);
	TI(GetClassLoaderClasses, NULL, &boot_count, &boot);
	for (int i = 0; i < 5; i++) {
		jclass c = (*jni)->FindClass(jni, names[i]);
		printf("%s %d %d %d\n", names[i], count_in(jni, c, all_count, all), count_in(jni, c, own_count, initiated),
			count_in(jni, c, boot_count, boot));
	}
	jobject *modules, named, unnamed;
	TI(GetAllModules, &all_count, &modules);
	TI(GetNamedModule, NULL, "java/lang", &named);
	TI(GetNamedModule, loader, "", &unnamed);
	printf("modules %d %d %d %d\n", count_in(jni, base, all_count, modules), count_in(jni, own, all_count, modules),
		(*jni)->IsSameObject(jni, named, base), !!unnamed);
	SHOW(AddModuleOpens, base, "sun.nio.ch", own);
	SHOW(AddModuleExports, base, "sun.nio.fs", own);
	SHOW(AddModuleExports, base, "no.such", own);
	SHOW(AddModuleReads, base, own);
	SHOW(AddModuleUses, base, self);
	SHOW(AddModuleReads, self, own);
}

JNIEXPORT void Java_Probed_monitors(JNIEnv *jni, jclass self, jthread thread) {
	SHOW(RawMonitorEnter, lock); // again, after Agent_OnLoad
	SHOW(RawMonitorWait, lock, 1);
	(*jni)->CallVoidMethod(jni, thread, (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, thread), "interrupt", "()V"));
	SHOW(RawMonitorWait, lock, 0);
	SHOW(RawMonitorExit, lock);
	SHOW(RawMonitorExit, lock);
	SHOW(RawMonitorExit, lock);
	SHOW(RawMonitorNotify, lock);
	SHOW(RawMonitorEnter, NULL);
}

JNIEXPORT void Java_Probed_awaitSignal(JNIEnv *jni, jclass self) {
	TI(RawMonitorEnter, lock);
	waiting = 1;
	TI(RawMonitorNotifyAll, lock);
	while (!signalled) TI(RawMonitorWait, lock, 0);
	signalled = 0;
	TI(RawMonitorExit, lock);
}

JNIEXPORT void Java_Probed_signal(JNIEnv *jni, jclass self) {
	TI(RawMonitorEnter, lock);
	while (!waiting) TI(RawMonitorWait, lock, 0);
	signalled = 1;
	TI(RawMonitorNotify, lock);
	TI(RawMonitorExit, lock);
}

JNIEXPORT void Java_Probed_refusals(JNIEnv *jni, jclass self, jobject object) {
	jint number;
	jlong size, time;
	char *name;
	jvmtiTimerInfo timer;
	SHOW(GetClassStatus, object, &number);
	SHOW(GetClassStatus, self, NULL);
	SHOW(GetMethodModifiers, NULL, &number);
	SHOW(GetObjectSize, NULL, &size);
	SHOW(RetransformClasses, 1, &self);
	SHOW(SetSystemProperty, "probe.mood", "late");
	SHOW(AddToBootstrapClassLoaderSearch, "missing.jar");
	SHOW(SetEventNotificationMode, JVMTI_ENABLE, 5, NULL);
	SHOW(GetThreadCpuTime, NULL, &time);
	TI(GetObjectSize, object, &size);
	TI(GetErrorName, JVMTI_ERROR_WRONG_PHASE, &name);
	TI(GetCurrentThreadCpuTime, &time);
	TI(GetCurrentThreadCpuTimerInfo, &timer);
	printf("%ld %s %d %d\n", (long)size, name, time > 0, timer.kind);

	jvmtiExtensionFunctionInfo *functions;
	TI(GetExtensionFunctions, &number, &functions);
	for (; number-- > 0; functions++) {
		jboolean unloads;
		if (strstr(functions->id, "Unloading") && !functions->func(ti, &unloads))
			printf("%s %d %d %d\n", functions->id, functions->params->kind, functions->params->base_type, unloads);
	}
}

static jint own_version(JNIEnv *jni) { return 42; }

JNIEXPORT jint Java_Probed_intercepted(JNIEnv *jni, jclass self) {
	jniNativeInterface *original, *changed;
	TI(GetJNIFunctionTable, &original);
	TI(GetJNIFunctionTable, &changed);
	changed->GetVersion = own_version;
	TI(SetJNIFunctionTable, changed);
	jint version = (*jni)->GetVersion(jni);
	TI(SetJNIFunctionTable, original);
	return version;
}

JNIEXPORT jint Java_Probed_twice(JNIEnv *jni, jclass self, jint value) { return 2 * value; }

static jint twice_and_one(JNIEnv *jni, jclass self, jint value) { return Java_Probed_twice(jni, self, value) + 1; }

static void bound(jvmtiEnv *env, JNIEnv *jni, jthread t, jmethodID m, void *address, void **new_address) {
	if (address == Java_Probed_twice) *new_address = twice_and_one;
}
