// A debugger that needs no one at the keys. It keeps setting breakpoints in the program's methods. A hit takes its
// breakpoint away and steps on a little. With the option "locals" it also reads the variables of the top frames.
#include <jvmti.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { MOST_METHODS = 4096, MOST_FRAMES = 4, STEPS = 20 };

static jvmtiEnv *jvmti;
static jboolean readsLocals;
static jobject application;
static _Atomic jmethodID methods[MOST_METHODS];
static atomic_int methodCount, hits, steps;

#define JVMTI(function, ...) (*jvmti)->function(jvmti, __VA_ARGS__)
#define JNI(function, ...) (*env)->function(env, __VA_ARGS__)

static void readLocals(JNIEnv *env, jthread thread, jint depth, jvmtiFrameInfo frame) {
    jint count, number;
    jobject object;
    jvmtiLocalVariableEntry *locals;
    if (JVMTI(GetLocalVariableTable, frame.method, &count, &locals) != JVMTI_ERROR_NONE) {
        return;
    }
    for (jvmtiLocalVariableEntry *local = locals; local < locals + count; local++) {
        if (local->signature[0] == 'I') {
            JVMTI(GetLocalInt, thread, depth, local->slot, &number);
        } else if (JVMTI(GetLocalObject, thread, depth, local->slot, &object) == JVMTI_ERROR_NONE) {
            JNI(DeleteLocalRef, object);
        }
        JVMTI(Deallocate, (unsigned char *)local->name);
        JVMTI(Deallocate, (unsigned char *)local->signature);
        JVMTI(Deallocate, (unsigned char *)local->generic_signature);
    }
    JVMTI(Deallocate, (unsigned char *)locals);
}

static void JNICALL onBreakpoint(jvmtiEnv *unused, JNIEnv *env, jthread thread, jmethodID method, jlocation at) {
    jvmtiFrameInfo frames[MOST_FRAMES];
    jint count = 0;
    hits++;
    JVMTI(ClearBreakpoint, method, at);
    JVMTI(GetStackTrace, thread, 0, MOST_FRAMES, frames, &count);
    for (jint depth = 0; readsLocals && depth < count; depth++) {
        readLocals(env, thread, depth, frames[depth]);
    }
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, thread);
}

static void JNICALL onStep(jvmtiEnv *unused, JNIEnv *env, jthread thread, jmethodID method, jlocation at) {
    if (++steps % STEPS == 0) {
        JVMTI(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_SINGLE_STEP, thread);
    }
}

// Some methods get a breakpoint at once, for the programs that are over in a moment.
static void JNICALL onClassPrepare(jvmtiEnv *unused, JNIEnv *env, jthread thread, jclass class) {
    jobject loader;
    jint count;
    jmethodID *declared;
    JVMTI(GetClassLoader, class, &loader);
    if (!JNI(IsSameObject, loader, application) || JVMTI(GetClassMethods, class, &count, &declared)) {
        return;
    }
    for (jint i = 0; i < count; i++) {
        methods[methodCount++ % MOST_METHODS] = declared[i];
        if (i % 4 == 0) {
            JVMTI(SetBreakpoint, declared[i], 0);
        }
    }
    JVMTI(Deallocate, (unsigned char *)declared);
}

// The pauses grow, so that a long program still gets compiled.
static void JNICALL keepBreaking(jvmtiEnv *unused, JNIEnv *env, void *nothing) {
    for (int round = 0;; round++) {
        usleep(1000 + round * 200);
        int count = methodCount < MOST_METHODS ? methodCount : MOST_METHODS;
        jmethodID method = count > 0 ? methods[round % count] : NULL;
        if (method != NULL) {
            JVMTI(SetBreakpoint, method, 0);
        }
    }
}

static void JNICALL onInit(jvmtiEnv *unused, JNIEnv *env, jthread thread) {
    jclass loaders = JNI(FindClass, "java/lang/ClassLoader"), threads = JNI(FindClass, "java/lang/Thread");
    jmethodID getLoader = JNI(GetStaticMethodID, loaders, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
    jmethodID constructor = JNI(GetMethodID, threads, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    jint count;
    jthreadGroup *groups;
    application = JNI(NewGlobalRef, JNI(CallStaticObjectMethod, loaders, getLoader));
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
    JVMTI(GetTopThreadGroups, &count, &groups);
    jthread breaker = JNI(NewObject, threads, constructor, groups[0], JNI(NewStringUTF, "breaker"));
    JVMTI(RunAgentThread, breaker, keepBreaking, NULL, JVMTI_THREAD_NORM_PRIORITY);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    readsLocals = options != NULL && strcmp(options, "locals") == 0;
    jvmtiCapabilities capabilities = {
        .can_generate_breakpoint_events = 1, .can_generate_single_step_events = 1,
        .can_access_local_variables = readsLocals, .can_pop_frame = readsLocals,
    };
    jvmtiEventCallbacks callbacks = {
        .VMInit = onInit, .ClassPrepare = onClassPrepare, .Breakpoint = onBreakpoint, .SingleStep = onStep,
    };
    return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) || JVMTI(AddCapabilities, &capabilities) ||
        JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks) ||
        JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
}

JNIEXPORT jint JNICALL Java_Accompanied_hits(JNIEnv *env, jclass class) { return hits; }

JNIEXPORT jint JNICALL Java_Accompanied_steps(JNIEnv *env, jclass class) { return steps; }
