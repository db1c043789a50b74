// The natives of Recalled.java: what an agent may do in callbacks that come in a pause, or on the VM's own thread.
#include <jvmti.h>
#include <stdio.h>
#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type Java_Recalled_##name(JNIEnv *jni, jclass self, ##__VA_ARGS__)
#define TI(function, ...) (*ti)->function(ti __VA_OPT__(,) __VA_ARGS__)

static JavaVM *vm;
static jvmtiEnv *ti;
static jrawMonitorID lock;
static jclass program;
static int waiters;

static void wait_in_pause(const char *pause) {
	jthread current;
	TI(RawMonitorEnter, lock);
	printf("%s: wait %d", pause, TI(RawMonitorWait, lock, 1));
	printf(", current thread %d\n", TI(GetCurrentThread, &current));
	TI(RawMonitorExit, lock);
	fflush(stdout);
}

static void collected(jvmtiEnv *env) {
	static int calls;
	if (calls++ == 0) wait_in_pause("collection");
}

static jint visited(jlong class_tag, jlong size, jlong *tag, jint length, void *data) {
	wait_in_pause("heap walk");
	return JVMTI_VISIT_ABORT;
}

static void compiled(jvmtiEnv *env, jmethodID m, jint size, const void *code, jint length,
		const jvmtiAddrLocationMap *map, const void *more) {
	static int calls;
	if (calls++ > 0) return;
	jint frames, count, listed = 0;
	jvmtiThreadInfo info;
	jthread current, *all;
	JNIEnv *jni;
	(*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_1_8);
	TI(GetCurrentThread, &current);
	TI(GetAllThreads, &count, &all);
	while (count-- > 0) listed += (*jni)->IsSameObject(jni, all[count], current);
	printf("compiled: frames %d, info %d, listed %d\n", TI(GetFrameCount, NULL, &frames),
		TI(GetThreadInfo, NULL, &info), listed);
	fflush(stdout);
	(*jni)->CallStaticVoidMethod(jni, program, (*jni)->GetStaticMethodID(jni, program, "onCompiled", "()V"));
}

NATIVE(void, start) {
	jvmtiCapabilities needed = {
		.can_tag_objects = 1, .can_generate_garbage_collection_events = 1, .can_generate_compiled_method_load_events = 1,
	};
	jvmtiEventCallbacks callbacks = {.GarbageCollectionFinish = collected, .CompiledMethodLoad = compiled};
	jvmtiHeapCallbacks walk = {.heap_iteration_callback = visited};
	program = (*jni)->NewGlobalRef(jni, self);
	(*jni)->GetJavaVM(jni, &vm);
	(*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_1_2);
	TI(DisposeEnvironment);
	printf("disposed: %d\n", TI(AddCapabilities, &needed));
	(*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_1_2);
	TI(AddCapabilities, &needed);
	TI(CreateRawMonitor, "lock", &lock);
	TI(SetEventCallbacks, &callbacks, sizeof callbacks);
	TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL);
	TI(ForceGarbageCollection);
	TI(IterateThroughHeap, 0, NULL, &walk, NULL);
	TI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_COMPILED_METHOD_LOAD, NULL);
}

NATIVE(jboolean, awaitNotification) {
	TI(RawMonitorEnter, lock);
	waiters++;
	jvmtiError result = TI(RawMonitorWait, lock, 0);
	TI(RawMonitorExit, lock);
	return result == JVMTI_ERROR_NONE;
}

NATIVE(jint, waiters) {
	TI(RawMonitorEnter, lock);
	int count = waiters;
	TI(RawMonitorExit, lock);
	return count;
}

NATIVE(void, notifyAfter, jobject task) {
	TI(RawMonitorEnter, lock);
	(*jni)->CallVoidMethod(jni, task, (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, task), "run", "()V"));
	usleep(20000);
	TI(RawMonitorNotify, lock);
	TI(RawMonitorExit, lock);
}

NATIVE(jboolean, keepsStorage) {
	void *stored;
	TI(SetThreadLocalStorage, NULL, &lock);
	TI(GetThreadLocalStorage, NULL, &stored);
	return stored == &lock;
}
