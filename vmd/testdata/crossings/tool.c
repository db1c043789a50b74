// The natives of Tool: a debugger that Java code drives, callbacks and critical sections.
#include <jvmti.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 64 };

static jvmtiEnv *jvmti;
static jclass tool;
static jmethodID onBreakpoint, onStep;

#define JVMTI(function, ...) (*jvmti)->function(jvmti, __VA_ARGS__)
#define JNI(function, ...) (*env)->function(env, ##__VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Tool_##name(JNIEnv *env, jclass class, ##__VA_ARGS__)

static void tell(JNIEnv *env, jmethodID listener, jlocation at) {
    static _Thread_local int isTelling; // the listener's own steps are left out
    if (!isTelling) {
        isTelling = 1;
        JNI(CallStaticVoidMethod, tool, listener, (jint)at);
        JNI(ExceptionClear); // the stack or the heap may be exhausted
        isTelling = 0;
    }
}

static void JNICALL breakpoint(jvmtiEnv *unused, JNIEnv *env, jthread thread, jmethodID method, jlocation at) {
    tell(env, onBreakpoint, at);
}

static void JNICALL step(jvmtiEnv *unused, JNIEnv *env, jthread thread, jmethodID method, jlocation at) {
    tell(env, onStep, at);
}

static jint becomeDebugger(JavaVM *vm, int isAtStart) {
    jvmtiCapabilities capabilities = {
        .can_generate_breakpoint_events = 1, .can_generate_single_step_events = 1, .can_suspend = 1,
        .can_get_line_numbers = 1, .can_access_local_variables = isAtStart, .can_pop_frame = isAtStart,
#ifdef JNI_VERSION_21
        .can_support_virtual_threads = 1,
#endif
    };
    jvmtiEventCallbacks callbacks = {.Breakpoint = breakpoint, .SingleStep = step};
    return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION) || JVMTI(AddCapabilities, &capabilities) ||
        JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) { return becomeDebugger(vm, 1); }

NATIVE(jint, attach) {
    JavaVM *vm;
    JNI(GetJavaVM, &vm);
    tool = JNI(NewGlobalRef, class);
    onBreakpoint = JNI(GetStaticMethodID, class, "onBreakpoint", "(I)V");
    onStep = JNI(GetStaticMethodID, class, "onStep", "(I)V");
    return (jvmti == NULL && becomeDebugger(vm, 0)) ||
        JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
}

NATIVE(jint, setBreakpoint, jobject reflected, jint lineIndex, jboolean isSet) {
    jmethodID method = JNI(FromReflectedMethod, reflected);
    jint count;
    jvmtiLineNumberEntry *lines;
    jvmtiError error = JVMTI(GetLineNumberTable, method, &count, &lines);
    if (error != JVMTI_ERROR_NONE) {
        return error;
    }
    jlocation at = lines[lineIndex % count].start_location;
    JVMTI(Deallocate, (unsigned char *)lines);
    return isSet ? JVMTI(SetBreakpoint, method, at) : JVMTI(ClearBreakpoint, method, at);
}

NATIVE(jint, setStepping, jthread thread, jboolean steps) {
    return JVMTI(SetEventNotificationMode, steps ? JVMTI_ENABLE : JVMTI_DISABLE, JVMTI_EVENT_SINGLE_STEP, thread);
}

NATIVE(jint, suspend, jthread thread) { return JVMTI(SuspendThread, thread); }

NATIVE(jint, resume, jthread thread) { return JVMTI(ResumeThread, thread); }

NATIVE(jint, popFrame, jthread thread) { return JVMTI(PopFrame, thread); }

NATIVE(jint, depthOf, jthread thread, jobject reflected) {
    jvmtiFrameInfo frames[MOST_FRAMES];
    jint count = 0;
    JVMTI(GetStackTrace, thread, 0, MOST_FRAMES, frames, &count);
    for (jint depth = 0; depth < count; depth++) {
        if (frames[depth].method == JNI(FromReflectedMethod, reflected)) {
            return depth;
        }
    }
    return -1;
}

NATIVE(jint, getInt, jthread thread, jint depth, jint slot) {
    jint value;
    return JVMTI(GetLocalInt, thread, depth, slot, &value) == JVMTI_ERROR_NONE ? value : -1;
}

NATIVE(jobject, getObject, jthread thread, jint depth, jint slot) {
    jobject value;
    return JVMTI(GetLocalObject, thread, depth, slot, &value) == JVMTI_ERROR_NONE ? value : NULL;
}

NATIVE(jint, setInt, jthread thread, jint depth, jint slot, jint value) {
    return JVMTI(SetLocalInt, thread, depth, slot, value);
}

NATIVE(jint, setObject, jthread thread, jint depth, jint slot, jobject value) {
    return JVMTI(SetLocalObject, thread, depth, slot, value);
}

NATIVE(void, callBack, jobject runnable) {
    jclass owner = JNI(GetObjectClass, runnable);
    jmethodID run = JNI(GetMethodID, owner, "run", "()V");
    if (run != NULL) {
        JNI(CallVoidMethod, runnable, run);
    }
}

NATIVE(void, addInCritical, jintArray from, jintArray to, jint microseconds) {
    jsize length = JNI(GetArrayLength, to);
    jint *source = JNI(GetPrimitiveArrayCritical, from, NULL);
    if (microseconds > 0) {
        usleep(microseconds); // so that a collection comes to wait for the section, and the next begins meanwhile
    }
    jint *target = JNI(GetPrimitiveArrayCritical, to, NULL);
    for (jsize i = 0; i < length; i++) {
        target[i] += source[i];
    }
    JNI(ReleasePrimitiveArrayCritical, to, target, 0);
    JNI(ReleasePrimitiveArrayCritical, from, source, JNI_ABORT);
}
